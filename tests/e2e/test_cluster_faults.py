"""Processes die and freeze while clients write and search through every node."""

import shutil
import signal
import unittest

from cluster_harness import NEEDS_ETCD, Cluster, Traffic, wait_until


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class Faults(unittest.TestCase):
    def setUp(self):
        self.cluster = Cluster()
        self.addCleanup(self.cluster.close)
        self.traffic = Traffic(self.cluster, "a")
        self.addCleanup(self.traffic.stop)
        self.cluster.settle()

    def other_than(self, victim):
        return next(node for node in self.cluster.nodes if node is not victim)

    def test_the_node_of_a_primary_and_of_a_replica_is_killed(self):
        for role in "pr":
            victim = self.cluster.holder("a", role)
            victim.stop(signal.SIGKILL)
            survivor = self.other_than(victim)
            self.assertEqual(survivor.ok("GET", "/a/_count?q=anchor:true")["count"], Traffic.ANCHORS)
            self.traffic.await_writes(survivor)
            victim.start()
            self.cluster.settle()
        self.traffic.finish()

    def test_a_primary_freezes_and_goes_on(self):
        victim = self.cluster.holder("a", "p")
        victim.process.send_signal(signal.SIGSTOP)
        self.traffic.await_writes(self.other_than(victim))
        victim.process.send_signal(signal.SIGCONT)
        self.traffic.await_writes(victim)
        self.traffic.finish()

    def test_etcd_restarts_and_then_everything(self):
        first = self.cluster.nodes[0]
        self.cluster.etcd.kill()
        self.assertEqual(first.ok("GET", "/a/_count?q=anchor:true")["count"], Traffic.ANCHORS)
        status, reply = first.send("PUT", "/b")
        self.assertEqual(status, 503)
        self.assertIn("etcd", reply["error"]["reason"])
        self.cluster.etcd.start()
        wait_until(lambda: first.send("PUT", "/_template/t", {"index_patterns": "t*"})[0] == 200, "etcd")

        self.cluster.etcd.kill()
        for node in self.cluster.nodes:
            node.stop(signal.SIGKILL)
        for process in (self.cluster.etcd, *self.cluster.nodes):
            process.start()
        self.traffic.await_writes(first)
        self.traffic.finish()

    def test_lost_copies_are_rebuilt_and_a_search_without_a_copy_fails(self):
        victim = self.cluster.holder("a", "p")
        survivor = self.other_than(victim)
        survivor.ok("PUT", "/bare", {"settings": {"number_of_shards": 3, "number_of_replicas": 0}})
        victim.stop(signal.SIGKILL)
        wait_until(lambda: survivor.ok("GET", "/_cluster/health/a")["delayed_unassigned_shards"] > 0, "kept places")
        survivor.ok("PUT", "/a/_settings", {"unassigned.node_left.delayed_timeout": "2s"})
        survivor.ok("GET", "/_cluster/health/a?wait_for_nodes=2&wait_for_status=green&timeout=100s")
        self.assertEqual(survivor.send("GET", "/bare/_search")[0], 503)
        self.assertGreater(survivor.ok("GET", "/bare/_search?allow_partial_search_results")["_shards"]["failed"], 0)
        victim.start()
        self.traffic.finish()
