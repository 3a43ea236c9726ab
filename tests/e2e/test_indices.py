"""Indices, aliases and templates."""

from harness import ServerTest


class Indices(ServerTest):
    def setting(self, index, name):
        return self.ok("GET", f"/{index}?flat_settings")[index]["settings"].get(f"index.{name}")

    def test_settings_change_when_they_may(self):
        self.ok("PUT", "/a", {"settings": {"refresh_interval": "5s", "auto_expand_replicas": "0-all"}})
        self.assertEqual(self.setting("a", "number_of_replicas"), "0")
        self.ok("PUT", "/a/_settings", {"index": {"refresh_*": None, "max_result_window": 5}})
        self.assertEqual((self.setting("a", "refresh_interval"), self.setting("a", "max_result_window")), (None, "5"))
        analysis = {"analysis.analyzer.plain.tokenizer": "whitespace"}
        self.refused(400, "non dynamic", "PUT", "/a/_settings", analysis)
        self.ok("POST", "/a/_close")
        self.refused(400, "not updateable", "PUT", "/a/_settings", {"number_of_shards": 2})
        self.refused(400, "absent", "PUT", "/a/_settings", {"analysis.analyzer.plain.tokenizer": "absent"})
        self.ok("PUT", "/a/_settings", analysis)
        self.ok("POST", "/a/_open")
        self.assertEqual(len(self.ok("POST", "/a/_analyze", {"analyzer": "plain", "text": "a-b c"})["tokens"]), 2)

    def test_a_closed_index_keeps_its_documents(self):
        self.load("a", [{"n": 1}])
        self.ok("POST", "/a/_close")
        self.refused(400, "index_closed_exception", "PUT", "/a/_doc/2", {})
        self.ok("POST", "/a/_open")
        self.assertEqual(self.ids("a"), ["0"])

    def test_blocks_hold_until_they_are_lifted(self):
        self.load("a", [{"n": 1}])
        self.ok("PUT", "/a/_block/read_only")
        self.refused(403, "FORBIDDEN/5/index read-only", "PUT", "/a/_doc/2", {})
        self.refused(403, "cluster_block_exception", "DELETE", "/a")
        self.assertEqual(self.ids("a"), ["0"])
        self.ok("PUT", "/a/_settings", {"blocks.read_only": None, "blocks.read_only_allow_delete": True})
        self.refused(429, "TOO_MANY_REQUESTS/12", "PUT", "/a/_doc/2", {})
        self.ok("DELETE", "/a")

    def test_cluster_settings_guard_creating_and_deleting(self):
        guards = {"action.auto_create_index": "-ab*,+a*", "action.destructive_requires_name": True}
        self.ok("PUT", "/_cluster/settings", {"transient": guards | {"cluster.max_shards_per_node": 3}})
        self.ok("PUT", "/a/_doc/1", {})
        for name in ("ab", "b"):
            self.refused(404, "action.auto_create_index", "PUT", f"/{name}/_doc/1", {})
        self.refused(400, "[2]/[3] maximum shards open", "PUT", "/b")
        for expression in ("*", "_all", "a,_all"):
            self.refused(400, "Wildcard expressions", "DELETE", f"/{expression}")
        self.ok("PUT", "/_cluster/settings", {"transient": {"*": None}})

    def test_alias_actions_happen_together_or_not_at_all(self):
        self.ok("PUT", "/a", {"aliases": {"x": {}}})
        self.ok("PUT", "/b")
        swap = [{"remove": {"index": "a", "alias": "x"}}, {"add": {"index": "b", "alias": "x"}}]
        for status, bad in (
            (404, {"add": {"index": "absent", "alias": "y"}}),
            (400, {"add": {"index": "a", "alias": "b"}}),
            (400, {"add": {"index": "a", "alias": "y", "filter": {"nonsense": {}}}}),
            (400, {"add": {"indices": ["a", "b"], "alias": "y", "is_write_index": True}}),
            (400, {"remove_index": {"index": ""}}),
        ):
            self.refused(status, "error", "POST", "/_aliases", {"actions": [*swap, bad]})
            self.assertEqual(list(self.ok("GET", "/_alias/x")), ["a"])
        self.ok("POST", "/_aliases", {"actions": swap})
        self.assertEqual(list(self.ok("GET", "/_alias/x")), ["b"])

    def test_an_alias_filters_searches(self):
        self.load("a", [{"n": 1}, {"n": 2}])
        self.ok("PUT", "/a/_alias/two", {"filter": {"term": {"n": 2}}})
        self.assertEqual(self.ids("two"), ["1"])
        self.assertEqual(self.ok("GET", "/_cat/count/two?h=count"), "1\n")

    def test_rollover_moves_writes_once_a_condition_holds(self):
        self.ok("PUT", "/logs-9", {"aliases": {"logs": {"is_write_index": True}}})
        full = {"conditions": {"max_docs": 2, "max_age": "1d"}}
        self.load("logs", [{}])
        self.assertFalse(self.ok("POST", "/logs/_rollover", full)["rolled_over"])
        self.load("logs", [{}, {}])
        self.assertFalse(self.ok("POST", "/logs/_rollover?dry_run", full)["rolled_over"])
        self.assertEqual(
            self.ok("POST", "/logs/_rollover", full)["conditions"], {"[max_docs: 2]": True, "[max_age: 1d]": False}
        )
        self.assertEqual(self.ok("POST", "/logs/_doc?refresh", {})["_index"], "logs-000010")
        self.assertEqual(len(self.ids("logs")), 3)

    def test_a_composable_template_wins_over_legacy_ones(self):
        for kind in ("_component_template", "_index_template", "_template"):
            self.addCleanup(self.ok, "DELETE", f"/{kind}/*")
        self.ok("PUT", "/_template/high", {"index_patterns": "a*", "order": 1, "settings": {"priority": 1}})
        self.ok("PUT", "/_template/low", {"index_patterns": "*", "settings": {"priority": 2, "number_of_shards": 2}})
        self.ok(
            "PUT", "/_component_template/c", {"template": {"settings": {"priority": 3}, "aliases": {"{index}-x": {}}}}
        )
        self.ok("PUT", "/_index_template/t", {"index_patterns": "ab*", "composed_of": "c"})
        for index, expected in (("a", ("1", "2")), ("ab", ("3", "1"))):
            self.ok("POST", f"/{index}/_doc", {})
            self.assertEqual((self.setting(index, "priority"), self.setting(index, "number_of_shards")), expected)
        self.ok("HEAD", "/_alias/ab-x")
        self.refused(400, "same priority", "PUT", "/_index_template/u", {"index_patterns": "*z"})
        self.refused(400, "still in use", "DELETE", "/_component_template/c")
        self.refused(400, "do not exist", "PUT", "/_index_template/u", {"index_patterns": "z", "composed_of": "d"})


