"""The process: its options, its folder, its restarts and its end."""

import os
import resource
import signal
import socket
import subprocess
import unittest

from harness import BINARY, ROOT, Server


class Serve(unittest.TestCase):
    def setUp(self):
        self.server = Server("--set", "cluster.name=stage")
        self.addCleanup(self.server.close)

    def fails_with(self, text, *args):
        run = subprocess.run([BINARY, "serve", *args], capture_output=True, text=True, timeout=60, check=False)
        self.assertEqual(run.returncode, 1)
        self.assertIn(text, run.stderr)

    def test_it_says_why_it_cannot_start(self):
        other = self.server.folder / "other"
        self.fails_with("in use by another Troupe", "--port", "0", "--data", self.server.data)
        self.fails_with(
            f"cannot listen on 127.0.0.1:{self.server.port}", "--port", str(self.server.port), "--data", other
        )
        self.fails_with("unknown setting [http.prot]", "--data", other, "--set", "http.prot=1")
        self.fails_with("KEY=VALUE", "--data", other, "--set", "cluster.name")
        self.fails_with("[http.max_connections] must be >= 1", "--data", other, "--set", "http.max_connections=0")

    def test_metadata_survives_a_kill_but_for_transient_settings(self):
        ok = self.server.ok
        ok("PUT", "/_component_template/c", {"template": {"settings": {"number_of_shards": 2}}})
        ok("PUT", "/_index_template/t", {"index_patterns": "a*", "composed_of": ["c"]})
        ok("PUT", "/a1", {"aliases": {"x": {"filter": {"term": {"k": "v"}}}}})
        ok("PUT", "/a1/_doc/1", {"k": "v"})
        for method, path in (("PUT", "/a2"), ("POST", "/a2/_close"), ("PUT", "/a3"), ("DELETE", "/a3")):
            ok(method, path)
        ok("PUT", "/_cluster/settings", {scope: {"search.max_buckets": 7} for scope in ("persistent", "transient")})
        path = "/_cluster/state/metadata,nodes,version?filter_path=-**.ephemeral_id"
        before = ok("GET", path)
        self.server.restart(signal.SIGKILL)
        self.assertEqual(ok("GET", path), before)
        self.assertEqual(before["cluster_name"], "stage")
        self.assertEqual(
            ok("GET", "/_cluster/settings"), {"persistent": {"search": {"max_buckets": "7"}}, "transient": {}}
        )
        self.assertEqual(ok("GET", "/x/_doc/1")["_source"], {"k": "v"})
        self.assertEqual(len(list((self.server.data / "indices").iterdir())), 2)

    def test_it_stops_cleanly_with_clients_connected(self):
        address = ("127.0.0.1", self.server.port)
        with socket.create_connection(address) as idle, socket.create_connection(address) as waiting:
            waiting.sendall(b"GET /_cluster/health?wait_for_nodes=2&timeout=10m HTTP/1.1\r\n\r\n")
            while "running_requests': 2" not in str(self.server.ok("GET", "/_nodes/stats/http")):
                pass
            self.assertEqual(self.server.stop(), 0)
            self.assertIn(b"the node is shutting down", waiting.recv(4096))
            self.assertEqual(idle.recv(1), b"")
        self.server.start()

    def test_a_fatal_signal_is_logged_with_a_stack_and_ends_it(self):
        for fatal in signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGFPE:
            resource.prlimit(self.server.process.pid, resource.RLIMIT_CORE, (0, 0))
            self.assertEqual(self.server.stop(fatal), -fatal)
            log = self.server.log.read_text()
            self.server.start()
            self.assertRegex(log, rf"critical Troupe \S+ ends with {fatal.name} .*sent by the process {os.getpid()}\n")
            self.assertIn("    at troupe::serve()\n", log)

    def test_it_says_and_shows_what_it_may_use(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, [min(cores)])
        self.server.restart()
        memory = self.server.ok("GET", "/_cat/nodes?h=ram.max").strip()
        self.assertIn(f"it may use {memory} of memory and 1 of the cores", self.server.log.read_text())
        [node] = self.server.ok("GET", "/_nodes/os")["nodes"].values()
        self.assertEqual((node["os"]["available_processors"], node["os"]["allocated_processors"]), (1, 1))

    def test_the_sample_loads(self):
        self.server.ok("PUT", "/plays", (ROOT / "sample/plays.json").read_bytes())
        reply = self.server.ok("POST", "/plays/_bulk?refresh", (ROOT / "sample/plays.ndjson").read_bytes())
        self.assertFalse(reply["errors"])
        self.assertEqual(self.server.ok("GET", "/_cat/count/plays?h=count"), "24\n")
