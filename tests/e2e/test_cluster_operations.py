"""Any node serves an index whose only copy is elsewhere, and takes, restores and deletes snapshots."""

import json
import shutil
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cluster_harness import NEEDS_ETCD, Cluster

WAIT = "wait_for_completion=true"
RED = {"match": {"text": "red"}}


def setUpModule():
    global cluster, nodes, vaults
    if not shutil.which("etcd"):
        raise unittest.SkipTest(NEEDS_ETCD)
    vaults = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="troupe-repo-"))).resolve()
    cluster = Cluster(node_args=("--set", f"path.repo={vaults}"))
    unittest.addModuleCleanup(cluster.close)
    nodes = cluster.nodes


def named(index):
    return {"term": {"_index": index}}


def fill(index, shards, replicas, aliases=None):
    settings = {"number_of_shards": shards, "number_of_replicas": replicas}
    nodes[0].ok("PUT", f"/{index}?wait_for_active_shards=all", {"settings": settings, "aliases": aliases or {}})
    docs = [{"text": "red" if n % 2 else "blue", "n": n, "others": [n + 1, n + 2]} for n in range(40)]
    lines = [line for n, doc in enumerate(docs) for line in ({"index": {"_id": str(n)}}, doc)]
    assert not nodes[0].ok("POST", f"/{index}/_bulk?refresh", lines)["errors"]


