"""Configuration, the slow-search log and metrics."""

import os
import re
import subprocess
from unittest import mock

from harness import BINARY, Server, ServerTest


class Operating(ServerTest):
    def test_flags_win_over_the_environment_and_that_over_the_file(self):
        config = self.server.folder / "troupe.conf"
        config.write_text(
            "# A comment.\n\nnode.name = file\ncluster.name = file\nsearch.max_buckets = 1\nhttp.port = 1\n"
        )
        variables = {
            "TROUPE_CONFIG": str(config),
            "TROUPE_CLUSTER__NAME": "variable",
            "TROUPE_SEARCH__MAX_BUCKETS": "2",
        }
        with mock.patch.dict(os.environ, variables):
            other = Server("--set", "search.max_buckets=3")
        self.addCleanup(other.close)
        root = other.ok("GET", "/")
        self.assertEqual((root["name"], root["cluster_name"]), ("file", "variable"))
        settings = other.ok("GET", "/_cluster/settings?include_defaults&flat_settings")["defaults"]
        self.assertEqual(settings["search.max_buckets"], "3")

    def test_a_mistake_in_the_file_is_named_with_its_line(self):
        config = self.server.folder / "bad.conf"
        config.write_text("node.name = a\nhttp.prot = 1\n")
        for path, problem in (config, "line 2: unknown setting [http.prot]"), (f"{config}.none", "cannot read"):
            result = subprocess.run(
                [BINARY, "serve", "--config", path], capture_output=True, text=True, timeout=120, check=False
            )
            self.assertEqual(result.returncode, 1)
            self.assertIn(problem, result.stderr)

    def test_slow_searches_are_logged_on_one_line(self):
        self.create("watched", **{"search.slowlog.threshold.query": {"warn": "1d", "info": "0ms"}})
        self.create("quiet")
        self.search("quiet")
        self.search("watched", {"query": {"match": {"text": "two\nlines"}}})
        lines = [line for line in self.server.log.read_text().splitlines() if "slow search" in line]
        self.assertEqual(len(lines), 1)
        self.assertRegex(
            lines[0], r'info slow search: took \[.+\], indices "watched", shards \[1\], source .*two\\nlines'
        )
        self.refused(400, "slowlog", "PUT", "/quiet/_settings", {"search.slowlog.threshold.query.warn": "soon"})

    def test_metrics_are_in_prometheus_format_and_count_what_happened(self):
        self.create("counted", shards=2)
        self.load("counted", [{"n": n} for n in range(7)])
        self.search("counted")
        self.send("GET", "/counted/_doc/none")
        text = self.ok("GET", "/_prometheus/metrics")
        samples = {}
        for line in text.splitlines():
            if not line.startswith("# "):
                series, value = re.fullmatch(r'(troupe_\w+(?:\{\w+="[^"]*"\})?) (\S+)', line).groups()
                samples[series] = float(value)
        self.assertEqual(samples['troupe_index_documents{index="counted"}'], 7)
        self.assertEqual(samples['troupe_index_queries_total{index="counted"}'], 2)
        self.assertEqual(samples['troupe_http_responses_total{status="404"}'], 1)
        self.assertEqual(samples["troupe_loop_stalls_total"], self.server.log.read_text().count("is stalled"))
        answered = sum(value for series, value in samples.items() if series.startswith("troupe_http_responses"))
        self.assertEqual(samples['troupe_http_request_seconds_bucket{le="+Inf"}'], answered)
