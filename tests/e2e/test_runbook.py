"""Follows the runbook of docs/cluster.md on a real cluster, with the requests that the page shows."""

import signal

import manual
from cluster_harness import ClusterTest, wait_until
from harness import ROOT


def blocks(heading):
    """The requests of a section, block by block."""
    section = (ROOT / "docs/cluster.md").read_text().split(f"\n### {heading}\n")[1].split("\n#")[0]
    return [manual.requests(block[3]) for block in manual.BLOCK.finditer(section)]


class Runbook(ClusterTest):
    def setUp(self):
        self.ok = self.nodes[0].ok

    def tearDown(self):
        self.ok("DELETE", "/*")
        for node in self.nodes:
            if node.process.poll() is not None:
                node.start()
        self.cluster.settle()

    def follow(self, block):
        return [self.ok(request.method, request.path, request.body.strip() or None) for request in block]

    def create(self, index, **settings):
        self.ok("PUT", f"/{index}", {"settings": settings})
        self.write(index, range(20))
        self.cluster.settle()

    def write(self, index, ids):
        lines = [line for n in ids for line in ({"index": {"_id": str(n)}}, {"n": n})]
        self.assertFalse(self.ok("POST", f"/{index}/_bulk?refresh", lines)["errors"])

    def count(self, index):
        self.ok("POST", f"/{index}/_refresh")
        return self.ok("GET", f"/{index}/_count")["count"]

    def is_red(self, index):
        return self.ok("GET", f"/_cluster/health/{index}")["status"] == "red"

    def test_a_red_shard(self):
        look, retry, take_stale, start_empty = blocks("A red shard")
        _, stale, lost = self.nodes
        self.create("plays", **{"routing.allocation.include._name": "node-2,node-3"})
        self.create("logs", **{"routing.allocation.include._name": "node-3", "number_of_replicas": 0})
        stale.stop()
        self.write("plays", [20])
        lost.stop()
        stale.start()
        self.ok("PUT", "/*/_settings", {"routing.allocation.include._name": None})
        wait_until(lambda: self.is_red("plays"), "the shard to turn red")

        shards, explanation, stores = self.follow(look)
        self.assertRegex(shards, r"plays +0 p +UNASSIGNED +NODE_LEFT")
        self.assertEqual((explanation["primary"], explanation["can_allocate"]), (True, "no_valid_shard_copy"))
        self.assertEqual(stores["indices"]["logs"]["shards"]["0"]["stores"], [])
        (store,) = stores["indices"]["plays"]["shards"]["0"]["stores"]
        self.assertEqual((next(iter(store.values()))["name"], store["allocation"]), ("node-2", "unused"))
        self.follow(retry)
        self.assertTrue(self.is_red("plays"))

        (request,) = take_stale
        for old, new, refusal in ("true", "false", "accept_data_loss"), ("node-2", "node-1", "No data for shard [0]"):
            status, reply = self.nodes[0].send(request.method, request.path, request.body.replace(old, new))
            self.assertEqual(status, 400)
            self.assertIn(refusal, reply["error"]["reason"])
        self.follow(take_stale)
        self.follow(start_empty)
        self.ok("GET", "/_cluster/health?wait_for_status=yellow&timeout=100s")
        self.write("logs", [0])
        self.assertEqual((self.count("plays"), self.count("logs")), (20, 1))

        lost.start()
        self.cluster.settle()
        self.assertEqual((self.count("plays"), self.count("logs")), (20, 1))
        self.assertEqual(self.cluster.documents("plays", "_primary"), self.cluster.documents("plays", "_replica"))

    def test_a_dead_node(self):
        (rebuild,) = blocks("A dead node")
        self.create("plays", number_of_shards=3, **{"unassigned.node_left.delayed_timeout": "1h"})
        self.nodes[2].stop(signal.SIGKILL)
        wait_until(lambda: self.ok("GET", "/_cluster/health")["delayed_unassigned_shards"] == 2, "places to be kept")
        self.ok("GET", "/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards")
        explanation = self.ok("GET", "/_cluster/allocation/explain")
        self.assertEqual(explanation["can_allocate"], "allocation_delayed")
        self.assertEqual(explanation["configured_delay_in_millis"], 3_600_000)
        self.follow(rebuild)
        self.assertEqual([copy["state"] for copy in self.cluster.copies("plays")], ["STARTED"] * 6)
        self.assertEqual(self.count("plays"), 20)

    def test_retiring_a_node(self):
        drain, clear = blocks("Retiring a node")
        self.create("plays", number_of_shards=12, number_of_replicas=0)
        self.create("closed", number_of_shards=3, number_of_replicas=0)
        self.ok("POST", "/closed/_close")
        self.assertEqual(self.follow(drain)[-1].strip(), "0")
        self.nodes[2].stop()
        self.follow(clear)
        self.ok("POST", "/closed/_open")
        self.assertEqual((self.count("plays"), self.count("closed")), (20, 20))

    def test_an_upgrade(self):
        before, after = blocks("An upgrade")
        self.create("plays", number_of_shards=3)
        holders = lambda: sorted((copy["shard"], copy["node"]) for copy in self.cluster.copies("plays"))
        held = holders()
        self.follow(before)
        for node in self.nodes:
            node.restart()
            self.cluster.settle()
        for node in self.nodes:
            node.stop()
        for node in self.nodes:
            node.start()
        self.follow(after)
        self.assertEqual((holders(), self.count("plays")), (held, 20))
