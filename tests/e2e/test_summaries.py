"""A continuous transform's summary outlasts its source, and counts nothing twice."""

import json
import random
import shutil
import signal
import tarfile
import time
from collections import defaultdict
from pathlib import Path

from harness import ServerTest

PATH = "/_plugins/_transform/t"
FIELDS = {"g": {"type": "keyword"}, "value": {"type": "long"}, "user": {"type": "keyword"}, "n": {"type": "long"}}
VALUE = {"field": "value"}
METRICS = {
    "sum": {"sum": VALUE}, "avg": {"avg": VALUE}, "values": {"value_count": VALUE}, "min": {"min": VALUE},
    "max": {"max": VALUE}, "users": {"cardinality": {"field": "user"}},
    "spread": {"percentiles": VALUE | {"percents": [0, 50, 100]}},
}


def summary_of(docs):
    """By brute force, what the target should hold for these documents."""
    groups = defaultdict(list)
    for doc in docs:
        for group in doc["g"] if isinstance(doc["g"], list) else [doc["g"]]:
            groups[group].append(doc)
    rows = {}
    for group, held in groups.items():
        values = sorted(doc["value"] for doc in held)
        rows[group] = {
            "_doc_count": sum(doc.get("_doc_count", 1) for doc in held), "sum": sum(values),
            "avg": sum(values) / len(values), "values": len(values), "min": values[0], "max": values[-1],
            "users": len({doc["user"] for doc in held}),
            "spread": {"0.0": values[0], "50.0": values[len(values) // 2], "100.0": values[-1]},
        }
    return rows


def events(count, start=0, group="a"):
    return [{"g": group, "value": n + 1, "user": f"u{n}", "n": n} for n in range(start, start + count)]


class SummaryTest(ServerTest):
    maxDiff = None

    def tearDown(self):
        self.send("DELETE", f"{PATH}?force=true")
        super().tearDown()

    def define(self, source="log*", **changes):
        transform = {
            "continuous": True, "schedule": {"interval": {"period": 1, "unit": "Seconds"}}, "source_index": source,
            "target_index": "summary", "groups": [{"terms": {"source_field": "g"}}], "aggregations": METRICS,
        }
        self.ok("PUT", PATH, {"transform": transform | changes})

    def write(self, index, docs):
        """Each goes under the id `n`."""
        lines = [line for doc in docs for line in ({"index": {"_id": str(doc["n"])}}, doc)]
        self.assertFalse(self.ok("POST", f"/{index}/_bulk?refresh", lines)["errors"])

    def expire(self, index, below):
        self.ok("POST", f"/{index}/_delete_by_query?refresh", {"query": {"range": {"n": {"lt": below}}}})

    def catch_up(self):
        """Starting a transform makes a pass at once."""
        self.ok("POST", f"{PATH}/_start")

        def is_done():
            metadata = self.ok("GET", f"{PATH}/_explain")["t"]["transform_metadata"] or {}
            self.assertIsNone(metadata.get("failure_reason"))
            stats = metadata.get("continuous_stats", {})
            return stats.get("last_timestamp") and "error" not in stats and not any(stats["documents_behind"].values())

        self.eventually(is_done)

    def documents(self):
        return [hit["_source"] for hit in self.search("summary", {"size": 1000})["hits"]["hits"]]

    def assert_sums_up(self, docs, ignoring=()):
        self.catch_up()
        names = {"_doc_count", *METRICS} - set(ignoring)
        found = sorted((doc["g"], {name: doc[name] for name in names}) for doc in self.documents())
        self.assertEqual(found, sorted((g, {name: row[name] for name in names}) for g, row in summary_of(docs).items()))


class Expiry(SummaryTest):
    def begin(self, source="log*"):
        for index in "log-1", "log-2":
            self.create(index, FIELDS, shards=2)
        self.ok("PUT", "/log-*/_alias/recent")
        self.write("log-1", events(100))
        self.define(source)
        self.assert_sums_up(events(100))

    def assert_takes_a_late_event(self, index="log-2"):
        self.write(index, events(1, 100))
        self.assert_sums_up(events(101))

    def test_a_deleted_index_stays_counted(self):
        self.begin()
        self.ok("DELETE", "/log-1")
        self.assert_takes_a_late_event()

    def test_deleted_documents_stay_counted(self):
        self.begin()
        self.ok("POST", f"{PATH}/_stop")
        self.expire("log-1", 60)
        self.assert_takes_a_late_event("log-1")
        self.expire("log-1", 200)
        self.assert_sums_up(events(101))

    def test_an_index_that_is_made_again_under_its_name_is_another(self):
        self.begin("log-1")
        self.ok("DELETE", "/log-1")
        self.assert_sums_up(events(100))
        self.create("log-1", FIELDS)
        self.assert_takes_a_late_event("log-1")

    def test_a_closed_index_counts_once_when_it_opens(self):
        self.begin("log-1,log-2")
        self.ok("POST", "/log-1/_close")
        self.assert_takes_a_late_event()
        self.ok("POST", "/log-1/_open")
        self.write("log-1", events(1, 101))
        self.assert_sums_up(events(102))

    def test_an_index_that_leaves_the_alias_counts_once_when_it_returns(self):
        self.begin("recent")
        self.ok("DELETE", "/log-1/_alias/recent")
        self.assert_takes_a_late_event()
        self.expire("log-1", 10)
        self.write("log-1", events(1, 101))
        self.ok("PUT", "/log-1/_alias/recent")
        self.assert_sums_up(events(102))

    def test_a_transform_that_is_defined_again_keeps_what_has_expired(self):
        self.begin()
        self.ok("DELETE", f"{PATH}?force=true")
        self.ok("DELETE", "/log-1")
        self.define()
        self.assert_takes_a_late_event()

    def test_the_state_does_not_grow_with_the_indices_that_have_gone(self):
        self.begin()
        for n in range(100, 104):
            self.ok("DELETE", "/log*")
            self.create(f"log-{n}", FIELDS)
            self.write(f"log-{n}", events(1, n))
            self.assert_sums_up(events(n + 1))
        self.assertEqual(len(json.loads(self.documents()[0]["transform._state"])["shares"]), 1)

    def test_an_update_replaces_and_a_move_leaves_the_old_group(self):
        self.begin()
        docs = events(100)
        docs[99] |= {"value": 3, "user": "u0"}
        for group in "b", "c":
            docs[0] |= {"g": group}
            self.write("log-1", [docs[0], docs[99]])
            self.assert_sums_up(docs)

    def test_a_retried_write_beside_a_delete_counts_once(self):
        self.begin()
        self.ok("POST", f"{PATH}/_stop")
        self.expire("log-1", 50)
        self.write("log-1", events(11, 90))
        self.assert_sums_up(events(101))

    def test_a_new_document_that_comes_twice_beside_a_delete_counts_once(self):
        self.begin()
        self.ok("POST", f"{PATH}/_stop")
        self.expire("log-1", 50)
        self.write("log-1", events(20, 90))
        self.write("log-1", events(10, 100))
        self.ok("POST", "/log-1/_forcemerge?max_num_segments=1")
        self.ok("POST", "/log-1/_update/109", {"doc": {"user": "u109"}, "detect_noop": False})
        self.server.restart(signal.SIGKILL)
        self.assert_sums_up(events(110))

    def test_a_transform_of_the_first_release_goes_on(self):
        self.server.stop()
        shutil.rmtree(self.server.data)
        with tarfile.open(Path(__file__).parent / "format/summary/1.tar.gz") as files:
            files.extractall(self.server.folder)
        self.server.start()
        docs = events(101) + events(6, 200, "b")
        self.write("log-2", [docs[100], docs[-1]])
        self.assert_sums_up(docs, ignoring=("users", "spread"))
        self.ok("DELETE", "/log-2")
        self.create("log-3", FIELDS)
        self.write("log-3", events(1, 206, "b"))
        self.assert_sums_up(docs + events(1, 206, "b"), ignoring=("users", "spread"))

    def test_large_sketches_outlast_their_documents(self):
        self.create("log-1", FIELDS, shards=2)
        self.write("log-1", events(2900))
        self.define()
        self.catch_up()
        self.ok("DELETE", "/log-1")
        self.create("log-2", FIELDS)
        self.write("log-2", events(20, 2890))
        self.assert_sums_up(events(2900) + events(20, 2890), ignoring=("spread",))


class Target(SummaryTest):
    def test_only_what_the_alias_shows_is_counted(self):
        self.create("log", FIELDS)
        self.ok("PUT", "/log/_alias/mine", {"filter": {"range": {"n": {"lt": 50}}}})
        self.write("log", events(10) + events(10, 50) + events(3, 70, "theirs"))
        self.define("mine")
        self.assert_sums_up(events(10))
        self.expire("log", 5)
        self.write("log", events(1, 10) + events(1, 60) + events(1, 80, "theirs"))
        self.assert_sums_up(events(11))

    def test_it_is_searched_as_the_source_is(self):
        analysis = {
            "char_filter": {"dashes": {"type": "mapping", "mappings": ["- => _"]}},
            "filter": {"plain": {"type": "asciifolding"}},
            "normalizer": {"tidy": {"char_filter": ["dashes"], "filter": ["lowercase", "plain"]}},
        }
        fields = {"g": {"type": "text", "fields": {"raw": {"type": "keyword", "normalizer": "tidy"}}},
                  "tag": {"type": "keyword", "normalizer": "lowercase"}, "stars": {"type": "float"},
                  "price": {"type": "scaled_float", "scaling_factor": 100}}
        self.create("log", fields, analysis=analysis)
        self.load("log", [{"g": "Café-Bar", "tag": "New", "stars": 4.1, "price": 0.35}])
        groups = [{"terms": {"source_field": name, "target_field": name.split(".")[0]}}
                  for name in ("g.raw", "tag", "stars", "price")]
        self.define(groups=groups, aggregations={})
        self.catch_up()
        for field, value in ("g", "CAFÉ-bar"), ("tag", "NEW"), ("stars", 4.1), ("price", 0.35):
            self.assertEqual(len(self.ids("summary", {"query": {"term": {field: value}}})), 1, field)
        self.assertEqual(self.ids("summary", params="q=*shares*"), [])

    def test_a_group_of_any_type_is_found_again_by_its_key(self):
        nanos = "2026-03-01T00:00:00.123456789Z"
        # The mappings in two indices, and a value for both.
        fields = {
            "float": ("float", "float", 4.1), "half": ("half_float", "half_float", 4.1), "ip": ("ip", "ip", "::1"),
            "flag": ("boolean", "boolean", False), "top": ("unsigned_long", "unsigned_long", 2**64 - 1),
            "date": ("date", "date", "2026-03-01"), "nanos": ("date_nanos", "date_nanos", nanos),
            "wider": ("long", "double", 3), "late": (None, "keyword", "x"), "early": ("ip", None, "10.0.0.1"),
            "word": ("keyword", "wildcard", "Word"),
        }
        groups = [{"terms": {"source_field": name}} for name in fields]
        groups += [{"histogram": {"source_field": "float", "target_field": "bin", "interval": 0.1}},
                   {"date_histogram": {"source_field": "nanos", "target_field": "day", "calendar_interval": "1d",
                                       "timezone": "Asia/Seoul"}}]
        docs = []
        for i in 0, 1:
            mapped = {name: {"type": field[i]} for name, field in fields.items() if field[i]}
            self.create(f"log-{i}", mapped | {"parts": {"type": "nested"}, "n": {"type": "long"}}, shards=2)
            docs.append({name: fields[name][2] for name in mapped} | {"parts": [{"a": 1}, {"a": 2}]})
        self.define(groups=groups, aggregations={})
        for n in range(3):
            for i, doc in enumerate(docs):
                self.expire(f"log-{i}", 2 * n - 1)
                self.write(f"log-{i}", [doc | {"n": 2 * n}, doc | {"n": 2 * n + 1}, {"n": 100 + n}])
            self.catch_up()
            self.assertEqual([doc["_doc_count"] for doc in self.documents()], [2 * n + 2] * 3)

    def test_a_group_of_dates_takes_a_format(self):
        self.create("log", {"at": {"type": "date"}})
        self.load("log", [{"at": "2026-03-01T20:00:00Z"}, {"at": "2026-03-02T01:00:00Z"}])
        day = {"source_field": "at", "calendar_interval": "1d", "timezone": "Asia/Seoul", "format": "yyyy/MM/dd"}
        self.define(groups=[{"date_histogram": day}], aggregations={})
        self.catch_up()
        self.ok("DELETE", "/log/_doc/0?refresh")
        self.catch_up()
        self.assertEqual([(doc["at"], doc["_doc_count"]) for doc in self.documents()], [("2026/03/02", 2)])
        self.assertEqual(len(self.ids("summary", {"query": {"range": {"at": {"gte": "2026/03/02"}}}})), 1)

    def test_a_damaged_state_fails_the_transform(self):
        self.create("log", FIELDS)
        self.write("log", events(3))
        self.define()
        self.catch_up()
        state = json.loads(self.documents()[0]["transform._state"]) | {"expired": [1, 1] + ["AAAA"] * len(METRICS)}
        self.ok("POST", f"/summary/_update/{self.ids('summary')[0]}", {"doc": {"transform._state": json.dumps(state)}})
        self.write("log", events(1, 3))
        self.eventually(lambda: "is damaged" in str(self.ok("GET", f"{PATH}/_explain")))

    def test_one_that_would_lose_the_states_is_refused(self):
        self.create("log", FIELDS)
        self.ok("PUT", "/summary", {"mappings": {"_source": {"excludes": ["transform.*"]}}})
        with self.assertRaisesRegex(AssertionError, r"400 .*needs \[transform._state\]"):
            self.define()

    def test_clients_cannot_use_its_aggregations(self):
        self.create("log", FIELDS)
        for kind in "_census", "_partials":
            self.refused(400, "Unknown aggregation type", "POST", "/log/_search", {"aggs": {"a": {kind: {}}}})


class Model(SummaryTest):
    """Random writes, updates, moves, deletes and expiries, with stops and kills at any moment."""

    def run_seed(self, seed, rounds=10):
        rng = random.Random(seed)
        counted, live, numbers = {}, {}, iter(range(10**6))
        # A minimum, a maximum or a set keeps a replaced value that stood beside a deleted one.
        has_deleted, ignoring = False, ()

        def new_document(n):
            groups = [f"g{k}" for k in rng.sample(range(12), rng.choice([1, 1, 1, 2] if seed % 2 else [1]))]
            weight = {"_doc_count": rng.randint(2, 5)} if rng.random() < 0.2 else {}
            return {"n": n, "g": groups, "value": rng.randint(-9, 99), "user": f"u{rng.randrange(20)}"} | weight

        def write(index, ns):
            counted.update({n: new_document(n) for n in ns})
            live[index].update(ns)
            self.write(index, [counted[n] for n in ns])

        def add(index, count):
            if index not in live:
                self.create(index, FIELDS, shards=rng.randint(1, 3))
                live[index] = set()
            ns = [next(numbers) for _ in range(count)]
            write(index, ns)
            self.write(index, [counted[n] for n in rng.sample(ns, rng.randint(1, count))])

        add("log-0", 40)
        self.define(page_size=rng.choice([1, 3]))
        for _ in range(rounds):
            self.assert_sums_up(counted.values(), ignoring)
            if rng.random() < 0.5:
                self.ok("POST", f"{PATH}/_stop")
            for index, held in list(live.items()):
                some = rng.sample(sorted(held), min(len(held), rng.randint(1, 12)))
                action = rng.choice(["replace", "delete", "drop", "none"])
                if action == "replace" and some:
                    write(index, some)
                    ignoring = ("min", "max", "users") if has_deleted else ()
                elif action == "delete":
                    self.ok("POST", f"/{index}/_delete_by_query?refresh", {"query": {"terms": {"n": some}}})
                    held.difference_update(some)
                    has_deleted = True
                elif action == "drop":
                    self.ok("DELETE", f"/{index}")
                    del live[index]
            add(f"log-{rng.randrange(3)}", rng.randint(1, 20))
            for _ in range(rng.randrange(3)):
                self.ok("POST", f"{PATH}/_start")
                time.sleep(rng.random() * 0.08)
                self.server.restart(signal.SIGKILL) if rng.random() < 0.5 else self.ok("POST", f"{PATH}/_stop")
        self.assert_sums_up(counted.values(), ignoring)

    def test_with_one_group_for_each_document(self):
        self.run_seed(2)

    def test_with_documents_in_several_groups(self):
        self.run_seed(1)
