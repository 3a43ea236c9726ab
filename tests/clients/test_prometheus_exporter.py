import re
import subprocess
import tempfile
from urllib.parse import urlsplit

from cluster_harness import CONNECTION_ERRORS, free_urls
from harness import ROOT, Client, ServerTest

EXPORTER = ROOT / "build/client-packages/usr/bin/prometheus-elasticsearch-exporter"
COLLECTORS = (
    "all",
    "indices",
    "indices_settings",
    "indices_mappings",
    "shards",
    "cluster_settings",
    "snapshots",
    "data_stream",
)


class PrometheusExporterTest(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.server_args = ("--set", f"path.repo={cls.enterClassContext(tempfile.TemporaryDirectory())}")
        super().setUpClass()

    def scrape(self):
        """Starts the exporter, and returns its page."""
        address = urlsplit(free_urls(1)[0])
        flags = [
            f"--es.uri={self.server.url}",
            f"--web.listen-address={address.netloc}",
            "--log.level=warn",
            "--es.timeout=60s",
        ]
        exporter = subprocess.Popen([EXPORTER, *flags, *(f"--es.{name}" for name in COLLECTORS)])
        self.addCleanup(exporter.wait)
        self.addCleanup(exporter.terminate)

        def page():
            try:
                return Client(address.port).ok("GET", "/metrics")
            except CONNECTION_ERRORS:
                return None

        return self.eventually(page)

    def test_every_collector_reads_its_figures(self):
        self.create("shop", shards=2, number_of_replicas=0)
        self.load("shop", [{"n": n} for n in range(30)])
        self.search("shop")
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        self.ok("PUT", "/_snapshot/vault/first?wait_for_completion")
        page = self.scrape()

        def values(name, label=""):
            return [
                float(value) for value in re.findall(rf"^elasticsearch_{name}\b.*{label}.* (\S+)$", page, re.MULTILINE)
            ]

        self.assertEqual(set(values(r"\w+_(?:stats|health)_up")), {1})
        self.assertEqual(set(values(r"\w+_json_parse_failures")), {0})
        self.assertEqual(values("cluster_health_status", 'color="green"'), [1])
        self.assertEqual(values("version", 'lucene_version="10.3.2"'), [1])
        self.assertEqual(values("indices_docs_primary", 'index="shop"'), [30])
        self.assertEqual(sum(values("indices_shards_docs", 'index="shop"')), 30)
        self.assertEqual(values("indices_mappings_stats_fields", 'index="shop"'), [1])
        self.assertEqual(values("snapshot_stats_number_of_snapshots", 'repository="vault"'), [1])
        for pool in "search", "write":
            self.assertEqual(values("thread_pool_completed_count", f'type="{pool}"'), [1])
            self.assertEqual(values("thread_pool_rejected_count", f'type="{pool}"'), [0])
        self.assertGreater(values("jvm_memory_used_bytes", 'area="heap"')[0], 1e6)
        self.assertGreater(values("filesystem_data_available_bytes")[0], 1e6)
