"""What Troupe lacks is refused by name, but never keeps it from opening what an earlier release stored."""

import shutil
import tarfile
import unittest
from pathlib import Path

from harness import Server, ServerTest

LACKING = """
GET /_nodes/hot_threads, GET /_nodes/_local/hot_threads, GET /_nodes/usage,
GET /_nodes/_all/usage/rest_actions, POST /_nodes/reload_secure_settings, POST /_data_stream/_modify,
GET /_dangling, POST /_upgrade, GET /_list/indices,
PUT /_search/pipeline/a, POST /shop/_bulk/stream, PUT /shop/_clone/other, POST /_close,
GET /_scripts/painless/_context, GET /_cat/segment_replication,
PUT /_snapshot/a/b/_clone/c, GET /_plugins/_rollup/jobs, POST /_plugins/_sql, GET /_opendistro, GET /_xpack
"""


class LackingTest(ServerTest):
    def test_a_lacking_endpoint_says_so_and_is_taken_for_no_name(self):
        for method, path in map(str.split, LACKING.split(",")):
            self.refused(400, f"[{path}] and method [{method}]: this endpoint is not supported", method, path, {})
        self.refused(405, "allowed: [POST, PUT]", "GET", "/_bulk")
        self.refused(405, "allowed: [GET, POST]", "DELETE", "/_search")
        self.refused(400, "Invalid index name [_other]", "PUT", "/_other")
        self.assertEqual(self.ok("GET", "/_all"), {})

    def test_a_cluster_setting_that_would_keep_data_safe_is_refused(self):
        for name, harmless, asking in (
            ("same_shard.host", False, True),
            ("total_primary_shards_per_node", -1, 5),
        ):
            name = f"cluster.routing.allocation.{name}"
            self.refused(400, name, "PUT", "/_cluster/settings", {"transient": {name: asking}})
            self.ok("PUT", "/_cluster/settings", {"transient": {name: harmless}})
        self.ok("PUT", "/_cluster/settings", {"transient": {"*": None}})

    def test_a_point_in_time_takes_no_choice_of_indices(self):
        self.create("shop")
        body = {"pit": {"id": self.ok("POST", "/shop/_search/point_in_time?keep_alive=1m")["pit_id"]}}
        self.ok("POST", "/_search?expand_wildcards=open", body)
        self.refused(400, "cannot be used with point in time", "POST", "/_search?ignore_unavailable=true", body)

    def test_a_template_for_every_index_leaves_alone_one_that_another_hides(self):
        self.addCleanup(self.ok, "DELETE", "/_template/*")
        self.ok("PUT", "/_template/every", {"index_patterns": ["*"], "aliases": {"every": {}}})
        self.ok("PUT", "/_template/hiding", {"index_patterns": ["own*"], "settings": {"hidden": True}})
        for index, aliases in ("own", {}), ("shop", {"every": {}}):
            self.ok("PUT", f"/{index}")
            self.assertEqual(self.ok("GET", f"/{index}")[index]["aliases"], aliases)
        hiding = {"index_patterns": ["*"], "template": {"settings": {"hidden": True}}}
        self.refused(400, "index.hidden", "PUT", "/_index_template/every", hiding)


class ReleasedOptionsTest(unittest.TestCase):
    """format/make_options.py wrote the archive."""

    def setUp(self):
        self.server = Server()
        self.addCleanup(self.server.close)
        self.server.stop()
        shutil.rmtree(self.server.data)
        with tarfile.open(Path(__file__).parent / "format/options/1.tar.gz") as files:
            files.extractall(self.server.folder)
        self.server.args = ("--set", f"path.repo={self.server.folder}")
        self.server.start()
        self.ok = self.server.ok

    def count(self, index, query):
        return self.ok("POST", f"/{index}/_count", {"query": query})["count"]

    def settings(self, index):
        return self.ok("GET", f"/{index}/_settings?flat_settings")[index]["settings"]

    def test_an_index_is_searched_written_and_merged(self):
        self.ok("PUT", "/items/_doc/3?refresh", {"tag": ["a", "a", "c"]})
        for _ in range(2):
            self.assertEqual(self.count("items", {"term": {"tag": "a"}}), 3)
            self.assertEqual(self.count("items", {"term": {"level": "debug"}}), 3)
            self.assertEqual(self.count("items", {"nested": {"path": "parts", "query": {"match_all": {}}}}), 2)
            self.assertEqual(len(self.ok("GET", "/items/_search?q=tag:a")["hits"]["hits"]), 3)
            self.ok("POST", "/items/_forcemerge?max_num_segments=1")
            self.ok("POST", "/items/_refresh")

    def test_other_settings_change_and_refused_ones_can_be_removed(self):
        self.ok("PUT", "/items/_settings", {"refresh_interval": "5s"})
        self.ok("POST", "/items/_close")
        refused = ["merge.policy.misspelt", "store.type", "similarity.unused.type", "similarity.unused.basic_model"]
        for name in refused:
            self.assertEqual(self.server.send("PUT", "/items/_settings", {name: "2"})[0], 400)
            self.assertIn(f"index.{name}", self.settings("items"))
            self.ok("PUT", "/items/_settings", {name: None})
            self.assertNotIn(f"index.{name}", self.settings("items"))
        self.assertEqual(self.server.send("PUT", "/items/_settings", {"merge.policy.misspelt": None})[0], 400)
        self.ok("POST", "/items/_open")

        held = self.ok("GET", "/_cluster/settings?flat_settings")["persistent"]
        self.ok("PUT", "/_cluster/settings", {"persistent": {"search.max_buckets": 9}})
        self.ok("PUT", "/_cluster/settings", {"persistent": dict.fromkeys(held)})
        self.assertEqual(self.ok("GET", "/_cluster/settings?flat_settings")["persistent"], {"search.max_buckets": "9"})

    def test_templates_still_make_indices(self):
        self.ok("PUT", "/_index_template/other", {"index_patterns": ["other*"], "composed_of": ["part"]})
        self.assertIn("legacy", self.ok("GET", "/_template"))
        for index in "legacy", "composed", "other":
            self.ok("PUT", f"/{index}/_doc/1", {"n": 1})
            self.assertEqual(self.settings(index)["index.merge.policy.misspelt"], "1")

    def test_a_snapshot_is_restored_with_its_global_state(self):
        self.ok("PUT", "/_cluster/settings", {"persistent": {"*": None}})
        options = {
            "include_global_state": True,
            "ignore_index_settings": "index.merge.policy.misspelt",
            "rename_pattern": "(?<start>i)(?=t)",
            "rename_replacement": "old-${start}",
        }
        self.ok("POST", "/_snapshot/vault/all/_restore?wait_for_completion=true", options)
        self.assertEqual(self.count("old-items", {"term": {"tag": "b"}}), 1)
        self.assertEqual(self.settings("old-items")["index.store.type"], "other")
        self.assertNotIn("index.merge.policy.misspelt", self.settings("old-items"))
        self.assertEqual(len(self.ok("GET", "/_cluster/settings?flat_settings")["persistent"]), 4)
        brief = self.ok("GET", "/_snapshot/vault/all?verbose=false")["snapshots"][0]
        self.assertEqual(list(brief), ["snapshot", "uuid", "indices", "data_streams", "state"])
        self.assertEqual(self.ok("GET", "/_snapshot/_status"), {"snapshots": []})