class Monitoring(ServerTest):
    def test_statistics_count_what_happened(self):
        self.create("a", shards=2)
        self.load("a", [{"n": n} for n in range(10)])
        self.ok("DELETE", "/a/_doc/0?refresh")
        self.ok("GET", "/a/_doc/1")
        self.search("a", {"stats": ["mine"]})
        stats = self.ok("GET", "/a/_stats?groups=*")
        figures = stats["_all"]["primaries"]
        self.assertEqual(stats["_shards"], {"total": 4, "successful": 2, "failed": 0})
        counts = figures["docs"]["count"], figures["indexing"]["index_total"], figures["get"]["exists_total"]
        self.assertEqual(counts, (9, 10, 1))
        self.assertEqual(figures["search"]["groups"]["mine"]["query_total"], 2)
        node = next(iter(self.ok("GET", "/_nodes/_local/stats/indices/store")["nodes"].values()))
        self.assertEqual(node["indices"], {"store": figures["store"]})
        self.assertEqual(self.ok("GET", "/_cluster/stats")["indices"]["docs"]["count"], 9)
        self.refused(400, "unrecognized metric: [dogs]", "GET", "/_stats/dogs")

    def test_tables_sort_numbers_as_numbers(self):
        for name, count in (("few", 9), ("many", 10)):
            self.load(name, [{}] * count)
        self.assertEqual(self.ok("GET", "/_cat/indices?v&h=i,dc&s=dc:desc"), "i    dc\nmany 10\nfew   9\n")
        self.assertEqual(
            self.ok("GET", "/_cat/indices/few?h=health,pri&format=json"), [{"health": "yellow", "pri": "1"}]
        )
        for path in self.ok("GET", "/_cat").split()[1:]:
            if "{" not in path and path not in ("/_cat/pit_segments", "/_cat/snapshots"):
                self.assertTrue(self.ok("GET", f"{path}?v&h=*&bytes=kb&time=ms").strip(), path)

    def test_health_waits_for_what_is_asked(self):
        self.create("a")
        self.refused(408, '"status": "yellow"', "GET", "/_cluster/health?wait_for_status=green&timeout=5ms")
        self.refused(408, '"status": "red"', "GET", "/_cluster/health/absent?timeout=5ms")
        self.ok("PUT", "/a/_settings", {"number_of_replicas": 0})
        self.assertEqual(
            self.ok("GET", "/_cluster/health/a?wait_for_status=green&wait_for_nodes=ge(1)")["status"], "green"
        )

    def test_a_background_task_keeps_its_response_or_its_error(self):
        self.load("a", [{}])
        for index, member in (("a", "response"), ("absent", "error")):
            task = self.ok("POST", f"/{index}/_forcemerge?wait_for_completion=false")["task"]
            outcome = self.ok("GET", f"/_tasks/{task}?wait_for_completion")
            self.assertTrue(outcome["completed"])
            self.assertIn(member, outcome)
            self.refused(404, "is not found", "POST", f"/_tasks/{task}/_cancel")
