"""Disks that fill up, fail a sync, or cannot read a page."""

import base64
import json
import os
import random
import shutil
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor

from cluster_harness import NEEDS_ETCD, Cluster, wait_until
from faulty_disk import NEEDS_COMPILER, FaultyDisk
from harness import Server

MB = 1 << 20
# The default, on a disk of 64 MB.
HEADROOM = 64 * MB // 20
WATERMARK = "cluster.routing.allocation.disk.watermark"
BLOCK = "blocked by: [TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark"


def noise(count, seed=0):
    choices = random.Random(seed)
    documents = ({"noise": base64.b64encode(choices.randbytes(150)).decode()} for _ in range(count))
    return [line for document in documents for line in ({"index": {}}, document)]


def count(node, index):
    node.ok("POST", f"/{index}/_refresh")
    return node.ok("GET", f"/{index}/_count")["count"]


def health(node):
    return node.ok("GET", "/_cluster/health")


@NEEDS_COMPILER
class DiskTest(unittest.TestCase):
    def start(self):
        self.disk = FaultyDisk(self)
        with self.disk.mounted():
            self.node = Server("--set", f"path.repo={self.disk.faults}", data=self.disk.data)
        self.addCleanup(self.node.close)
        self.ok = self.node.ok

    def restart(self, how):
        with self.disk.mounted():
            self.node.restart(how)

    def add_repository(self, folder):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": str(folder)}})

    def assert_blocked(self, node, index):
        status, reply = node.send("PUT", f"/{index}/_doc/refused", {})
        self.assertEqual((status, reply["error"]["type"]), (429, "cluster_block_exception"), reply)
        self.assertIn(f"index [{index}] {BLOCK}", reply["error"]["reason"])

    def await_writes(self, node, index):
        wait_until(lambda: node.send("PUT", f"/{index}/_doc/resumed", {})[0] == 201, "writes to resume")

    def write_until_refused(self, node, index, seed=0):
        """Returns the number of documents that were acknowledged."""
        written = 0
        while True:
            items = [item["index"] for item in node.ok("POST", f"/{index}/_bulk", noise(200, seed + written))["items"]]
            refused = [item for item in items if item["status"] != 201]
            written += len(items) - len(refused)
            if refused:
                self.assertEqual({(item["status"], BLOCK in item["error"]["reason"]) for item in refused}, {(429, True)})
                return written


