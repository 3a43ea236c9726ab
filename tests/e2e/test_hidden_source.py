"""What a mapping's `_source` leaves out is not kept. reference/hidden_source.py has what is shown."""

import json
import shutil
import signal
import tarfile
from pathlib import Path

from format.make_hidden import SECRET, fill
from harness import ServerTest


class HiddenSourceTest(ServerTest):
    def on_disk(self):
        return {file.suffix for file in self.server.data.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()}

    def assert_shown_nowhere(self):
        self.ok("PUT", "/partly/_mapping", {"properties": {"k": {"type": "keyword"}, "t": {"type": "text"}}})
        words = {"significant_text": {"field": "t", "source_fields": ["private", "parts.private"], "min_doc_count": 1}}
        for index in ("partly", "wholly"):
            lookup = {"index": index, "path": "private"}
            replies = [
                self.send("GET", f"/{index}/_doc/1?stored_fields=*&_source=true"),
                *(self.send("POST", "/partly/_validate/query?explain", {"query": {"terms": {"k": lookup | where}}})
                  for where in ({"id": "1"}, {"query": {"match_all": {}}}, {"id": "1", "store": True})),
                self.send("POST", f"/{index}/_search", {"script_fields": {"s": {"script": "params._source"}}}),
                self.send("POST", f"/{index}/_search", {"aggs": {"a": words}}),
                self.send("POST", f"/{index}/_update/1", {"script": "throw new Exception('' + ctx._source)"}),
                self.send("POST", f"/{index}/_update/1?_source=true", {"script": "ctx.op = 'none'"}),
            ]
            self.assertNotIn(SECRET, json.dumps(replies))
            stored = self.ok("GET", f"/{index}/_doc/1?stored_fields=label")
            self.assertEqual(stored["fields"], {"label": ["kettle"]})
        self.assertEqual(self.ok("GET", "/partly/_source/1"), {"n": 1, "parts": [{"serial": 2}]})

    def assert_parts_are_found(self):
        nested = {"path": "parts", "query": {"term": {"parts.serial": 2}}, "inner_hits": {}}
        hit = self.search("partly", {"query": {"nested": nested}})["hits"]["hits"][0]["inner_hits"]["parts"]["hits"]["hits"][0]
        self.assertEqual((hit["_nested"]["offset"], hit["_source"]), (1, {"serial": 2}))

    def test_it_is_gone_with_the_log(self):
        fill(self.server)
        self.assert_shown_nowhere()
        self.assertEqual(self.on_disk(), {".log"})
        self.ok("POST", "/_flush")
        self.assertEqual(self.on_disk(), set())
        self.ok("POST", "/_refresh")
        self.assert_shown_nowhere()
        self.assert_parts_are_found()

    def test_a_replayed_log_leaves_none_of_it(self):
        fill(self.server)
        self.server.restart(signal.SIGKILL)
        self.assert_shown_nowhere()
        self.assertEqual(self.on_disk(), set())

    def test_a_segment_of_the_first_release_hides_it_and_loses_it_in_a_merge(self):
        self.server.stop()
        shutil.rmtree(self.server.data)
        with tarfile.open(Path(__file__).parent / "format/hidden/1.tar.gz") as files:
            files.extractall(self.server.folder)
        self.server.start()
        self.assertEqual(self.on_disk(), {".segment"})
        self.assert_shown_nowhere()
        self.ok("POST", "/_forcemerge?max_num_segments=1")
        self.eventually(lambda: not self.on_disk())
        self.assert_shown_nowhere()
        self.assert_parts_are_found()
