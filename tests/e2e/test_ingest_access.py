"""Pipelines and users' rights, and pipelines in a cluster."""

import shutil
import unittest

from cluster_harness import NEEDS_ETCD, Cluster
from harness import Server
from test_access import SecuredTest, basic


class IngestRights(SecuredTest):
    def test_a_writer_needs_its_right_where_it_writes_and_where_a_pipeline_leads(self):
        self.prepare("root", "writer")
        server = Server("--users", self.users)
        self.addCleanup(server.close)
        pipeline = {"processors": [{"set": {"field": "_index", "value": "{{to}}"}}]}
        self.assertEqual(server.send("PUT", "/_ingest/pipeline/p", pipeline, basic("writer"))[0], 403)
        self.assertEqual(server.send("PUT", "/_ingest/pipeline/p", pipeline, basic("root"))[0], 200)
        ways = [("logs-1", "logs-2"), ("logs-1", "secret"), ("secret", "logs-2"), ("logs-1", "shared"), ("logs-1", "<secret-{now/y}>")]
        lines = [line for index, to in ways for line in ({"index": {"_index": index}}, {"to": to})]
        items = server.send("POST", "/_bulk?pipeline=p", lines, basic("writer"))[1]["items"]
        self.assertEqual([item["index"]["status"] for item in items], [201, 403, 403, 403, 403])
        self.assertEqual(list(server.send("GET", "/_all", headers=basic("root"))[1]), ["logs-2"])


@unittest.skipUnless(shutil.which("etcd"), NEEDS_ETCD)
class IngestInACluster(unittest.TestCase):
    def test_every_node_runs_the_pipelines_once_and_rethrottles_any_task(self):
        cluster = Cluster()
        self.addCleanup(cluster.close)
        first = cluster.nodes[0]
        first.ok("PUT", "/_ingest/pipeline/p", {"processors": [{"script": "ctx.runs += 1"}]})
        first.ok("PUT", "/a", {"settings": {"number_of_replicas": 1, "final_pipeline": "p"}})
        for number, node in enumerate(cluster.nodes):
            node.ok("PUT", f"/a/_doc/{number}", {"runs": 0})
            node.ok("POST", f"/a/_update/{number}?refresh", {"doc": {"more": 1}})
            self.assertEqual(first.ok("GET", f"/a/_doc/{number}")["_source"], {"runs": 2, "more": 1})
        task = first.ok("POST", "/a/_update_by_query?scroll_size=1&requests_per_second=0.001&wait_for_completion=false")["task"]
        cluster.nodes[1].ok("POST", f"/_update_by_query/{task}/_rethrottle?requests_per_second=-1")
        self.assertEqual(first.ok("GET", f"/_tasks/{task}?wait_for_completion")["response"]["updated"], len(cluster.nodes))