class FullDiskTest(DiskTest):
    def setUp(self):
        self.start()

    def test_indices_are_deleted_and_read_while_another_program_takes_every_byte(self):
        self.add_repository(self.disk.data / "vault")
        for index in "abcdek":
            self.ok("POST", f"/{index}/_bulk", noise(50))
        self.ok("PUT", "/_snapshot/vault/old?wait_for_completion=true", {"indices": "a"})
        self.ok("PUT", "/e/_settings", {"blocks.read_only": True})
        self.ok("POST", "/k/_bulk", noise(50))
        self.disk.set("room", 0)

        self.assert_blocked(self.node, "k")
        self.ok("DELETE", "/a")
        self.ok("POST", "/_aliases", {"actions": [{"remove_index": {"index": "b"}}, {"add": {"index": "k", "alias": "b"}}]})
        for how, index in (signal.SIGKILL, "c"), (signal.SIGTERM, "d"):
            self.restart(how)
            self.assertEqual(count(self.node, "b"), 100)
            self.assert_blocked(self.node, "k")
            self.ok("DELETE", f"/{index}")
        self.ok("PUT", "/e/_settings", {"blocks.read_only": None})
        self.ok("DELETE", "/e")
        self.ok("DELETE", "/_snapshot/vault/old")
        self.ok("PUT", "/_cluster/settings", {"persistent": {f"{WATERMARK}.flood_stage": "1mb"}})
        self.assertEqual(len(list((self.disk.data / "indices").iterdir())), 1)

        self.disk.clear("room")
        self.await_writes(self.node, "k")
        self.restart(signal.SIGKILL)
        self.assertEqual(list(self.ok("GET", "/_all")), ["k"])
        self.assertEqual(count(self.node, "k"), 101)

    def test_a_snapshot_is_taken_from_a_full_disk_and_not_restored_to_one(self):
        self.add_repository(self.disk.faults / "vault")
        self.ok("PUT", "/i", {"settings": {"refresh_interval": -1}})
        self.ok("POST", "/i/_bulk", noise(50))
        self.disk.set("room", 0)
        self.assertEqual(self.ok("PUT", "/_snapshot/vault/s?wait_for_completion=true")["snapshot"]["state"], "SUCCESS")
        self.ok("DELETE", "/i")
        self.disk.set("room", HEADROOM)
        status, reply = self.node.send("POST", "/_snapshot/vault/s/_restore?wait_for_completion=true")
        self.assertEqual((status, "the restore needs" in str(reply)), (429, True), reply)
        self.disk.clear("room")
        self.ok("POST", "/_snapshot/vault/s/_restore?wait_for_completion=true")
        self.assertEqual(count(self.node, "i"), 50)

    def test_fast_writers_stop_at_the_flood_stage_and_it_shows(self):
        self.ok("PUT", "/i", {"settings": {"number_of_shards": 3, "number_of_replicas": 0, "refresh_interval": -1}})
        self.disk.set("room", HEADROOM + 2 * MB)
        with ThreadPoolExecutor(3) as pool:
            written = sum(pool.map(lambda n: self.write_until_refused(self.node, "i", n << 20), range(3)))
        self.assertGreater(written, 500)
        self.assertEqual(count(self.node, "i"), written)
        self.assertNotIn("No space left", self.node.log.read_text())

        self.disk.set("room", HEADROOM)
        self.assertEqual((health(self.node)["status"], health(self.node)["nodes_at_disk_flood_stage"]), ("yellow", ["node-1"]))
        (stats,) = self.ok("GET", "/_nodes/stats/fs")["nodes"].values()
        self.assertTrue(stats["fs"]["data"][0]["flood_stage"]["reached"])
        self.assertIn("troupe_disk_flood_stage 1\n", self.ok("GET", "/_prometheus/metrics"))

        self.disk.clear("room")
        self.assertEqual(self.node.send("PUT", "/i/_doc/resumed", {})[0], 201)
        self.assertEqual(health(self.node)["status"], "green")
        self.assertNotIn("nodes_at_disk_flood_stage", health(self.node))

    def test_the_flood_stage_is_a_share_or_a_size_and_can_be_turned_off(self):
        self.ok("PUT", "/i")
        self.disk.set("room", 32 * MB)
        for low, high, flood in ("10%", "20%", "30%"), ("0.1", "0.2", "0.3"), ("60mb", "50mb", "40mb"):
            self.ok("PUT", "/_cluster/settings", {"transient": {WATERMARK: {"low": low, "high": high, "flood_stage": flood}}})
            self.assert_blocked(self.node, "i")
            self.ok("PUT", "/_cluster/settings", {"transient": {"cluster.routing.allocation.disk.threshold_enabled": False}})
            self.ok("POST", "/i/_doc", {})
            self.ok("PUT", "/_cluster/settings", {"transient": {"*": None}})
            self.ok("POST", "/i/_doc", {})
        for value, text in ("50%", "high disk watermark [90%] more than flood stage disk watermark [50%]"), ("x", "[x]"):
            status, reply = self.node.send("PUT", "/_cluster/settings", {"transient": {f"{WATERMARK}.flood_stage": value}})
            self.assertEqual((status, text in str(reply)), (400, True), reply)

    def test_a_write_that_meets_a_quota_gets_the_same_answer_and_loses_no_other(self):
        self.ok("PUT", "/i", {"settings": {"number_of_replicas": 0}})
        self.ok("POST", "/i/_bulk", noise(50))
        self.disk.set("quota", 0)
        written = 50 + self.write_until_refused(self.node, "i")
        self.assert_blocked(self.node, "i")
        self.assertEqual(health(self.node)["status"], "yellow")
        self.disk.clear("quota")
        self.await_writes(self.node, "i")
        self.restart(signal.SIGKILL)
        self.assertGreater(count(self.node, "i"), written)


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class FullNodeTest(DiskTest):
    def test_a_full_replica_stops_writes_and_its_node_still_deletes(self):
        self.disk = FaultyDisk(self)
        cluster = Cluster(1)
        self.addCleanup(cluster.close)
        sound = cluster.nodes[0]
        for index in "abi":
            sound.ok("POST", f"/{index}/_bulk", noise(20))
        with self.disk.mounted():
            self.node = cluster.add_node(data=self.disk.data)
        cluster.settle()

        self.disk.set("room", HEADROOM + MB)
        written = 20 + self.write_until_refused(sound, "i")
        self.disk.set("room", 0)
        wait_until(lambda: health(sound).get("nodes_at_disk_flood_stage") == ["node-2"], "health to show the flood")
        self.assert_blocked(sound, "i")
        self.node.ok("DELETE", "/a")
        self.restart(signal.SIGKILL)
        self.node.ok("DELETE", "/b")
        self.assertEqual(len(list((self.disk.data / "indices").iterdir())), 1)

        self.disk.clear("room")
        self.await_writes(sound, "i")
        cluster.settle()
        sound.ok("POST", "/i/_refresh")
        for node in cluster.nodes:
            self.assertEqual(node.ok("GET", "/i/_count?preference=_only_local")["count"], written + 1)


