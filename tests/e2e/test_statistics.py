"""What the statistics count. tests/clients checks that they have the members which the specification requires."""

import tempfile
import time

from harness import ServerTest


class Statistics(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.server_args = ("--set", f"path.repo={cls.enterClassContext(tempfile.TemporaryDirectory())}")
        super().setUpClass()

    def setUp(self):
        self.create("books", {"title": {"type": "text"}, "n": {"type": "long"}}, number_of_replicas=0)
        self.load("books", [{"title": "a tale", "n": 1}, {"title": "a fable", "n": 2}])

    def pools(self):
        (node,) = self.ok("GET", "/_nodes/stats/thread_pool")["nodes"].values()
        return node["thread_pool"]

    def figures(self, params=""):
        return self.ok("GET", f"/books/_stats?{params}")["_all"]["primaries"]

    def table(self, path, body=None):
        return self.ok("GET", f"/_cat/{path}{'&' if '?' in path else '?'}format=json", body)

    def set(self, name, value):
        self.addCleanup(self.ok, "PUT", "/_cluster/settings", {"transient": {name: None}})
        self.ok("PUT", "/_cluster/settings", {"transient": {name: value}})

    def test_pools_count_what_has_ended_and_what_was_rejected(self):
        before = self.pools()
        self.search("books")
        for n in range(3):
            self.ok("PUT", f"/books/_doc/{n}", {"n": n})
        self.ok("GET", "/books/_doc/1")
        self.set("search.max_running_requests", 0)
        for _ in range(2):
            self.refused(429, "search.max_running_requests", "GET", "/books/_search")
        self.ok("PUT", "/books/_settings", {"blocks.read_only_allow_delete": True})
        self.assertTrue(self.ok("POST", "/books/_bulk", [{"index": {}}, {}] * 2)["errors"])
        after = self.pools()
        for pool, counts in {"search": [1, 2, 0, 0], "write": [4, 1, 0, 0]}.items():
            names = "completed", "rejected", "active", "queue"
            self.assertEqual([after[pool][name] - before[pool][name] for name in names], counts, pool)
        self.assertGreater(after["disk"]["completed"], before["disk"]["completed"])
        rows = self.table("thread_pool/se*,write?h=name,rejected")
        self.assertEqual(
            rows, [{"name": pool, "rejected": str(after[pool]["rejected"])} for pool in ("search", "write")]
        )

    def test_the_log_ages_until_a_flush(self):
        time.sleep(0.02)
        self.assertGreaterEqual(self.figures()["translog"]["earliest_last_modified_age"], 20)
        self.ok("POST", "/books/_flush")
        self.assertEqual(self.figures()["translog"]["earliest_last_modified_age"], 0)

    def test_only_a_flush_that_nobody_asked_for_is_periodic(self):
        self.ok("POST", "/books/_flush")
        self.assertEqual(self.figures()["flush"]["periodic"], 0)
        self.ok("PUT", "/books/_settings", {"translog.flush_threshold_size": "1kb"})
        self.load("books", [{"title": f"tale {n}"} for n in range(200)])
        self.eventually(lambda: self.figures()["flush"]["periodic"] > 0)

    def test_a_failed_query_is_counted(self):
        self.refused(400, "failed to create query", "POST", "/books/_search", {"query": {"term": {"n": "x"}}})
        self.assertEqual(self.figures()["search"]["query_failed"], 1)

    def test_segments_of_a_closed_index_count_on_request(self):
        self.ok("POST", "/books/_close")
        for unloaded, count in ("false", 0), ("true", 1):
            figures = self.figures(f"forbid_closed_indices=false&include_unloaded_segments={unloaded}")
            self.assertEqual(figures["segments"]["count"], count)

    def test_cluster_statistics_by_metric_and_node(self):
        whole = self.ok("GET", "/_cluster/stats/nodes/_local")
        self.assertEqual((whole["indices"]["docs"]["count"], whole["nodes"]["count"]["total"]), (2, 1))
        part = self.ok("GET", "/_cluster/stats/os/nodes/_all")
        self.assertEqual(("indices" in part, set(part["nodes"])), (False, {"count", "versions", "os"}))
        part = self.ok("GET", "/_cluster/stats/indices/docs/nodes/_all")
        self.assertEqual(("nodes" in part, set(part["indices"])), (False, {"count", "docs"}))
        self.assertEqual(self.ok("GET", "/_cluster/stats/nodes/nobody")["indices"]["docs"]["count"], 0)
        self.refused(400, "unrecognized metric: [mood]", "GET", "/_cluster/stats/mood/nodes/_all")
        self.refused(400, "indices stats not requested", "GET", "/_cluster/stats/os/docs/nodes/_all")

    def test_cluster_statistics_count_the_uses_of_types_and_analyzers(self):
        analysis = {
            "filter": {"few": {"type": "stop"}, "fewer": {"type": "stop"}},
            "analyzer": {"own": {"tokenizer": "letter", "filter": ["few", "lowercase"]}, "other": {"type": "french"}},
        }
        title = {"type": "text", "analyzer": "own", "fields": {"de": {"type": "text", "analyzer": "german"}}}
        mappings = {"properties": {"play": {"properties": {"title": title}}}}
        self.ok("PUT", "/plays", {"settings": {"analysis": analysis}, "mappings": mappings})
        indices = self.ok("GET", "/_cluster/stats/indices/mappings,analysis/nodes/_all")["indices"]
        lists = indices["mappings"] | indices["analysis"]
        uses = {key: {use["name"]: (use["count"], use["index_count"]) for use in lists[key]} for key in lists}
        expected = {
            "field_types": {"long": (1, 1), "object": (1, 1), "text": (3, 2)},
            "analyzer_types": {"custom": (1, 1), "french": (1, 1)},
            "filter_types": {"stop": (2, 1)},
            "built_in_analyzers": {"german": (1, 1)},
            "built_in_tokenizers": {"letter": (1, 1)},
            "built_in_filters": {"lowercase": (1, 1)},
        }
        self.assertEqual({key: counts for key, counts in uses.items() if counts}, expected)

    def test_phases_are_timed_on_request_or_by_a_setting(self):
        phases = {"dfs_pre_query", "query", "fetch", "dfs_query", "expand", "can_match"}
        self.assertNotIn("phase_took", self.search("books"))
        reply = self.search("books", params="phase_took")
        self.assertEqual((set(reply["phase_took"]), "profile" in reply), (phases, False))
        self.assertLessEqual(sum(reply["phase_took"].values()), reply["took"])
        self.set("search.phase_took_enabled", True)
        replies = self.ok("POST", "/books/_msearch", [{}, {}, {"phase_took": False}, {}])["responses"]
        self.assertEqual(["phase_took" in reply for reply in replies], [True, False])

    def test_an_idle_node_has_no_pending_tasks(self):
        self.assertEqual(self.ok("GET", "/_cluster/pending_tasks"), {"tasks": []})
        self.assertEqual(self.table("pending_tasks"), [])

    def test_a_point_in_time_shows_the_segments_that_it_holds(self):
        held = {"pit_id": [self.ok("POST", "/books/_search/point_in_time?keep_alive=1m")["pit_id"]]}
        self.load("books", [{}] * 5)
        self.ok("POST", "/books/_forcemerge?max_num_segments=1")
        for rows in self.table("pit_segments", held), self.table("pit_segments/_all"):
            self.assertEqual([row["docs.count"] for row in rows], ["2"])
        self.ok("DELETE", "/_search/point_in_time", held)
        self.eventually(lambda: self.table("pit_segments/_all") == [])
        self.refused(404, "No search context", "GET", "/_cat/pit_segments", held)

    def test_repositories_and_snapshots_have_tables(self):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        self.ok("PUT", "/_snapshot/vault/first?wait_for_completion")
        self.assertEqual(self.table("repositories"), [{"id": "vault", "type": "fs"}])
        self.assertEqual(
            self.ok("GET", "/_cat/snapshots/vault?h=id,status,indices,ss,fs").split(),
            ["first", "SUCCESS", "1", "1", "0"],
        )
        self.refused(404, "repository_missing_exception", "GET", "/_cat/snapshots/other")

    def test_a_node_is_ready(self):
        self.assertEqual(self.ok("GET", "/_ready"), {"ready": True})
