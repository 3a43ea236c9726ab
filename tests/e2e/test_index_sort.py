"""`index.sort.*` orders each segment, and merges bring older segments to that order and to today's codecs."""

import json
import random
import shutil
import signal
import tarfile
from pathlib import Path

from format.make_unsorted import COUNT, item
from harness import ServerTest


class IndexSortTest(ServerTest):
    def in_order(self, index):
        hits = self.ok("POST", f"/{index}/_search", {"sort": "_doc", "size": 10_000})["hits"]["hits"]
        return [hit["_source"] for hit in hits]

    def segments(self, index):
        (copy,) = self.ok("GET", f"/{index}/_segments")["indices"][index]["shards"]["0"]
        return list(copy["segments"].values())

    def test_a_refresh_a_recovery_and_a_merge_all_keep_the_order(self):
        settings = {"sort.field": ["shelf", "price"], "sort.order": ["asc", "desc"], "sort.missing": ["_first", "_last"]}
        properties = {"shelf": {"type": "keyword"}, "price": {"type": "double"}, "parts": {"type": "nested"}}
        self.ok("PUT", "/goods", {"settings": settings | {"refresh_interval": -1}, "mappings": {"properties": properties}})
        choices, held = random.Random(1), {}

        def write(numbers):
            for n in numbers:
                held[n] = {"n": n, "price": choices.uniform(-9, 9), "parts": [{"of": n}] * choices.randrange(3)}
                held[n] |= {"shelf": choices.choice("abc")} if choices.random() < 0.8 else {}
            self.ok("POST", "/goods/_bulk", [line for n in numbers for line in ({"index": {"_id": n}}, held[n])])
            return [held[n] for n in numbers]

        def ordered(goods):
            return sorted(goods, key=lambda good: (good.get("shelf", ""), -good["price"]))

        first = write(range(200))
        self.ok("POST", "/goods/_flush")
        self.ok("POST", "/goods/_refresh")
        self.assertEqual(self.in_order("goods"), ordered(first))
        write(range(150, 300))
        self.server.stop(signal.SIGKILL)
        self.server.start()
        self.assertEqual({len(segment["sort"]) for segment in self.segments("goods")}, {2})
        self.ok("POST", "/goods/_forcemerge?max_num_segments=1")
        self.assertEqual(self.in_order("goods"), ordered(held.values()))
        for n in range(0, 300, 29):
            query = {"nested": {"path": "parts", "query": {"term": {"parts.of": n}}}}
            hits = self.ok("POST", "/goods/_search", {"query": query})["hits"]["hits"]
            self.assertEqual([hit["_source"] for hit in hits], [held[n]] * bool(held[n]["parts"]))

    def test_a_segment_that_lacks_the_declared_order_is_read_and_then_gets_it(self):
        self.server.stop()
        shutil.rmtree(self.server.data)
        with tarfile.open(Path(__file__).parent / "format/unsorted/1.tar.gz") as files:
            files.extractall(self.server.folder)
        self.server.args = ("--set", f"path.repo={self.server.folder}")
        self.server.start()
        rename = {"rename_pattern": "items", "rename_replacement": "restored"}
        self.ok("POST", "/_snapshot/vault/all/_restore?wait_for_completion=true", rename)
        for index in ("items", "restored"):
            self.assert_phrases_are_found(index)
            self.eventually(lambda index=index: all("sort" in segment for segment in self.segments(index)))
            self.assertEqual(self.in_order(index), sorted(map(item, range(COUNT)), key=lambda held: -held["rank"]))
            self.assert_phrases_are_found(index)

    def assert_phrases_are_found(self, index):
        for size in (127, 128, 129, COUNT):
            query = {"match_phrase": {"name": f"in{size} all"}}
            self.assertEqual(self.ok("POST", f"/{index}/_count", {"query": query})["count"], size)

    def test_bursts_of_like_documents_take_less_room_once_compact(self):
        choices = random.Random(3)
        traces = [" ".join(f"at f{choices.getrandbits(40):x}" for _ in range(120)) for _ in range(300)]
        lines = [{"n": n, "trace": traces[n // 40]} for n in range(12_000)]
        self.ok("PUT", "/lines", {"mappings": {"properties": {"trace": {"type": "text", "index": False}}}})
        self.ok("POST", "/lines/_bulk?refresh", [part for line in lines for part in ({"index": {}}, line)])
        self.eventually(lambda: sum(segment["size_in_bytes"] for segment in self.segments("lines")) < 3_000_000)
        self.assertEqual(self.in_order("lines"), lines[:10_000])

    def test_a_large_segment_at_rest_becomes_compact_and_answers_as_before(self):
        choices = random.Random(2)
        lines = [{"at": f"2026-03-05T14:00:{n % 60:02}.{n % 1000:03}Z", "user": f"u{choices.randrange(10**6)}",
                  "size": choices.randrange(10**9)} for n in range(40_000)]
        self.ok("PUT", "/lines", {"settings": {"refresh_interval": -1}})
        self.ok("POST", "/lines/_bulk?refresh", [part for line in lines for part in ({"index": {}}, line)])
        before = sum(segment["size_in_bytes"] for segment in self.segments("lines"))
        self.eventually(lambda: sum(segment["size_in_bytes"] for segment in self.segments("lines")) < 0.85 * before)
        for line in choices.sample(lines, 20):
            found = self.ok("POST", "/lines/_search", {"query": {"term": {"size": line["size"]}}})["hits"]["hits"]
            self.assertEqual(json.dumps([hit["_source"] for hit in found]),
                             json.dumps([other for other in lines if other["size"] == line["size"]]))
