"""The endpoints that the tests of larger features call only after a restart, or not at all. tests/growth needs each."""

import tempfile

from harness import ServerTest


class MinorEndpoints(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.server_args = ("--set", f"path.repo={cls.enterClassContext(tempfile.TemporaryDirectory())}")
        super().setUpClass()

    def setUp(self):
        self.create("books", {"title": {"type": "text"}})
        self.load("books", [{"title": "a tale"}, {"title": "a fable"}])

    def test_points_in_time_are_listed_and_closed(self):
        def listed():
            return {pit["pit_id"] for pit in self.ok("GET", "/_search/point_in_time/_all")["pits"]}

        first, second = (self.ok("POST", "/books/_search/point_in_time?keep_alive=1m")["pit_id"] for _ in range(2))
        self.assertEqual(listed(), {first, second})
        self.ok("DELETE", "/_search/point_in_time", {"pit_id": [first]})
        self.assertEqual(listed(), {second})
        self.ok("DELETE", "/_search/point_in_time/_all")
        self.assertEqual(listed(), set())

    def test_an_alias_takes_from_the_body_what_its_path_leaves_out(self):
        self.ok("PUT", "/_alias/tales", {"index": "books"})
        self.ok("PUT", "/books/_alias", {"alias": "fables"})
        self.assertEqual(self.ok("GET", "/books/_aliases"), {"books": {"aliases": {"fables": {}, "tales": {}}}})
        self.assertEqual(self.ok("GET", "/_resolve/index/ta*")["aliases"], [{"name": "tales", "indices": ["books"]}])

    def test_templates_are_shown_and_simulated(self):
        mappings = {"properties": {"n": {"type": "long"}}}
        self.ok("PUT", "/_template/old", {"index_patterns": ["old-*"], "mappings": mappings})
        self.assertEqual(self.ok("GET", "/_template/old")["old"]["mappings"], mappings)
        self.ok("PUT", "/_component_template/part", {"template": {"mappings": mappings}})
        (part,) = self.ok("GET", "/_component_template/part")["component_templates"]
        self.assertEqual(part["component_template"]["template"]["mappings"], mappings)
        whole = self.ok("POST", "/_index_template/_simulate", {"index_patterns": ["new-*"], "composed_of": ["part"]})
        self.assertEqual(whole["template"]["mappings"], mappings)

    def test_an_index_template_is_shown(self):
        self.ok("PUT", "/_index_template/later", {"index_patterns": ["later-*"], "priority": 3})
        (shown,) = self.ok("GET", "/_index_template/later")["index_templates"]
        self.assertEqual(shown["index_template"]["priority"], 3)

    def test_a_stored_script_is_shown_until_it_is_deleted(self):
        self.ok("PUT", "/_scripts/one", {"script": {"lang": "painless", "source": "1"}})
        self.assertEqual(self.ok("GET", "/_scripts/one")["script"]["source"], "1")
        self.ok("DELETE", "/_scripts/one")
        self.assertEqual(self.send("GET", "/_scripts/one")[0], 404)

    def test_searches_of_one_request_are_answered_in_order(self):
        lines = [{"index": "books"}, {"query": {"match": {"title": "tale"}}}, {"index": "books"}, {"size": 1}]
        responses = self.ok("POST", "/_msearch", lines)["responses"]
        self.assertEqual([response["hits"]["total"]["value"] for response in responses], [1, 2])

    def test_a_started_shard_has_recovered_and_needs_no_reroute(self):
        self.assertEqual([shard["stage"] for shard in self.ok("GET", "/books/_recovery")["books"]["shards"]], ["DONE"])
        self.assertTrue(self.ok("POST", "/_cluster/reroute?retry_failed=true")["acknowledged"])

    def test_a_repository_is_shown_verified_cleaned_and_removed(self):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        self.assertEqual(self.ok("GET", "/_snapshot/vault")["vault"]["settings"], {"location": "vault"})
        self.assertEqual(len(self.ok("POST", "/_snapshot/vault/_verify")["nodes"]), 1)
        self.assertEqual(self.ok("POST", "/_snapshot/vault/_cleanup")["results"]["deleted_blobs"], 0)
        self.ok("DELETE", "/_snapshot/vault")
        self.assertEqual(self.ok("GET", "/_snapshot"), {})

    def test_segments_hold_the_documents(self):
        (copy,) = self.ok("GET", "/books/_segments")["indices"]["books"]["shards"]["0"]
        self.assertEqual(sum(segment["num_docs"] for segment in copy["segments"].values()), 2)

    def test_a_node_says_what_it_has(self):
        self.assertIn("score", [context["name"] for context in self.ok("GET", "/_script_context")["contexts"]])
        self.assertIn(
            "painless", [entry["language"] for entry in self.ok("GET", "/_script_language")["language_contexts"]]
        )
        self.assertEqual(self.ok("GET", "/_remote/info"), {})
        self.assertIn("<title>", self.ok("GET", "/_console/index.html"))