class FailedSyncTest(DiskTest):
    def test_what_a_failed_sync_has_lost_is_written_again(self):
        self.start()
        flushed = lambda: self.node.send("POST", "/i/_flush?force=true")[1]["_shards"]["failed"] == 0
        self.ok("PUT", "/i")
        for n, (name, merges) in enumerate([(".segment", False), (".segment", True), ("manifest", False), ("/0", False)]):
            self.ok("POST", "/i/_bulk?refresh", noise(50))
            if merges:
                self.assertTrue(flushed())
                self.ok("POST", "/i/_forcemerge?max_num_segments=1&flush=false")
            self.disk.set("bad_sync", name)
            wait_until(lambda: flushed() and not self.disk.has("bad_sync"), "a flush after the failure")
            self.restart(signal.SIGKILL)
            hits = self.ok("GET", "/i/_search?size=1000&q=noise:*")["hits"]["hits"]
            self.assertEqual(len(hits), 50 * (n + 1))

    def test_a_segment_that_is_cut_short_before_its_commit_is_written_again(self):
        self.start()
        self.ok("POST", "/i/_bulk?refresh", noise(50))
        (segment,) = self.disk.data.glob("indices/*/0/*.segment")
        os.truncate(segment, 100)
        wait_until(lambda: self.node.send("POST", "/i/_flush")[1]["_shards"]["failed"] == 0, "a flush")
        self.restart(signal.SIGKILL)
        self.assertEqual(count(self.node, "i"), 50)


READS = [
    ("/i/_search", {"query": {"match_phrase": {"text": "w1 w2"}}, "highlight": {"fields": {"text": {}}}}),
    ("/i/_search", {"query": {"wildcard": {"tag": "*7"}}, "sort": ["tag", "n"], "size": 50}),
    ("/i/_search", {"query": {"fuzzy": {"text": "w123"}}, "search_type": "dfs_query_then_fetch"}),
    ("/i/_search", {"size": 0, "aggs": {"a": {"terms": {"field": "tag"}, "aggs": {"b": {"top_hits": {"size": 1}}}}}}),
    ("/i/_search", {"size": 0, "aggs": {"a": {"cardinality": {"field": "tag"}}, "b": {"stats": {"field": "n"}}}}),
    ("/i/_search", {"query": {"script": {"script": "doc['n'].value % 9 == 0"}}, "collapse": {"field": "tag"}}),
    ("/i/_search", {"query": {"nested": {"path": "parts", "query": {"range": {"parts.n": {"gt": 5}}}, "inner_hits": {}}}}),
    ("/i/_search", {"size": 0, "suggest": {"s": {"text": "w12x", "term": {"field": "text", "min_word_length": 2}}}}),
    ("/i/_search", {"size": 600, "_source": ["n"]}),
    ("/i/_explain/7", {"query": {"match": {"text": "w1 w2 w3"}}}),
    ("/i/_validate/query?rewrite=true", {"query": {"prefix": {"text": "w1"}}}),
    ("/i/_mget", {"ids": [str(n) for n in range(0, 600, 20)]}),
]


