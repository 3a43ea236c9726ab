"""Reads go on, whole, while nodes join and shards move to them."""

import shutil
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

from cluster_harness import NEEDS_ETCD, Cluster, wait_until

DOCUMENTS = 240


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class Growth(unittest.TestCase):
    def setUp(self):
        self.cluster = Cluster(2)
        self.addCleanup(self.cluster.close)
        self.first = self.cluster.nodes[0]
        # Without replicas, a search that misses a moving shard has no other copy to turn to.
        self.first.ok("PUT", "/a", {"settings": {"number_of_shards": 12, "number_of_replicas": 0}})
        lines = [line for n in range(DOCUMENTS) for line in ({"index": {}}, {"n": n})]
        self.assertFalse(self.first.ok("POST", "/a/_bulk?refresh", lines)["errors"])
        self.cluster.settle()

    def grow(self):
        node = self.cluster.add_node()
        wait_until(lambda: node.name in {copy["node"] for copy in self.cluster.copies("a")}, "a shard to move")
        self.cluster.settle()

    def test_every_search_gets_its_whole_answer(self):
        grown = threading.Event()

        def search(node, size):
            pages = set()
            while not (pages and grown.is_set()):
                hits = node.ok("POST", "/a/_search", {"sort": "n", "size": size})["hits"]
                pages.add((hits["total"]["value"], *(hit["_source"]["n"] for hit in hits["hits"])))
            return pages

        with ThreadPoolExecutor() as pool:
            clients = {size: pool.submit(search, node, size) for node, size in zip(self.cluster.nodes, (5, 50))}
            try:
                self.grow()
                self.grow()
            finally:
                grown.set()
        for size, client in clients.items():
            self.assertEqual(client.result(), {(DOCUMENTS, *range(size))})

    def test_a_scroll_outlasts_the_move_of_its_shards(self):
        page = self.first.ok("POST", "/a/_search?scroll=5m", {"sort": "n", "size": 10})
        self.grow()
        seen = []
        while hits := page["hits"]["hits"]:
            seen += [hit["_source"]["n"] for hit in hits]
            page = self.first.ok("POST", "/_search/scroll", {"scroll_id": page["_scroll_id"]})
        self.assertEqual(seen, list(range(DOCUMENTS)))
