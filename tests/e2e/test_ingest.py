"""What the scenarios `ingest_*` leave out: restarts, limits, and where Troupe differs. And `_rethrottle`."""

from harness import ServerTest


class IngestTest(ServerTest):
    def tearDown(self):
        self.ok("DELETE", "/_ingest/pipeline/*")
        super().tearDown()

    def pipeline(self, name, *processors):
        self.ok("PUT", f"/_ingest/pipeline/{name}", {"processors": list(processors)})

    def source(self, path):
        return self.ok("GET", path)["_source"]

    def test_a_failed_document_fails_alone_and_in_its_place(self):
        self.pipeline("p", {"convert": {"field": "n", "type": "integer"}}, {"drop": {"if": "ctx.n % 5 == 0"}})
        sources = [{"n": "x"} if n % 7 == 0 else [n] if n % 11 == 0 else {"n": str(n)} for n in range(300)]
        reply = self.ok("POST", "/a/_bulk?pipeline=p&refresh", [line for doc in sources for line in ({"index": {}}, doc)])
        expected = [400 if n % 7 == 0 or n % 11 == 0 else 200 if n % 5 == 0 else 201 for n in range(300)]
        self.assertEqual([item["index"]["status"] for item in reply["items"]], expected)
        self.assertIn("ingest_took", reply)
        found = [hit["_source"]["n"] for hit in self.search("a", {"size": 300, "sort": "n"})["hits"]["hits"]]
        self.assertEqual(found, [n for n in range(300) if expected[n] == 201])

    def test_a_document_that_is_dropped_or_fails_creates_no_index(self):
        self.pipeline("drops", {"drop": {}})
        self.pipeline("fails", {"fail": {"message": "not {{who}}"}})
        self.assertEqual(self.ok("POST", "/a/_doc?pipeline=drops", {})["result"], "noop")
        self.refused(400, "not you", "POST", "/a/_doc?pipeline=fails", {"who": "you"})
        self.assertEqual(self.send("HEAD", "/a")[0], 404)
        self.load("a", [{}])
        reply = self.ok("POST", "/_reindex", {"source": {"index": "a"}, "dest": {"index": "b", "pipeline": "drops"}})
        self.assertEqual((reply["noops"], reply["created"]), (1, 0))

    def test_pipelines_outlast_a_restart_and_follow_their_stored_scripts(self):
        self.ok("PUT", "/_scripts/s", {"script": {"lang": "painless", "source": "ctx.n = 1"}})
        self.pipeline("p", {"script": {"id": "s"}})
        self.create("a", default_pipeline="p")
        self.server.restart()
        self.ok("PUT", "/a/_doc/1", {})
        self.ok("PUT", "/_scripts/s", {"script": {"lang": "painless", "source": "ctx.n = 2"}})
        self.ok("PUT", "/a/_doc/2", {})
        self.assertEqual([self.source(f"/a/_doc/{n}") for n in (1, 2)], [{"n": 1}, {"n": 2}])
        self.ok("DELETE", "/_scripts/s")
        self.refused(404, "[s]", "PUT", "/a/_doc/3", {})

    def test_an_index_that_is_named_by_a_date_runs_the_final_pipeline_of_its_template(self):
        self.pipeline("daily", {"date_index_name": {"field": "at", "date_rounding": "d", "date_formats": ["UNIX"], "index_name_prefix": "day-"}})
        self.pipeline("last", {"remove": {"field": "at"}})
        self.ok("PUT", "/_index_template/days", {"index_patterns": ["day-*"], "template": {"settings": {"final_pipeline": "last"}}})
        for n in 1, 2:
            self.ok("PUT", f"/a/_doc/{n}?pipeline=daily", {"at": 90000, "n": n})
            self.assertEqual(self.source(f"/day-1970-01-02/_doc/{n}"), {"n": n})

    def test_bad_metadata_is_refused(self):
        for script, text in [
            ("ctx._index = null", "no name of an index"),
            ("ctx._index = 'A B'", "Invalid index name"),
            ("ctx._id = ''", "must not be empty"),
            ("ctx._id = [1]", "[_id]"),
            ("for (int i = 0; i < 10; ++i) ctx._id += ctx._id", "too long"),
            ("ctx._version = 3", "internal versioning"),
        ]:
            self.pipeline("p", {"script": script})
            self.refused(400, text, "PUT", "/a/_doc/1?pipeline=p", {})

    def test_what_would_never_end_is_refused(self):
        self.pipeline("loop", {"pipeline": {"name": "loop"}})
        self.refused(400, "Cycle detected", "PUT", "/a/_doc/1?pipeline=loop", {})
        grok = {"field": "a", "patterns": ["%{A}"], "pattern_definitions": {"A": "%{B}", "B": "%{A}"}}
        self.refused(400, "circular reference", "PUT", "/_ingest/pipeline/p", {"processors": [{"grok": grok}]})
        grok["pattern_definitions"] = {"A": "%{P30}", "P0": "a"} | {f"P{n + 1}": f"%{{P{n}}}" * 2 for n in range(30)}
        self.refused(400, "expand to over", "PUT", "/_ingest/pipeline/p", {"processors": [{"grok": grok}]})

    def test_every_listed_grok_pattern_compiles(self):
        names = self.ok("GET", "/_ingest/processor/grok?s")["patterns"]
        self.assertIn("COMBINEDAPACHELOG", names)
        self.pipeline("p", *({"grok": {"field": "a", "patterns": [f"%{{{name}}}"]}} for name in names))


class RethrottleTest(ServerTest):
    def test_a_higher_rate_ends_the_pause(self):
        slowly = "requests_per_second=0.001&wait_for_completion=false&refresh"
        everything = {"query": {"match_all": {}}}
        self.load("a", [{"n": n} for n in range(6)])
        for kind, path, body, count in [
            ("_reindex", "/_reindex?", {"source": {"index": "a", "size": 1}, "dest": {"index": "b"}}, "created"),
            ("_update_by_query", "/a/_update_by_query?scroll_size=1&slices=2&", everything, "updated"),
            ("_delete_by_query", "/a/_delete_by_query?scroll_size=1&", everything, "deleted"),
        ]:
            task = self.ok("POST", path + slowly, body)["task"]
            self.eventually(lambda task=task: self.ok("GET", f"/_tasks/{task}")["task"].get("status", {}).get("throttled_until_millis"))
            self.refused(400, "required", "POST", f"/{kind}/{task}/_rethrottle")
            self.refused(400, "greater than 0", "POST", f"/{kind}/{task}/_rethrottle?requests_per_second=0")
            (node,) = self.ok("POST", f"/{kind}/{task}/_rethrottle?requests_per_second=-1")["nodes"].values()
            self.assertEqual(node["tasks"][task]["status"]["requests_per_second"], -1)
            response = self.ok("GET", f"/_tasks/{task}?wait_for_completion")["response"]
            self.assertEqual((response[count], response["requests_per_second"]), (6, -1))
        (failure,) = self.ok("POST", f"/_reindex/{task}/_rethrottle?requests_per_second=1")["node_failures"]
        self.assertEqual(failure["caused_by"]["type"], "resource_not_found_exception")