class AnyNode(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        fill("lone", 1, 0, {"small": {"filter": {"range": {"n": {"lt": 3}}}}})
        fill("pair", 1, 1)
        cluster.settle()
        cls.addClassCleanup(nodes[0].ok, "DELETE", "/*")

    def test_reads_get_the_answer_of_the_node_with_the_copy(self):
        by_id = {"terms": {"n": {"index": "lone", "id": "1", "path": "others"}}}
        by_query = {"terms": {"n": {"index": "lone", "query": {"term": {"n": 1}}, "path": "others"}}}
        script = {
            "script": {"source": "doc['n'].value * 2"},
            "context": "score",
            "context_setup": {"index": "lone", "document": {"n": 21}},
        }
        for status, expected, method, path, body in (
            (200, '"matched": true', "POST", "/lone/_explain/1?_source=true", {"query": RED}),
            (200, '"matched": false', "POST", "/small/_explain/5", {"query": RED}),
            (200, '"matched": true', "POST", "/lone/_explain/2", {"query": by_id}),
            (404, '"matched": false', "GET", "/lone/_explain/none?q=red", None),
            (400, "failed to create query", "GET", "/lone/_explain/1?q=word&df=n", None),
            (200, "text:red", "POST", "/lone/_validate/query?explain&all_shards", {"query": RED}),
            (200, '"valid": false', "GET", "/lone/_validate/query?explain&q=word&df=n", None),
            (200, '["lone"]', "POST", "/lone/_field_caps?fields=n", {"index_filter": named("lone")}),
            (200, '"indices": []', "POST", "/lone/_field_caps?fields=n", {"index_filter": named("other")}),
            (200, '"count": 2', "POST", "/lone/_count", {"query": by_id}),
            (200, '"count": 2', "POST", "/lone/_count", {"query": by_query}),
            (200, '"token": "red"', "POST", "/lone/_analyze", {"field": "text", "text": "Red"}),
            (200, '"found": true', "POST", "/lone/_mget", {"ids": ["1", "none"]}),
            (200, '"red"', "GET", "/lone/_source/1?refresh&realtime=false", None),
            (
                200,
                '"text": "red"',
                "POST",
                "/lone/_search",
                {"suggest": {"s": {"text": "redd", "term": {"field": "text"}}}},
            ),
            (200, "42", "POST", "/_scripts/painless/_execute", script),
            (200, '"num_docs": 40', "GET", "/lone/_segments?filter_path=**.num_docs", None),
            (200, '"count": 40', "GET", "/lone/_stats/docs", None),
            (200, '"DONE"', "GET", "/lone/_recovery?filter_path=**.stage", None),
            (200, "40", "GET", "/_cat/indices/lone?h=docs.count", None),
            (200, "40", "GET", "/_cat/segments/lone?h=docs.count", None),
            (200, "40", "GET", "/_cat/count/lone?h=count", None),
            (200, '"STARTED"', "GET", "/lone/_search_shards", None),
            (200, '40]": true', "POST", "/small/_rollover/next?dry_run", {"conditions": {"max_docs": 40}}),
        ):
            with self.subTest(path):
                replies = [node.send(method, path, body) for node in nodes]
                for _, reply in replies:
                    if isinstance(reply, dict):
                        reply.pop("took", None)
                self.assertEqual(replies[0][0], status, replies[0])
                self.assertIn(expected, json.dumps(replies[0][1]))
                self.assertEqual(replies, replies[:1] * 3)

    def test_rewrites_and_maintenance_work_from_any_node(self):
        fill("work", 1, 0)
        for n, node in enumerate(nodes):
            one = {"query": {"term": {"n": n}}}
            self.assertEqual(node.ok("POST", "/work/_update_by_query?refresh", one)["updated"], 1)
            copy = {"source": {"index": "work"} | one, "dest": {"index": "work-copy"}}
            self.assertEqual(node.ok("POST", "/_reindex", copy)["created"], 1)
            self.assertEqual(node.ok("POST", "/work/_delete_by_query?refresh", one)["deleted"], 1)
            for action in "_refresh", "_flush", "_forcemerge", "_cache/clear":
                self.assertEqual(node.ok("POST", f"/work/{action}")["_shards"]["successful"], 1, action)

    def test_a_merge_of_primaries_leaves_the_replicas_alone(self):
        fill("merged", 1, 1)
        nodes[0].ok("DELETE", "/merged/_doc/1?refresh")
        nodes[0].ok("POST", "/merged/_forcemerge?max_num_segments=1&primary_only=true")
        nodes[0].ok("POST", "/merged/_refresh")
        deleted = {name: sums["docs"]["deleted"] for name, sums in nodes[0].ok("GET", "/merged/_stats")["_all"].items()}
        self.assertEqual(deleted, {"primaries": 0, "total": 1})

    def test_replicas_expand_to_every_node(self):
        fill("expanded", 1, 1)
        for change in {"auto_expand_replicas": "0-all"}, {"refresh_interval": "5s"}:
            nodes[0].ok("PUT", "/expanded/_settings", change)
            health = nodes[1].ok("GET", "/_cluster/health/expanded?wait_for_status=green&wait_for_active_shards=3")
            self.assertEqual(health["active_shards"], 3)

    def test_search_shards_lists_the_preferred_copies(self):
        for preference, primary in ("_primary", [True]), ("_replica", [False]), ("_replica_first", [False, True]):
            (copies,) = nodes[0].ok("GET", f"/pair/_search_shards?preference={preference}")["shards"]
            self.assertEqual([copy["primary"] for copy in copies], primary)

    def test_preference_chooses_the_copy_of_a_get_and_an_explain(self):
        primary, replica = cluster.holder("pair", "p"), cluster.holder("pair", "r")
        neither = next(node for node in nodes if node not in (primary, replica))

        def gets(node):
            stats = node.ok("GET", "/_nodes/_local/stats/indices/get")["nodes"]
            return next(iter(stats.values()))["indices"]["get"]["total"]

        for preference, reader in (
            ("", primary),
            ("_replica", replica),
            ("_shards:0|_primary", primary),
            (f"_only_nodes:{replica.name}", replica),
        ):
            before = gets(reader)
            self.assertTrue(neither.ok("GET", f"/pair/_doc/1?preference={preference}")["found"])
            self.assertTrue(
                neither.ok("POST", f"/pair/_mget?preference={preference}", {"ids": [1]})["docs"][0]["found"]
            )
            self.assertEqual(gets(reader), before + 2, preference)
        for path in "/pair/_doc/1?", "/pair/_explain/1?q=red&":
            for preference, status in ("_local", 200), ("_only_local", 503), ("_shards:1", 400), ("_nonsense", 400):
                self.assertEqual(neither.send("GET", f"{path}preference={preference}")[0], status, (path, preference))


class Snapshots(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        nodes[0].ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})

    def setUp(self):
        fill("books", 3, 1)
        self.addCleanup(nodes[0].ok, "DELETE", "/*")
        self.addCleanup(nodes[0].ok, "DELETE", "/_snapshot/vault/*")

    def restore(self, node, snapshot, name):
        body = {"rename_pattern": "books", "rename_replacement": name}
        return node.send("POST", f"/_snapshot/vault/{snapshot}/_restore?{WAIT}", body)

    def test_one_node_takes_another_restores_and_a_third_deletes(self):
        before = cluster.documents("books", "_primary")
        taken = nodes[0].ok("PUT", f"/_snapshot/vault/monday?{WAIT}")["snapshot"]
        self.assertEqual((taken["state"], taken["shards"]["successful"]), ("SUCCESS", 3))
        nodes[0].ok("DELETE", "/books/_doc/5?refresh")
        nodes[0].ok("POST", "/books/_close")
        for name in "copy", "books":
            self.assertEqual(self.restore(nodes[1], "monday", name)[0], 200)
            cluster.settle()
            self.assertEqual(len(cluster.copies(name)), 6)
            self.assertEqual([cluster.documents(name, which) for which in ("_primary", "_replica")], [before] * 2)
            written = nodes[2].ok("PUT", f"/{name}/_doc/5", {})
            self.assertEqual((written["_version"], written["_shards"]["successful"] >= 2), (2, True))
        nodes[2].ok("DELETE", "/_snapshot/vault/monday")
        self.assertEqual(nodes[0].ok("GET", "/_snapshot/vault/_all")["snapshots"], [])
        self.assertEqual(list((vaults / "vault/troupe-segments").iterdir()), [])

    def test_of_several_nodes_one_gets_a_name(self):
        with ThreadPoolExecutor(3) as pool:
            taken = pool.map(lambda node: node.send("PUT", f"/_snapshot/vault/same?{WAIT}")[0], nodes)
            self.assertEqual(sorted(taken), [200, 400, 400])
            restored = pool.map(lambda node: self.restore(node, "same", "copy")[0], nodes)
            self.assertEqual(sorted(restored), [200, 400, 400])
        cluster.settle()
        self.assertEqual(nodes[0].ok("GET", "/copy/_count")["count"], 40)
        uuids = set(nodes[0].ok("GET", "/_cat/indices?h=uuid").split())
        self.assertEqual({path.name for node in nodes for path in (node.data / "indices").iterdir()}, uuids)

    def test_deletes_on_one_node_harm_no_snapshot_of_another(self):
        def take_and_delete(node):
            """Leaves one snapshot, which shares its segments with those that are deleted meanwhile."""
            for n in range(4):
                node.ok("PUT", f"/books/_doc/{node.name}-{n}?refresh", {"n": n})
                # A delete and a snapshot that meet make one of them wait, and in the end give up with a 503.
                while (status := node.send("PUT", f"/_snapshot/vault/{node.name}-{n}?{WAIT}")[0]) == 503:
                    pass
                self.assertEqual(status, 200)
                while n > 0 and (status := node.send("DELETE", f"/_snapshot/vault/{node.name}-{n - 1}")[0]) == 503:
                    pass
                self.assertEqual(status, 200)
                node.ok("GET", "/_snapshot/vault/_all")

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(take_and_delete, nodes))
        for node in nodes:
            self.assertEqual(self.restore(nodes[0], f"{node.name}-3", node.name)[0], 200)
            self.assertEqual(node.ok("GET", f"/{node.name}/_doc/{node.name}-3")["_source"], {"n": 3})

    def test_a_node_that_has_another_folder_is_found_out(self):
        self.assertEqual(len(nodes[1].ok("POST", "/_snapshot/vault/_verify")["nodes"]), 3)
        stranger, shared = nodes[2], nodes[2].args
        self.addCleanup(stranger.restart)
        self.addCleanup(setattr, stranger, "args", shared)
        stranger.args = (*shared[:-1], f"path.repo={stranger.folder}")
        stranger.restart()
        fill("spread", 12, 0)
        for method, path, body in (
            ("PUT", "/_snapshot/other", {"type": "fs", "settings": {"location": "other"}}),
            ("POST", "/_snapshot/vault/_verify", None),
            ("PUT", f"/_snapshot/vault/split?{WAIT}", None),
        ):
            status, reply = nodes[0].send(method, path, body)
            self.assertEqual(status, 500, reply)
            self.assertIn("the node [node-3] does not see the files of the other nodes", json.dumps(reply))
        self.assertEqual(nodes[1].ok("GET", "/_snapshot/vault/split")["snapshots"][0]["state"], "FAILED")
