"""What becomes of writes in flight, of transforms, and of copies without files, when a node dies."""

import shutil
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from cluster_harness import ClusterTest, wait_until

TRANSFORM = "/_plugins/_transform/sums"
UNKNOWN = (503, "write_outcome_unknown_exception")


class Failover(ClusterTest):
    def create(self, index, **settings):
        self.nodes[0].ok("PUT", f"/{index}", {"settings": settings})
        self.addCleanup(self.nodes[0].ok, "DELETE", f"/{index}")
        self.cluster.settle()

    def test_a_write_whose_reply_is_lost_is_not_applied_twice(self):
        self.create("shop", refresh_interval=-1)
        primary, replica = self.cluster.holder("shop", "p"), self.cluster.holder("shop", "r")
        stamps = {key: replica.ok("PUT", f"/shop/_doc/{key}", {"n": 0}) for key in ("counted", "merged", "guarded")}
        guard = {"if_seq_no": stamps["guarded"]["_seq_no"], "if_primary_term": stamps["guarded"]["_primary_term"]}
        count = {"script": "ctx._source.n += 1"}
        writes = [
            ({"create": {}}, {"generated": True}, None),
            ({"update": {"_id": "merged"}}, {"doc": {"n": 1}}, None),
            ({"update": {"_id": "counted"}}, count, UNKNOWN),
            ({"update": {"_id": "guarded"} | guard}, count, UNKNOWN),
            ({"update": {"_id": "upserted"}}, {"doc": {"n": 2}, "upsert": {"n": 1}}, UNKNOWN),
            ({"create": {"_id": "created"}}, {"n": 1}, UNKNOWN),
            ({"index": {"_id": "last"}}, {"n": 1}, None),
        ]
        with ThreadPoolExecutor(2) as pool:
            # Nothing refreshes, so the primary holds its reply back after both copies have the writes.
            lines = [line for write in writes for line in write[:2]]
            bulk = pool.submit(replica.ok, "POST", "/shop/_bulk?refresh=wait_for&timeout=100s", lines)
            wait_until(lambda: replica.send("GET", "/shop/_doc/last?preference=_replica")[0] == 200, "the writes")
            primary.stop(signal.SIGKILL)
            self.addCleanup(primary.start)
            wait_until(lambda: replica.send("GET", "/shop/_doc/last?preference=_primary")[0] == 503, "the loss", 120)
            # This one was never sent to the old primary, so it waits for the new one.
            later = pool.submit(replica.ok, "POST", "/shop/_update/later?timeout=100s", count | {"upsert": {"n": 1}})
            wait_until(lambda: replica.send("POST", "/shop/_refresh") and bulk.done(), "the bulk")
        self.assertEqual(later.result()["result"], "created")
        items = [next(iter(item.values())) for item in bulk.result()["items"]]
        failures = [(item["status"], item["error"]["type"]) if "error" in item else None for item in items]
        self.assertEqual(failures, [write[2] for write in writes])
        replica.ok("POST", "/shop/_refresh")
        found = {hit["_id"]: hit["_source"] for hit in replica.ok("GET", "/shop/_search")["hits"]["hits"]}
        self.assertEqual(found.pop(items[0]["_id"]), {"generated": True})
        self.assertEqual(found, {item["_id"]: {"n": 1} for item in items[1:]} | {"later": {"n": 1}})

    def test_a_transform_runs_on_one_node_outlives_it_and_counts_nothing_twice(self):
        self.create("log", number_of_shards=3)
        self.create("sums")
        totals = Counter()

        def log(via, groups):
            lines = [line for group in groups for line in ({"index": {}}, {"group": group, "value": group + 1})]
            self.assertFalse(via.ok("POST", "/log/_bulk?timeout=100s", lines)["errors"])
            totals.update({group: group + 1 for group in groups})

        def has_caught_up(via):
            hits = via.send("GET", "/sums/_search?size=1000")[1].get("hits", {"hits": []})["hits"]
            return sorted((hit["_source"]["group"], hit["_source"]["total"]) for hit in hits) == sorted(totals.items())

        def runners(via):
            found = via.ok("GET", "/_tasks?actions=*transform*")["nodes"].values()
            return [node["name"] for node in found for _ in node["tasks"]]

        def metadata(via):
            return via.ok("GET", f"{TRANSFORM}/_explain")["sums"]["transform_metadata"] or {}

        for _ in range(2):
            log(self.nodes[0], range(60))
        name = next(
            row["name"] for row in self.nodes[0].ok("GET", "/_cat/nodes?format=json") if row["cluster_manager"] == "*"
        )
        leader = next(node for node in self.nodes if node.name == name)
        other = next(node for node in self.nodes if node is not leader)
        transform = {
            "continuous": True,
            "schedule": {"interval": {"period": 1, "unit": "Seconds"}},
            "source_index": "log",
            "target_index": "sums",
            "page_size": 1,
            "groups": [{"terms": {"source_field": "group"}}],
            "aggregations": {"total": {"sum": {"field": "value"}}},
        }
        other.ok("PUT", TRANSFORM, {"transform": transform})
        self.addCleanup(other.ok, "DELETE", f"{TRANSFORM}?force=true")
        wait_until(
            lambda: other.ok("GET", "/sums/_stats/indexing")["_all"]["total"]["indexing"]["index_total"], "a page"
        )
        self.assertEqual(runners(other), [leader.name])
        leader.stop(signal.SIGKILL)
        wait_until(lambda: has_caught_up(other), "another node to finish the pass")
        wait_until(lambda: metadata(other)["continuous_stats"]["last_timestamp"], "the pass to be recorded")
        self.assertEqual(metadata(other)["stats"]["documents_processed"], 120)
        log(other, range(55, 65))
        wait_until(lambda: has_caught_up(other), "the new documents")
        self.assertEqual(len(runners(other)), 1)

        leader.start()
        wait_until(lambda: runners(other) == [leader.name], "the transform to return with the lead")
        log(other, range(60, 70))
        wait_until(lambda: has_caught_up(other), "the newest documents")

        wait_until(lambda: not any(metadata(other)["continuous_stats"]["documents_behind"].values()), "the last pass")
        other.ok("POST", "/log/_delete_by_query?refresh", {"query": {"range": {"group": {"lt": 30}}}})
        log(other, range(25, 35))
        wait_until(lambda: has_caught_up(other), "late documents to join those that have expired")

    def test_a_copy_whose_folder_is_gone_is_rebuilt_even_if_its_node_starts_first(self):
        self.create("kept")
        self.create("alone", number_of_shards=3, number_of_replicas=0)
        self.nodes[0].ok("PUT", "/kept/_doc/1", {"n": 1})
        before = self.nodes[0].ok("GET", "/kept/_doc/1")
        primary = self.cluster.holder("kept", "p")
        for node in self.nodes:
            node.process.kill()
        for node in self.nodes:
            node.process.wait()
        shutil.rmtree(primary.data / "indices")
        for node in sorted(self.nodes, key=lambda node: node is not primary):
            node.start()
        primary.ok("GET", "/_cluster/health/kept?wait_for_status=green&timeout=100s")
        self.assertEqual(primary.ok("GET", "/kept/_doc/1?preference=_only_local"), before)
        status, reply = self.nodes[0].send("GET", "/alone/_search")
        self.assertGreaterEqual(status, 500)
        self.assertIn(f"the shard's folder [{primary.data}/indices/", str(reply))
        wait_until(
            lambda: {node.ok("GET", "/_cluster/health/alone")["status"] for node in self.nodes} == {"red"}, "red health"
        )
