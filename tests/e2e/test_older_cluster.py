"""A cluster that the first release left behind, killed, opens whole. format/make_cluster.py says what it holds."""

import json
import shutil
import tarfile
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from cluster_harness import NEEDS_ETCD, Cluster, Etcd, wait_until


class StoredCluster(Cluster):
    """Runs on the folders `etcd`, `node-1` and so on, of `folder`."""

    def __init__(self, folder):
        self.folder = folder
        super().__init__(3, Etcd(**{"data-dir": folder / "etcd"}), ("--set", f"path.repo={folder}"))

    def start_node(self, *args):
        return super().start_node(*args, data=self.folder / f"node-{len(self.nodes) + 1}")


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class OlderCluster(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="troupe-test-")))
        with tarfile.open(Path(__file__).parent / "format/cluster/1.tar.gz") as files:
            files.extractall(self.folder)
        self.answers = json.loads((self.folder / "answers.json").read_text())
        self.assertTrue(self.files_of_deleted_index())
        self.cluster = StoredCluster(self.folder)
        self.addCleanup(self.cluster.close)
        self.ok = self.cluster.nodes[0].ok
        self.cluster.settle()

    def files_of_deleted_index(self):
        return list(self.folder.glob(f"node-*/indices/{self.answers['gone']}"))

    def copies_of(self, index):
        """For each shard, the documents of each of its copies."""
        self.cluster.settle()
        self.ok("POST", f"/{index}/_refresh")
        shards = {}
        for copy in self.cluster.copies(index):
            held = self.cluster.documents(index, f"_shards:{copy['shard']}%7C_only_nodes:{copy['node']}")
            shards.setdefault(int(copy["shard"]), []).append({key: list(doc) for key, doc in held.items()})
        return [shards[number] for number in sorted(shards)]

    def check_metadata(self):
        for node in self.cluster.nodes:
            self.assertEqual(node.ok("GET", "/")["cluster_uuid"], self.answers["cluster_uuid"])
            for path, answer in self.answers["metadata"].items():
                self.assertEqual(node.ok("GET", path), answer, path)
            self.assertEqual(node.send("GET", "/gone")[0], 404)
            self.assertIn("index_closed_exception", str(node.send("GET", "/shut/_search")))
        wait_until(lambda: not self.files_of_deleted_index(), "the files of the deleted index to go")

    def check_etcd_is_converted(self):
        """The first release refuses a key that it does not know, such as `format`."""
        families = {key.split("/")[3] for key in self.cluster.etcd.held_keys() if "/meta/" in key}
        self.assertEqual(families & {"format", "index", "indices", "placement"}, {"format", "indices"})

    def check_documents(self):
        self.ok("POST", "/shut/_open")
        for index, copies in ("alone", 1), ("sales", 2), ("everywhere", 3), ("shut", 2):
            stored = self.answers["documents"][index]
            self.assertEqual(self.copies_of(index), [[shard] * copies for shard in stored], index)
            korean = sum("주전자" in source["name"] for shard in stored for _, _, source in shard.values())
            found = self.ok("POST", f"/{index}/_count", {"query": {"match": {"name": "주전자"}}})
            self.assertEqual(found["count"], korean)

    def check_writes_continue_each_history(self):
        for index in "alone", "everywhere", "shut":
            lines = [line for n in range(100, 120) for line in ({"create": {"_id": str(n)}}, {"price": n, "new": True})]
            self.assertFalse(self.ok("POST", f"/{index}/_bulk", lines)["errors"])
            for before, (after, *others) in zip(self.answers["documents"][index], self.copies_of(index), strict=True):
                self.assertEqual(others, [after] * len(others))
                self.assertEqual({key: after[key] for key in before}, before)
                for position in 0, 1:  # The sequence number, and the term.
                    added = [doc[position] for key, doc in after.items() if key not in before]
                    self.assertGreater(min(added), max(doc[position] for doc in before.values()))

    def check_definitions_work(self):
        update = {"script": {"id": "raise", "params": {"by": 5}}}
        self.assertEqual(self.ok("POST", "/everywhere/_update/1?_source=true", update)["get"]["_source"]["price"], 6)
        for index in "legacy-1", "composed-1":
            self.ok("PUT", f"/{index}")
        self.assertEqual(self.ok("GET", "/legacy-1")["legacy-1"]["settings"]["index"]["number_of_shards"], "2")
        mappings = self.ok("GET", "/composed-1")["composed-1"]["mappings"]
        self.assertEqual(mappings["properties"], {"level": {"type": "keyword"}})
        self.assertEqual(self.ok("GET", "/first-shelf/_count")["count"], 19)
        renamed = {"rename_pattern": "sales", "rename_replacement": "restored", "include_aliases": False}
        self.ok("POST", "/_snapshot/vault/early/_restore?wait_for_completion=true", renamed)
        self.cluster.settle()
        self.assertEqual(self.ok("GET", "/restored/_count")["count"], 29)

    def check_transform_goes_on(self):
        self.ok("PUT", "/current/_doc/late?refresh", {"shelf": "s0", "price": 1000})
        expected = Counter(s0=1000)
        for shard in self.answers["documents"]["sales"]:
            for _, _, source in shard.values():
                expected[source["shelf"]] += source["price"]

        def totals():
            self.ok("POST", "/totals/_refresh")
            rows = [hit["_source"] for hit in self.ok("GET", "/totals/_search")["hits"]["hits"]]
            return {row["shelf"]: row["sum"] for row in rows}

        wait_until(lambda: totals() == expected, f"the totals to be {expected}")

    def test_it_opens_whole_and_goes_on(self):
        self.check_metadata()
        self.check_etcd_is_converted()
        self.check_documents()
        self.check_writes_continue_each_history()
        self.check_definitions_work()
        self.check_transform_goes_on()