class UnreadablePageTest(DiskTest):
    def setUp(self):
        self.start()
        choices = random.Random(1)
        fields = {"tag": {"type": "keyword"}, "parts": {"type": "nested"}}
        self.ok("PUT", "/i", {"mappings": {"properties": fields}, "settings": {"refresh_interval": -1}})
        words = lambda: " ".join(f"w{int(choices.paretovariate(0.4))}" for _ in range(30))
        document = lambda n: {"n": n, "tag": f"t{choices.getrandbits(40)}", "text": words(), "parts": [{"n": n % 10}]}
        self.ok("POST", "/i/_bulk?refresh", [line for n in range(600) for line in ({"index": {"_id": n}}, document(n))])
        self.ok("PUT", "/other/_doc/1?refresh", {})
        self.ok("POST", "/_flush")
        self.uuid = self.ok("GET", "/i/_settings")["i"]["settings"]["index"]["uuid"]
        (self.segment,) = (self.disk.data / "indices" / self.uuid).glob("0/*.segment")
        self.log_seen = 0
        self.right = [self.answer(*read) for read in READS]

    def answer(self, path, body):
        body = dict(body)
        path += "?request_cache=false&search_type=" + body.pop("search_type", "query_then_fetch") if "_search" in path else ""
        status, reply = self.node.send("POST", path, body)
        return status, json.dumps(reply | {"took": 0})

    def reopen(self):
        self.ok("POST", "/i/_close")
        self.ok("POST", "/i/_open")
        self.log_seen = len(self.node.log.read_text())

    def fails(self, number):
        """Whether the read names the file. If not, its answer is right."""
        answer = self.answer(*READS[number])
        if answer != self.right[number]:
            self.assertIn(str(self.segment), answer[1])
        return answer != self.right[number]

    def await_new_mapping(self):
        """A copy that has failed verifies its files once, and a spoilt page is only in the old mapping."""
        wait_until(lambda: self.node.send("GET", "/i/_search")[0] == 200, "the shard to open again")

    def mend_failed_shard(self, whole):
        wait_until(lambda: "could not open" in self.node.log.read_text()[self.log_seen :], "the shard to fail")
        self.assertEqual((health(self.node)["status"], count(self.node, "other")), ("red", 1))
        self.segment.write_bytes(whole)
        self.reopen()

    def spoil_page(self, share):
        self.disk.clear("spoilt")
        self.disk.set("bad_page", f"{share} {self.uuid}")
        wait_until(lambda: health(self.node) and self.disk.has("spoilt"), "the page to be spoilt")

    def test_any_page_fails_the_reads_that_need_it(self):
        choices = random.Random(2)
        failures = 0
        for step in range(24):
            order = choices.sample(range(len(READS)), len(READS))
            # A section that has passed its checksum is left to the decoders.
            self.assertFalse(any(map(self.fails, order[:6])))
            self.spoil_page((step + choices.random()) / 24)
            failures += any(map(self.fails, order))
            self.await_new_mapping()
            self.reopen()
        self.assertGreater(failures, 12)

    def test_a_file_that_is_cut_short_anywhere_fails_every_read(self):
        whole, choices = self.segment.read_bytes(), random.Random(3)
        for number in range(len(READS)):
            self.assertFalse(self.fails(number))
            os.truncate(self.segment, choices.choice([0, choices.randrange(len(whole)), len(whole) - choices.randrange(8, 99)]))
            self.assertTrue(self.fails(number))
            self.mend_failed_shard(whole)

    def test_no_write_merge_or_snapshot_is_made_of_it(self):
        self.add_repository(self.disk.faults / "vault")
        # The next force merge rewrites the segment, which no merge would by itself.
        self.ok("DELETE", "/i/_doc/0?refresh")
        self.ok("POST", "/i/_flush")
        whole, merge = self.segment.read_bytes(), "/i/_forcemerge?max_num_segments=1"
        for path, body in ("/i/_doc/7", {}), ("/_snapshot/vault/s?wait_for_completion=true", {"indices": "i"}), (merge, None):
            os.truncate(self.segment, len(whole) // 2)
            self.assertIn(str(self.segment), str(self.node.send("POST", path, body)))
            self.mend_failed_shard(whole)
        for share in 0.1, 0.6, 0.8:
            self.spoil_page(share)
            self.assertIn(str(self.segment), str(self.node.send("POST", merge)))
            self.await_new_mapping()
        self.assertEqual(self.ok("POST", merge)["_shards"]["failed"], 0)
        self.assertEqual(count(self.node, "i"), 599)
