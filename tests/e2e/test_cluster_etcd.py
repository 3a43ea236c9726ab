"""What a cluster asks of an etcd with default flags, and how it bears a frozen member of it or a disk that hangs."""

import contextlib
import os
import re
import select
import shutil
import signal
import socket
import threading
import time
import unittest
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from cluster_harness import NEEDS_ETCD, Cluster, ClusterTest, Etcd, wait_until
from faulty_disk import NEEDS_COMPILER, FaultyDisk
from harness import Server


def metric(etcd, name):
    with urllib.request.urlopen(f"{etcd.url}/metrics", timeout=60) as reply:
        return float(re.search(rf"^{name} (\S+)$", reply.read().decode(), re.MULTILINE)[1])


class Relay:
    """A way to etcd that ends the connection of a request which holds `fatal`: before etcd has it, or once it answers."""

    def __init__(self, etcd, *, delivers):
        self.target, self.delivers = ("127.0.0.1", int(etcd.url.rpartition(":")[2])), delivers
        self.fatal, self.cuts = None, 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.carry, args=(self.listener.accept()[0],), daemon=True).start()

    def carry(self, node):
        with contextlib.suppress(OSError), node, socket.create_connection(self.target) as etcd:
            doomed = False
            while data := (source := select.select([node, etcd], [], [])[0][0]).recv(1 << 20):
                doomed |= source is node and self.fatal is not None and self.fatal in data
                if doomed and (source is etcd or not self.delivers):
                    self.cuts += 1
                    return
                (etcd if source is node else node).sendall(data)


class BrokenConnections(ClusterTest):
    node_count = 1

    def node_behind(self, relay, *more_urls):
        self.addCleanup(relay.close)
        node = Server("--etcd", ",".join((relay.url, *more_urls)))
        self.addCleanup(node.close)
        return node

    def test_a_change_whose_reply_is_lost_is_made_once_and_acknowledged(self):
        relay = Relay(self.cluster.etcd, delivers=True)
        node = self.node_behind(relay, self.cluster.etcd.url)
        relay.fatal = b"request_put"
        self.assertTrue(node.ok("PUT", "/once")["acknowledged"])
        self.assertGreater(relay.cuts, 0)
        node.ok("DELETE", "/once")

    def test_a_node_waits_for_an_etcd_that_fails_in_the_midst_of_its_start(self):
        relay = Relay(self.cluster.etcd, delivers=False)
        relay.fatal = b"/v3/lease/grant"
        threading.Timer(5, setattr, (relay, "fatal", None)).start()
        node = self.node_behind(relay)
        self.assertEqual(node.ok("GET", "/_cluster/health")["number_of_nodes"], 2)

    def test_a_large_change_that_its_author_does_not_finish_holds_and_is_finished_by_another(self):
        relay, other = Relay(self.cluster.etcd, delivers=False), self.nodes[0]
        other.ok("PUT", "/i", {"settings": {"number_of_replicas": 0}})
        author = self.node_behind(relay)
        # Only the transactions that fold a journal in compare so.
        relay.fatal = b"GREATER"
        author.ok("POST", "/_aliases", {"actions": [{"add": {"index": "i", "alias": f"a{n}"}} for n in range(300)]})
        self.assertGreater(relay.cuts, 0)
        self.assertEqual(len(other.ok("GET", "/i/_alias")["i"]["aliases"]), 300)
        relay.fatal = None
        other.ok("DELETE", "/i/_alias/a0")
        self.assertEqual([key for key in self.cluster.etcd.held_keys() if "/staged/" in key], [])
        other.restart()
        self.assertEqual(len(other.ok("GET", "/i/_alias")["i"]["aliases"]), 299)
        other.ok("DELETE", "/i")


