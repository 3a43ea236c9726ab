"""The rules by which copies are promoted, replaced, moved and deleted, on real nodes. The simulation tries them harder."""

import glob
import shutil
import signal
import threading
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cluster_harness import NEEDS_ETCD, Cluster, wait_until
from harness import Server, ServerTest


def load(node, index, numbers):
    lines = [line for n in numbers for line in ({"index": {"_id": str(n)}}, {"n": n, "text": f"word{n}"})]
    assert not node.ok("POST", f"/{index}/_bulk?refresh", lines)["errors"]


def count(node, index):
    node.send("POST", f"/{index}/_refresh")
    return node.send("GET", f"/{index}/_count")[1].get("count")


def files(node, pattern):
    return [Path(path) for path in glob.glob(f"{node.data}/indices/*/*/{pattern}")]


def largest_segment(node):
    return max(files(node, "*.segment"), key=lambda path: path.stat().st_size)


def flip_middle(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        byte = file.read(1)[0]
        file.seek(-1, 1)
        file.write(bytes([byte ^ 0xFF]))


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class Copies(unittest.TestCase):
    def start(self, size, documents=100, **settings):
        self.cluster = Cluster(size)
        self.addCleanup(self.cluster.close)
        self.cluster.nodes[0].ok("PUT", "/i", {"settings": settings})
        self.cluster.settle()
        load(self.cluster.nodes[0], "i", range(documents))
        return self.cluster.nodes

    def start_with_one_segment(self):
        node, _ = self.start(2, documents=3000)
        node.ok("POST", "/i/_forcemerge?max_num_segments=1")
        node.ok("POST", "/i/_flush")

    def test_the_last_of_three_nodes_serves_after_two_have_died_in_turn(self):
        *dying, survivor = self.start(3, number_of_shards=12, number_of_replicas=2)
        for node in dying:
            node.stop(signal.SIGKILL)
        load(survivor, "i", range(100, 200))
        self.assertEqual(count(survivor, "i"), 200)

    def test_a_damaged_copy_that_starts_first_gives_way_and_is_rebuilt(self):
        first, *others = self.start(3, number_of_replicas=2)
        for node in [*others, first]:
            node.stop()
        flip_middle(files(first, "manifest")[0])
        first.start()
        wait_until(lambda: first.ok("GET", "/_cluster/health")["status"] == "red", "the failure")
        for node in others:
            node.start()
        self.cluster.settle()
        self.assertEqual(len(self.cluster.documents("i", "_only_local")), 100)

    def test_a_copy_that_has_lost_its_log_rolls_back_no_other(self):
        first, *others = self.start(3, number_of_replicas=2)
        first.ok("POST", "/i/_flush")
        load(first, "i", range(100, 150))
        for node in self.cluster.nodes:
            node.stop(signal.SIGKILL)
        for log in files(first, "*.log"):
            log.unlink()
        first.start()
        wait_until(lambda: count(first, "i") == 100, "it to lead")
        for node in others:
            node.start()
        self.cluster.settle()
        self.assertEqual(len(self.cluster.documents("i", "_only_local")), 150)

    def test_a_primary_that_cannot_write_hands_over_and_is_rebuilt(self):
        self.start(2)
        primary, replica = self.cluster.holder("i", "p"), self.cluster.holder("i", "r")
        shutil.rmtree(files(primary, "manifest")[0].parents[1])
        wait_until(lambda: replica.send("PUT", "/i/_doc/100?refresh", {})[0] < 300, "a write")
        self.assertIs(self.cluster.holder("i", "p"), replica)
        wait_until(lambda: files(primary, "manifest"), "new files")
        self.cluster.settle()
        self.assertEqual(len(self.cluster.documents("i", "_replica")), 101)

    def test_a_copy_of_a_live_nodes_folder_does_not_start(self):
        (node,) = self.start(1, number_of_replicas=0)
        node.stop()
        shutil.copytree(node.data, node.folder / "twin")
        node.start()
        with self.assertRaisesRegex(RuntimeError, "one data folder is a copy of the other"):
            Server("--etcd", self.cluster.etcd.url, data=node.folder / "twin")
        self.assertEqual(count(node, "i"), 100)

    def test_a_node_stops_though_another_has_a_scroll_on_it_and_without_etcd_health_shows_that(self):
        first, second = self.start(2, number_of_shards=4, number_of_replicas=0)
        first.ok("POST", "/i/_search?scroll=1h", {})
        self.cluster.etcd.kill()
        self.assertEqual(second.stop(), 0)

        def health():
            reply = first.ok("GET", "/_cluster/health")
            return reply["status"], reply["discovered_cluster_manager"]

        wait_until(lambda: health() == ("red", False), "health to show it")

    def test_damaged_files_do_not_replace_a_stale_copy(self):
        self.start_with_one_segment()
        primary, replica = self.cluster.holder("i", "p"), self.cluster.holder("i", "r")
        replica.stop()
        load(primary, "i", [3000])
        primary.stop()
        flip_middle(largest_segment(primary))
        kept = {path: path.read_bytes() for path in files(replica, "*.segment")}
        primary.start()
        replica.start()
        wait_until(lambda: "checksum failed" in primary.log.read_text(), "the primary to find its damage")
        wait_until(lambda: replica.ok("GET", "/_cluster/health")["status"] == "red", "its failure")
        self.assertEqual({path: path.read_bytes() for path in files(replica, "*.segment")}, kept)

    def test_a_copy_in_which_a_read_finds_damage_is_rebuilt(self):
        self.start_with_one_segment()
        replica = self.cluster.holder("i", "r")
        replica.stop()
        flip_middle(largest_segment(replica))
        replica.start()
        self.cluster.settle()
        everything = {"size": 3000, "query": {"wildcard": {"text": "word*"}}, "sort": "n", "version": True}
        reply = replica.ok("POST", "/i/_search?preference=_local", everything)
        self.assertEqual(len(reply["hits"]["hits"]), 3000)
        wait_until(lambda: "files of [i][0]" in self.cluster.holder("i", "p").log.read_text(), "new files")
        self.cluster.settle()
        self.assertEqual(self.cluster.documents("i", "_replica"), self.cluster.documents("i", "_primary"))

    def test_an_index_starts_elsewhere_if_its_node_had_just_died(self):
        first, second = self.start(2, number_of_replicas=0)
        second.stop(signal.SIGKILL)
        first.ok("PUT", "/new", {"settings": {"number_of_shards": 4, "number_of_replicas": 0}})
        load(first, "new", range(50))
        self.assertEqual(count(first, "new"), 50)

    def test_a_closed_index_gets_its_replica(self):
        (first,) = self.start(1, number_of_replicas=0)
        first.ok("POST", "/i/_close")
        first.ok("PUT", "/i/_settings", {"number_of_replicas": 1})
        second = self.cluster.add_node()
        wait_until(lambda: [copy["state"] for copy in self.cluster.copies("i")] == ["STARTED"] * 2, "the replica")
        first.stop(signal.SIGKILL)
        second.ok("POST", "/i/_open")
        wait_until(lambda: count(second, "i") == 100, "the documents")

    def test_moves_fail_no_update_and_leave_no_files(self):
        (first,) = self.start(1, documents=32, number_of_shards=12, number_of_replicas=0)
        statuses, done = Counter(), threading.Event()

        def count_up(numbers):
            rounds, seen = 0, Counter()
            while not done.is_set():
                seen.update(first.send("POST", f"/i/_update/{n}", {"script": "ctx._source.n++"})[0] for n in numbers)
                rounds += 1
            return seen, {str(n): n + rounds for n in numbers}

        with ThreadPoolExecutor(4) as pool:
            counters = [pool.submit(count_up, range(start, 32, 4)) for start in range(4)]
            try:
                for _ in range(2):
                    self.cluster.add_node()
                wait_until(lambda: [len(files(node, "manifest")) for node in self.cluster.nodes] == [4] * 3, "the moves")
            finally:
                done.set()
        expected = {}
        for seen, values in (counter.result() for counter in counters):
            statuses += seen
            expected |= values
        self.assertEqual(set(statuses), {200})
        self.cluster.settle()
        first.ok("POST", "/i/_refresh")
        found = self.cluster.documents("i", "_primary")
        self.assertEqual({key: source["n"] for key, (_, _, source) in found.items()}, expected)


class WriteBlock(ServerTest):
    def test_it_returns_once_the_writes_under_way_have_ended(self):
        load(self.server, "i", [0])
        lines = [{"index": {}}, {"n": 1, "text": "some words"}] * 40_000
        with ThreadPoolExecutor(1) as pool:
            bulk = pool.submit(self.server.ok, "POST", "/i/_bulk?filter_path=errors", lines)
            wait_until(lambda: count(self.server, "i") > 1, "the first batch")
            self.assertTrue(self.server.ok("PUT", "/i/_block/write")["shards_acknowledged"])
            self.assertEqual(count(self.server, "i"), 40_001)
        self.assertEqual(bulk.result(), {"errors": False})
