"""An etcd that is lost or restored from a backup costs no data, and a node's folder can leave its cluster."""

import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from cluster_harness import NEEDS_ETCD, Cluster, wait_until
from harness import BINARY, ROOT, Server


def documents(count, first=0):
    return [line for n in range(first, first + count) for line in ({"index": {"_id": str(n)}}, {"n": n})]


class NamedFolders(Cluster):
    """Its nodes' data is in `node-1`, `node-2` and so on, of `folder`."""

    def __init__(self, folder, size):
        self.folder = folder
        super().__init__(size)

    def start_node(self, *args):
        return super().start_node(*args, data=self.folder / f"node-{len(self.nodes) + 1}")


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class FolderTest(unittest.TestCase):
    def start(self, size):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="troupe-test-")))
        self.cluster = NamedFolders(self.folder, size)
        self.addCleanup(self.cluster.close)
        self.etcd = self.cluster.etcd
        return self.cluster.nodes

    def troupe(self, *args, status=0):
        done = subprocess.run([BINARY, *args], capture_output=True, text=True, cwd=self.folder, timeout=120, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def rebuild(self, *args, status=0):
        return self.troupe("cluster", "rebuild", "--etcd", self.etcd.url, *args, status=status)

    def back_up_etcd(self):
        self.etcd.process.send_signal(signal.SIGSTOP)
        shutil.copytree(self.etcd.folder / "data", self.folder / "backup", ignore=shutil.ignore_patterns("*.tmp"))
        self.etcd.process.send_signal(signal.SIGCONT)

    def replace_etcd(self, *, from_backup):
        self.etcd.kill()
        shutil.rmtree(self.etcd.folder / "data")
        if from_backup:
            shutil.move(self.folder / "backup", self.etcd.folder / "data")
        self.etcd.start()
        self.etcd.await_ready()

    def stop_all(self, how=signal.SIGTERM):
        for node in self.cluster.nodes:
            node.stop(how)

    def start_all(self):
        for node in self.cluster.nodes:
            node.start()
        self.cluster.settle()

    def assert_refuses_to_start(self, node):
        self.assertRaisesRegex(RuntimeError, "troupe cluster rebuild", node.start)

    def count(self, index, via=None):
        node = via or self.cluster.nodes[0]
        node.ok("POST", f"/{index}/_refresh")
        return node.ok("GET", f"/{index}/_count")["count"]


class LostEtcd(FolderTest):
    def steps_of_the_manual(self):
        section = (ROOT / "docs/metadata.md").read_text().split("## A lost etcd")[1].split("\n## ")[0]
        lines = re.findall(r"^ +troupe (.*)", section.replace("http://127.0.0.1:2379", self.etcd.url), re.MULTILINE)
        return [shlex.split(line) for line in lines]

    def test_the_steps_of_the_manual_bring_everything_back(self):
        first, _, third = self.start(3)
        first.ok("PUT", "/i", {"settings": {"number_of_shards": 3}, "aliases": {"all": {}}})
        first.ok("PUT", "/_template/t", {"index_patterns": "t*"})
        first.ok("PUT", "/deleted")
        self.cluster.settle()
        first.ok("POST", "/i/_bulk", documents(50))
        third.stop()
        first.ok("POST", "/i/_bulk", documents(50, 50))
        first.ok("DELETE", "/deleted")
        before = {path: first.ok("GET", path) for path in ("/i", "/_template/t")}
        term = first.ok("GET", "/i/_doc/99")["_primary_term"]
        self.stop_all(signal.SIGKILL)
        self.replace_etcd(from_backup=False)
        self.assert_refuses_to_start(first)

        summarize, show, rebuild = self.steps_of_the_manual()
        self.troupe(*summarize)
        self.assertRegex(self.troupe(*show, status=1), r"(?s)etcd is empty.*\ni +3 .*add --yes")
        self.assertEqual(self.etcd.held_keys(), [])
        self.troupe(*rebuild)
        self.assertIn("etcd is current", self.troupe(*rebuild, status=1))

        self.start_all()
        self.assertEqual({path: third.ok("GET", path) for path in before}, before)
        self.assertEqual(third.send("GET", "/deleted")[0], 404)
        self.assertEqual(self.count("all"), 100)
        self.assertEqual(self.cluster.documents("i", "_primary"), self.cluster.documents("i", "_replica"))
        self.assertGreater(first.ok("PUT", "/i/_doc/99", {})["_primary_term"], term)

    def test_a_backup_from_before_shards_moved_deletes_none_even_under_running_nodes(self):
        (first,) = self.start(1)
        first.ok("PUT", "/i", {"settings": {"number_of_shards": 4, "number_of_replicas": 0}})
        first.ok("POST", "/i/_bulk", documents(40))
        self.back_up_etcd()
        second = self.cluster.add_node()
        wait_until(lambda: second.name in str(self.cluster.copies("i")), "a shard to move")
        self.cluster.settle()
        self.replace_etcd(from_backup=True)

        for node in first, second:
            wait_until(lambda node=node: "cluster rebuild" in str(node.send("PUT", "/new")), "the node to notice")
            self.assertEqual(self.count("i", node), 40)
        wait_until(lambda: not any("/nodes/" in key for key in self.etcd.held_keys()), "no node to be listed")
        self.stop_all()
        self.assert_refuses_to_start(second)

        refusal = self.rebuild("node-1", "--yes", status=1)
        self.assertRegex(refusal, "(?s)its folder was not given.*will wait for a node.*--accept-data-loss")
        self.rebuild("node-1", "--yes", "--accept-data-loss")
        first.start()
        self.assertEqual(first.ok("GET", "/_cluster/health")["status"], "red")
        second.start()
        self.cluster.settle()
        self.assertEqual(self.count("i"), 40)

    def test_a_backup_rolls_back_no_write_though_a_new_node_pushes_it_on(self):
        old, new = self.start(2)
        old.ok("PUT", "/i/_doc/first?wait_for_active_shards=all", {})
        self.cluster.settle()
        self.back_up_etcd()
        old.stop()
        self.assertFalse(new.ok("POST", "/i/_bulk", documents(100))["errors"])
        reached = new.ok("GET", "/_cluster/state/version")["version"]
        new.stop()
        self.replace_etcd(from_backup=True)

        stranger = self.cluster.add_node()
        for order in range(reached + 2):
            stranger.ok("PUT", "/_template/t", {"index_patterns": "t", "order": order})
        self.assert_refuses_to_start(old)
        self.assert_refuses_to_start(new)
        self.assertIn("[node-3] is live", self.rebuild("node-1", "node-2", "--yes", status=1))
        stranger.stop()
        self.assertIn("has followed another history", self.rebuild("node-1", "node-2", "node-3", "--yes"))
        self.start_all()
        self.assertEqual(self.count("i"), 101)

    def test_a_node_that_cannot_know_of_a_backup_stops_serving_once_another_does(self):
        old, new = self.start(2)
        old.ok("PUT", "/i/_doc/first?wait_for_active_shards=all", {})
        self.cluster.settle()
        old.stop(signal.SIGKILL)
        self.back_up_etcd()
        self.assertFalse(new.ok("POST", "/i/_bulk", documents(100))["errors"])
        new.stop()
        self.replace_etcd(from_backup=True)

        old.start()
        wait_until(lambda: old.send("GET", "/i/_count")[1].get("count") == 1, "the stale copy to serve")
        self.assert_refuses_to_start(new)
        wait_until(lambda: old.ok("GET", "/_cluster/health")["status"] == "red", "it to be withdrawn")
        self.assertEqual(old.send("GET", "/i/_count")[0], 503)
        self.assertEqual(old.send("PUT", "/i/_doc/lost?timeout=1s", {})[0], 503)
        self.assertIn("cluster rebuild", str(old.send("PUT", "/other")))
        old.stop()
        self.assert_refuses_to_start(old)
        self.assertIn("--accept-data-loss", self.rebuild("node-1", "--yes", status=1))
        self.rebuild("node-1", "node-2", "--yes")
        self.start_all()
        self.assertEqual(self.count("i"), 101)

    def test_an_index_deleted_while_a_node_was_away_leaves_its_disk_without_a_tombstone(self):
        first, away = self.start(2)
        for index in "kept", "old":
            first.ok("PUT", f"/{index}")
        self.cluster.settle()
        away.stop()
        first.ok("DELETE", "/old")
        first.stop()
        # As after 500 later deletions.
        (tombstone,) = (key for key in self.etcd.held_keys() if "/deleted/" in key)
        self.etcd.call("kv/deleterange", key=tombstone)
        self.assertEqual(len(list(away.data.glob("indices/*"))), 2)
        self.start_all()
        self.assertEqual(len(list(away.data.glob("indices/*"))), 1)


class Detaching(FolderTest):
    def test_a_folder_becomes_a_single_node_that_hides_no_missing_shard(self):
        first, second = self.start(2)
        first.ok("PUT", "/whole")
        first.ok("PUT", "/spread", {"settings": {"number_of_shards": 2, "number_of_replicas": 0}})
        self.cluster.settle()
        for index in "whole", "spread":
            first.ok("POST", f"/{index}/_bulk", documents(20))
        self.assertIn("in use", self.troupe("cluster", "detach", "node-1", "--yes", status=1))
        second.restart()
        self.cluster.settle()
        term = first.ok("PUT", "/whole/_doc/0", {})["_primary_term"]
        first.stop()
        self.assertRegex(self.troupe("check", "node-1"), r"(?s)ok +cluster_metadata: 2 indices.*whole\[0\]: 20 documents")

        shown = self.troupe("cluster", "detach", "node-1", "--yes", status=1)
        self.assertRegex(shown, r"(?s)spread +\d +- +\d *\nwhole +0 +- +-.*--accept-data-loss")
        self.troupe("cluster", "detach", "node-1", "--yes", "--accept-data-loss")
        self.assertRaisesRegex(RuntimeError, "belongs to the cluster", first.start)
        self.cluster.nodes.remove(first)
        shutil.rmtree(first.folder)

        single = Server(data=first.data)
        self.addCleanup(single.close)
        for _ in range(2):
            self.assertEqual(self.count("whole", single), 20)
            self.assertGreater(single.ok("PUT", "/whole/_doc/0", {"new": True})["_primary_term"], term)
            self.assertIn("is missing", str(single.send("GET", "/spread/_search")))
            single.restart()
        single.ok("DELETE", "/spread")
        single.stop()
        self.assertIn("The folder is intact", self.troupe("check", "node-1"))
        self.assertIn("not the folder of a node of a cluster", self.troupe("cluster", "detach", "node-1", status=1))
        single.start()