class DefaultFlags(ClusterTest):
    node_count = 2

    def test_a_change_of_any_size_is_made_whole(self):
        first, second = self.nodes
        first.ok("PUT", "/wide")
        actions = [{"add": {"index": "wide", "alias": f"tenant-{n}"}} for n in range(5000)]
        first.ok("POST", "/_aliases", {"actions": actions})
        self.assertEqual(len(second.ok("GET", "/wide/_alias")["wide"]["aliases"]), 5000)

        for note in os.urandom(1_000_000).hex(), "short":
            second.ok("PUT", "/wide/_mapping", {"_meta": {"note": note}})
            first.restart()
            self.assertTrue(first.ok("GET", "/wide/_mapping")["wide"]["mappings"]["_meta"]["note"] == note)
        first.ok("DELETE", "/wide")
        self.assertEqual(second.send("GET", "/_alias/tenant-7")[0], 404)
        self.assertEqual([key for key in self.cluster.etcd.held_keys() if re.search("/wide/|/staged/", key)], [])

    def test_more_shards_fail_over_than_a_transaction_has_operations(self):
        first, second = self.nodes
        first.ok("PUT", "/many", {"settings": {"number_of_shards": 140}})
        self.cluster.settle()
        second.stop()
        first.ok("GET", "/_cluster/health?wait_for_nodes=1&wait_for_status=yellow&timeout=100s")
        wait_until(lambda: first.ok("GET", "/_cluster/health")["active_primary_shards"] == 140, "the failover")
        first.ok("DELETE", "/many")
        second.start()

    def test_history_is_compacted(self):
        start = self.cluster.etcd.call("kv/range", key="x")["header"]["revision"]
        for _ in range(30):
            mappings = {"_meta": {"note": os.urandom(100_000).hex()}}
            self.nodes[0].ok("PUT", "/_template/t", {"index_patterns": "t", "mappings": mappings})
        self.assertIn("compacted", self.cluster.etcd.call("kv/range", key="x", revision=start)["error"])

    def test_changes_that_wait_for_etcd_are_pending_tasks(self):
        first, second = self.nodes

        def executing():
            return [task["executing"] for task in second.ok("GET", "/_cluster/pending_tasks")["tasks"]]

        with ThreadPoolExecutor(2) as threads, contextlib.ExitStack() as thaw:
            self.cluster.etcd.process.send_signal(signal.SIGSTOP)
            thaw.callback(self.cluster.etcd.process.send_signal, signal.SIGCONT)
            changes = [threads.submit(first.ok, "PUT", f"/_template/{name}", {"index_patterns": name}) for name in "ab"]
            wait_until(lambda: executing().count(False) > 0 and any(executing()), "one change to wait for another")
            self.assertGreaterEqual(first.ok("GET", "/_cluster/health")["number_of_pending_tasks"], 2)
            self.assertIn("[node-1]", first.ok("GET", "/_cat/pending_tasks"))
        self.assertTrue(all(change.result()["acknowledged"] for change in changes))
        wait_until(lambda: executing() == [], "the queue to empty")

    def test_nodes_at_rest_read_nothing(self):
        def is_quiet():
            before = metric(self.cluster.etcd, "etcd_debugging_mvcc_range_total")
            time.sleep(1.5)
            # Reading the metrics is one.
            return metric(self.cluster.etcd, "etcd_debugging_mvcc_range_total") <= before + 1

        wait_until(is_quiet, "the nodes to leave etcd alone", 30)


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class Stalls(unittest.TestCase):
    def test_a_frozen_follower_at_the_first_url_costs_no_lease_and_no_request(self):
        members = Etcd.several(3)
        for member in members:
            self.addCleanup(member.close)
        wait_until(lambda: sum(member.leads() for member in members) == 1, "etcd to elect a leader")
        members.sort(key=Etcd.leads)
        nodes = []
        for _ in range(2):
            nodes.append(Server("--etcd", ",".join(member.url for member in members)))
            self.addCleanup(nodes[-1].close)

        members[0].process.send_signal(signal.SIGSTOP)
        end, number = time.monotonic() + 4.5, 0
        while time.monotonic() < end:
            number += 1
            nodes[number % 2].ok("PUT", "/_template/t", {"index_patterns": "t", "order": number})
            self.assertEqual(nodes[1 - number % 2].ok("GET", "/_template/t")["t"]["order"], number)
            time.sleep(0.2)
        for node in nodes:
            self.assertNotIn("has left the cluster", node.log.read_text())
        nodes[1].restart()

    @NEEDS_COMPILER
    def test_a_node_whose_disk_hangs_leaves_and_returns(self):
        disk = FaultyDisk(self)
        cluster = Cluster(1)
        self.addCleanup(cluster.close)
        sound = cluster.nodes[0]
        sound.ok("PUT", "/i")
        with disk.mounted():
            cluster.add_node(data=disk.data)
        cluster.settle()

        disk.set("hang")
        self.addCleanup(disk.clear, "hang")
        sound.ok("PUT", "/i/_doc/1", {"n": 1})
        sound.ok("GET", "/_cluster/health?wait_for_nodes=1&timeout=100s")
        wait_until(lambda: cluster.nodes[1].send("GET", "/_ready") == (503, {"ready": False}), "the probe to fail")
        disk.clear("hang")
        sound.ok("GET", "/_cluster/health?wait_for_nodes=2&wait_for_status=green&timeout=100s")
        cluster.settle()
        cluster.nodes[1].ok("GET", "/_ready")
        self.assertTrue(cluster.nodes[1].ok("GET", "/i/_doc/1?preference=_only_local")["found"])
