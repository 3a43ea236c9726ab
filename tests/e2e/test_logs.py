"""docs/logs.md with seconds for days, and policies while nodes die."""

import shutil
import signal
import tempfile
import time
import unittest

import manual
from cluster_harness import NEEDS_ETCD, Cluster, wait_until
from harness import ROOT, Server
from policies import ISM, backing_indices, policy, state

KEPT_SECONDS = 3


class KeepingLogs(unittest.TestCase):
    def test_the_page_keeps_lines_for_their_time_and_no_longer_across_crashes(self):
        server = Server()
        self.addCleanup(server.close)
        text = (ROOT / "docs/logs.md").read_text().replace('"1d"', '"1s"').replace('"14d"', f'"{KEPT_SECONDS}s"')
        *setup, shipment = [request for request in manual.examples(text) if request.method != "GET"]
        for request in setup:
            server.ok(request.method, request.path, request.body)
        # When each shipment began, by the id of its documents.
        shipped = {}

        def ship_and_check():
            began = time.time()
            reply = server.ok(shipment.method, shipment.path, shipment.body)
            self.assertFalse(reply["errors"], reply)
            shipped.update({item["create"]["_id"]: began for item in reply["items"]})
            status, found = server.send("GET", "/logs-web/_search?size=10000&_source=false")
            # An index may expire under the search.
            if status == 200:
                due = {key for key, when in shipped.items() if when > time.time() - KEPT_SECONDS}
                self.assertLessEqual(due, {hit["_id"] for hit in found["hits"]["hits"]})
            time.sleep(0.1)
            return [int(name[-6:]) for name in backing_indices(server, "logs-web")]

        for generation in 2, 3:
            wait_until(lambda wanted=generation: ship_and_check()[-1] >= wanted, "a rollover")
            server.restart(signal.SIGKILL)
        generations = wait_until(lambda: (now := ship_and_check())[0] > 2 and now, "two indices to expire")
        self.assertEqual(generations, list(range(generations[0], generations[-1] + 1)))
        self.assertFalse(server.ok("POST", f"{ISM}/explain", {"filter": {"failed": True}})["total_managed_indices"])


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class PoliciesInACluster(unittest.TestCase):
    def test_each_index_is_rolled_over_and_stored_once_before_it_is_deleted_while_leaders_die(self):
        folder = tempfile.TemporaryDirectory(prefix="troupe-test-")
        self.addCleanup(folder.cleanup)
        cluster = Cluster(node_args=("--set", f"path.repo={folder.name}"))
        self.addCleanup(cluster.close)
        leader = cluster.nodes[0].ok("GET", "/_cat/cluster_manager?format=json")[0]["node"]
        doomed = next(node for node in cluster.nodes if node.name == leader)
        via = next(node for node in cluster.nodes if node is not doomed)
        via.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        via.ok("PUT", "/_index_template/logs", {"index_patterns": ["logs"], "data_stream": {}})
        actions = {"rollover": {"min_doc_count": 1}}, {"snapshot": {"repository": "vault", "snapshot": "s"}}, {"delete": {}}
        via.ok("PUT", f"{ISM}/policies/p", policy(state("all", *actions), pattern="logs"))
        via.ok("PUT", "/_data_stream/logs")
        for number in range(1, 5):
            cluster.settle()
            via.ok("PUT", f"/logs/_create/{number}?refresh", {"@timestamp": number})
            newest = f".ds-logs-{number + 1:06}"
            if number == 3:
                wait_until(lambda name=newest: name in backing_indices(via, "logs"), "the rollover")
            if number in (2, 3):
                doomed.stop(signal.SIGKILL)
            if number == 3:
                doomed.start()
            wait_until(lambda name=newest: backing_indices(via, "logs") == [name], "the index to expire")
            if number == 2:
                doomed.start()
        snapshots = via.ok("GET", "/_snapshot/vault/*")["snapshots"]
        self.assertEqual([(taken["state"], taken["indices"]) for taken in snapshots],
                         [("SUCCESS", [f".ds-logs-{number:06}"]) for number in range(1, 5)])
        for taken in snapshots:
            via.ok("POST", f"/_snapshot/vault/{taken['snapshot']}/_restore?wait_for_completion=true",
                   {"rename_pattern": r"\.ds-logs", "rename_replacement": "back"})
        self.assertEqual(via.ok("GET", "/back-*/_count?expand_wildcards=all")["count"], len(snapshots))
