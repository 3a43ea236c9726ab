"""The rules of allocation, and the endpoints that show and change where copies are."""

import base64
import json
import random
import shutil
import unittest

from cluster_harness import NEEDS_ETCD, Cluster, wait_until
from harness import ServerTest

EXPLAIN = "/_cluster/allocation/explain"
REROUTE = "/_cluster/reroute?metric=none"


def commands(name, **members):
    return {"commands": [{name: {"index": "i", "shard": 0} | members}]}


def refusals(explanation):
    """The deciders that say no, by node."""
    nodes = explanation["node_allocation_decisions"]
    return {node["node_name"]: [rule["decider"] for rule in node.get("deciders", [])] for node in nodes}


class OneNode(ServerTest):
    server_args = ("--node-name", "solo", "--set", "node.attr.box=hot")

    def test_attributes_are_shown_and_select_nodes(self):
        self.assertEqual(self.ok("GET", "/_cat/nodeattrs?h=node,attr,value").split(), ["solo", "box", "hot"])
        (node,) = self.ok("GET", "/_nodes/box:h*")["nodes"].values()
        self.assertEqual(node["attributes"], {"box": "hot"})
        self.assertEqual(self.ok("GET", "/_nodes/box:cold")["nodes"], {})

    def test_a_replica_without_a_node_is_explained(self):
        self.refused(400, "unable to find any unassigned shards", "GET", EXPLAIN)
        self.create("i")
        explanation = self.ok("GET", EXPLAIN)
        self.assertEqual((explanation["can_allocate"], refusals(explanation)), ("no", {"solo": ["same_shard"]}))
        self.assertIn("filter", refusals(self.ok("GET", f"{EXPLAIN}?include_yes_decisions"))["solo"])
        rows = self.ok("GET", "/_cat/shards?format=json&h=state,unassigned.reason,recoverysource.type")
        self.assertEqual([[*row.values()] for row in rows], [["STARTED", None, None], ["UNASSIGNED", "INDEX_CREATED", "peer"]])
        _, replica = self.ok("GET", "/_cluster/state")["routing_table"]["indices"]["i"]["shards"]["0"]
        self.assertEqual(replica["unassigned_info"]["at"], explanation["unassigned_info"]["at"])
        (store,) = self.ok("GET", "/_shard_stores")["indices"]["i"]["shards"]["0"]["stores"]
        self.assertEqual(store["allocation"], "primary")
        self.assertEqual(self.ok("GET", "/_shard_stores?status=green,red"), {"indices": {}})

    def test_no_rule_keeps_data_from_opening_after_a_restart(self):
        self.create("i", shards=2, **{"routing.allocation.exclude.box": "hot", "routing.allocation.total_shards_per_node": 1})
        self.load("i", [{}] * 5)
        self.eventually(lambda: self.ok("GET", "/_cat/recovery?h=type,stage").split() == ["empty_store", "done"] * 2)
        self.server.restart()
        self.assertEqual(self.ok("GET", "/i/_count")["count"], 5)
        self.eventually(lambda: self.ok("GET", "/_cat/recovery/i?h=ty,st").split() == ["existing_store", "done"] * 2)
        self.assertEqual(self.ok("GET", "/_recovery?active_only"), {})

    def test_a_damaged_shard_is_shown_and_can_start_empty(self):
        self.create("i", number_of_replicas=0)
        self.load("i", [{}])
        self.server.stop()
        (manifest,) = self.server.data.glob("indices/*/0/manifest")
        manifest.write_bytes(b"damaged")
        self.server.start()
        self.eventually(lambda: "ALLOCATION_FAILED" in self.ok("GET", "/_cat/shards?h=unassigned.reason"))
        (store,) = self.ok("GET", "/i/_shard_stores")["indices"]["i"]["shards"]["0"]["stores"]
        self.assertIn("manifest", store["store_exception"]["reason"])
        (node,) = self.ok("GET", EXPLAIN)["node_allocation_decisions"]
        self.assertEqual((node["store"]["in_sync"], node["store"]["store_exception"]), (True, store["store_exception"]))
        forced = {"node": "solo", "accept_data_loss": True}
        self.refused(400, "Damaged data", "POST", REROUTE, commands("allocate_stale_primary", **forced))
        self.refused(400, "accept_data_loss", "POST", REROUTE, commands("allocate_empty_primary", node="solo"))
        self.ok("POST", REROUTE, commands("allocate_empty_primary", **forced))
        self.ok("GET", "/_cluster/health?wait_for_status=green")
        self.assertEqual(self.ok("GET", "/i/_count")["count"], 0)

    def test_bad_requests_name_their_cause(self):
        self.create("i")
        copy = {"index": "i", "shard": 0, "primary": True}
        for status, text, path, body in (
            (400, "1: shard must be specified;2: primary must be specified;", EXPLAIN, {"index": "i"}),
            (400, "unknown field [other]", EXPLAIN, {"other": 1}),
            (404, "index_not_found_exception", EXPLAIN, copy | {"index": "x"}),
            (404, "shard_not_found_exception", EXPLAIN, copy | {"shard": -1}),
            (400, "failed to resolve [x]", EXPLAIN, copy | {"current_node": "x"}),
            (400, "unable to find a replica shard", EXPLAIN, copy | {"primary": False, "current_node": "solo"}),
            (400, "unknown field [other]", REROUTE, commands("other")),
            (400, "missing the to_node parameter", REROUTE, commands("move", from_node="solo")),
            (400, "does not support field [other]", REROUTE, commands("cancel", node="solo", other=1)),
            (400, "failed to resolve []", REROUTE, commands("cancel", node="")),
            (404, "shard_not_found_exception", REROUTE, commands("allocate_replica", node="solo", shard=1)),
            (400, "already allocated to this node", REROUTE, commands("move", from_node="solo", to_node="solo")),
            (400, "already allocated to this node", REROUTE, commands("allocate_replica", node="solo")),
            (400, "shard is primary and started", REROUTE, commands("cancel", node="solo")),
            (400, "is already assigned", REROUTE, commands("allocate_empty_primary", node="solo", accept_data_loss=True)),
            (400, "is already assigned", REROUTE, commands("allocate_stale_primary", node="solo", accept_data_loss=True)),
        ):
            with self.subTest(body):
                self.refused(status, text, "POST", path, body)
        self.refused(400, "unknown cluster health status [x]", "GET", "/_shard_stores?status=x")
        for value, text in ("96%", "more than high disk watermark [90%]"), ("101%", "[101%]"), ("x", "[x]"):
            update = {"transient": {"cluster.routing.allocation.disk.watermark.low": value}}
            self.refused(400, text, "PUT", "/_cluster/settings", update)

    def test_search_shards_reads_a_preference_as_a_search_does(self):
        self.create("i", shards=3)
        ((copy,),) = self.ok("GET", "/i/_search_shards?preference=_shards:01")["shards"]
        self.assertEqual(copy["shard"], 1)
        self.refused(400, "not a number", "GET", "/i/_search_shards?preference=_shards:x")


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class ThreeNodes(unittest.TestCase):
    """The first two are in one zone."""

    @classmethod
    def setUpClass(cls):
        cls.cluster = Cluster(0)
        cls.addClassCleanup(cls.cluster.close)
        for zone in "aab":
            cls.cluster.add_node("--set", f"node.attr.zone={zone}")
        cls.ok = staticmethod(cls.cluster.nodes[0].ok)

    def tearDown(self):
        self.ok("DELETE", "/*")
        self.ok("PUT", "/_cluster/settings", {"transient": {"*": None}})

    def set(self, settings):
        self.ok("PUT", "/_cluster/settings", {"transient": {"cluster.routing": settings}})

    def create(self, shards, replicas, **settings):
        self.ok("PUT", "/i", {"settings": {"number_of_shards": shards, "number_of_replicas": replicas} | settings})
        self.ok("POST", "/i/_bulk?refresh", [line for _ in range(30) for line in ({"index": {}}, {})])

    def holders(self):
        self.cluster.settle()
        return sorted(copy["node"] for copy in self.cluster.copies("i"))

    def test_awareness_moves_a_copy_of_each_shard_to_the_other_zone(self):
        self.create(4, 1, **{"routing.allocation.include.zone": "a"})
        self.assertEqual(self.holders(), ["node-1"] * 4 + ["node-2"] * 4)
        self.set({"allocation.awareness.attributes": "zone"})
        explanation = self.ok("POST", EXPLAIN, {"index": "i", "shard": 0, "primary": True})
        self.assertEqual([rule["decider"] for rule in explanation["can_remain_decisions"]], ["awareness"])
        self.assertEqual(refusals(explanation)["node-3"], ["filter"])
        self.ok("PUT", "/i/_settings", {"routing.allocation.include.zone": None})
        self.assertEqual(self.holders(), ["node-1"] * 2 + ["node-2"] * 2 + ["node-3"] * 4)
        self.assertEqual(self.ok("GET", "/i/_count")["count"], 30)

    def test_an_index_that_no_node_may_hold_is_red_until_one_may(self):
        self.ok("PUT", "/i?wait_for_active_shards=0", {"settings": {"routing.allocation.require.zone": "c"}})
        explanation = self.ok("GET", EXPLAIN)
        self.assertEqual((explanation["primary"], [*refusals(explanation).values()]), (True, [["filter"]] * 3))
        self.assertIn('filters [zone:\\"c\\"]', json.dumps(explanation))
        self.ok("PUT", "/i/_settings", {"routing.allocation.require.zone": "a"})
        self.assertEqual(self.holders(), ["node-1", "node-2"])

    def test_disks_past_the_watermark_take_primaries_and_no_replicas(self):
        reported = lambda: self.ok("GET", f"{EXPLAIN}?include_disk_info")["cluster_info"]["nodes"]
        self.set({"allocation.enable": "none", "allocation.disk.watermark": {"low": "1000pb", "high": "1b"}})
        self.create(1, 1)
        wait_until(lambda: len(reported()) == 3, "the nodes to report their disks")
        self.set({"allocation.enable": None})
        self.assertTrue(all("disk_threshold" in rules for rules in refusals(self.ok("GET", EXPLAIN)).values()))
        self.ok("PUT", "/other/_doc/1", {})
        self.set({"allocation.disk.threshold_enabled": False})
        self.assertEqual(len(self.holders()), 2)

    def test_the_size_of_a_shard_is_recorded(self):
        self.ok("PUT", "/i", {"mappings": {"enabled": False}})
        self.ok("PUT", "/i/_doc/1", {"noise": base64.b64encode(random.Random(1).randbytes(6 << 20)).decode()})
        self.ok("POST", "/i/_flush")
        self.ok("PUT", "/_cluster/settings", {"transient": {"cluster.info.update.interval": "100ms"}})
        explain = lambda: self.ok("POST", f"{EXPLAIN}?include_disk_info", {"index": "i", "shard": 0, "primary": True})
        size = wait_until(lambda: explain()["cluster_info"]["shard_sizes"]["[i][0][p]_bytes"], "a size")
        self.assertTrue(6 << 20 <= size <= 9 << 20, size)

    def test_commands_move_cancel_and_allocate(self):
        self.set({"allocation.enable": "none"})
        self.create(1, 1, **{"routing.allocation.include._name": "node-1"})
        self.ok("PUT", "/i/_settings", {"routing.allocation.include._name": None})
        move = commands("move", from_node="node-1", to_node="node-3")

        trial = self.ok("POST", "/_cluster/reroute?dry_run&explain", move)
        ids = {node["name"]: id for id, node in trial["state"]["nodes"].items()}
        primary, _ = trial["state"]["routing_table"]["indices"]["i"]["shards"]["0"]
        self.assertEqual((primary["state"], primary["relocating_node"]), ("RELOCATING", ids["node-3"]))
        (target,) = trial["state"]["routing_nodes"]["nodes"][ids["node-3"]]
        self.assertEqual((target["state"], target["relocating_node"]), ("INITIALIZING", ids["node-1"]))
        self.assertEqual({rule["decision"] for rule in trial["explanations"][0]["decisions"]}, {"YES"})
        self.ok("POST", REROUTE, {"commands": move["commands"] + commands("cancel", node="node-3")["commands"]})
        refused = {"commands": move["commands"] + commands("cancel", node="node-2")["commands"]}
        self.assertEqual(self.cluster.nodes[0].send("POST", REROUTE, refused)[0], 400)
        self.assertEqual([*self.cluster.copies("i")[0].values()], ["0", "p", "STARTED", "node-1"])

        self.ok("POST", REROUTE, commands("allocate_replica", node="node-2"))
        self.assertEqual(self.holders(), ["node-1", "node-2"])
        (_, replica) = self.ok("GET", "/i/_recovery")["i"]["shards"]
        self.assertEqual((replica["type"], replica["source"]["name"], replica["target"]["name"]), ("PEER", "node-1", "node-2"))
        self.ok("POST", REROUTE, move)
        self.assertEqual(self.holders(), ["node-2", "node-3"])
        self.ok("POST", REROUTE, commands("cancel", node=self.cluster.holder("i", "p").name, allow_primary=True))
        self.assertEqual(self.holders(), ["node-2", "node-3"])
        self.assertEqual(self.ok("GET", "/i/_count")["count"], 30)
