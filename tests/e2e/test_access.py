"""Users and their rights, HTTPS, and the rules for listening beyond the loopback."""

import base64
import ctypes
import http.client
import json
import shutil
import socket
import ssl
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BINARY, Server

CLONE_NEWNET = 0x40000000
PASSWORD = "open: sesame"
BEHIND_PROXY = "--set", "http.tls.ended_by_proxy=true"
USERS = {
    "root": ["--admin", "*"],
    "reader": ["--read", "logs-*"],
    "writer": ["--write", "logs-*", "--read", "shared"],
    "keeper": ["--admin", "logs-*"],
    "watcher": ["--read", "*"],
}


def troupe(*args, password=PASSWORD):
    return subprocess.run(
        [BINARY, *args], input=password + "\n", capture_output=True, text=True, timeout=120, check=False
    )


def basic(user, password=PASSWORD):
    return {"authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


class SecuredTest(unittest.TestCase):
    @classmethod
    def prepare(cls, *users):
        folder = tempfile.TemporaryDirectory(prefix="troupe-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.users = cls.folder / "users.json"
        for user in users:
            troupe("user", "add", user, "--file", cls.users, *USERS[user]).check_returncode()


class Rights(SecuredTest):
    @classmethod
    def setUpClass(cls):
        cls.prepare(*USERS)
        cls.server = Server("--users", cls.users)
        cls.addClassCleanup(cls.server.close)

    def setUp(self):
        self.allowed("root", "DELETE", "/*")
        for index, aliases in {"logs-1": ["recent", "both"], "shared": [], "secret": ["logs-alias", "both"]}.items():
            self.allowed("root", "PUT", f"/{index}", {"aliases": {name: {} for name in aliases}})
            self.allowed("root", "PUT", f"/{index}/_doc/1?refresh", {"word": index})

    def allowed(self, user, method, path, body=None):
        status, reply = self.server.send(method, path, body, basic(user))
        self.assertLess(status, 300, (user, method, path, reply))
        return reply

    def denied(self, user, method, path, body=None):
        status, reply = self.server.send(method, path, body, basic(user))
        self.assertEqual(status, 403, (user, method, path, reply))
        self.assertEqual(reply["error"]["type"], "security_exception")
        return reply["error"]["reason"]

    def test_a_request_needs_the_right_password(self):
        for headers in {}, basic("root", "wrong guess"), basic("nobody"), {"authorization": "Basic !"}:
            self.assertEqual(self.server.send("GET", "/", headers=headers)[0], 401)
        self.assertEqual(self.server.send("GET", "/no/such/endpoint")[0], 401)
        self.allowed("reader", "GET", "/")
        foreign = basic("root") | {"origin": "https://elsewhere.example"}
        self.assertEqual(self.server.send("GET", "/", headers=foreign)[0], 403)

    def test_only_a_bare_readiness_probe_needs_no_password(self):
        self.assertEqual(self.server.send("GET", "/_ready"), (200, {"ready": True}))
        self.assertEqual(self.server.send("HEAD", "/_ready"), (200, ""))
        for request in ("GET", "/_ready?pretty"), ("GET", "/_ready/_search"), ("PUT", "/_ready"), ("GET", "/_ready", {}):
            self.assertEqual(self.server.send(*request)[0], 401, request)
        self.allowed("reader", "GET", "/_ready?pretty")

    def test_the_work_of_the_cluster_shows_only_to_who_reads_everything(self):
        for path in "/_cluster/pending_tasks", "/_cat/pending_tasks", "/_cat/thread_pool", "/_cluster/stats/nodes/_all":
            self.denied("reader", "GET", path)
            self.allowed("watcher", "GET", path)
        for path in "/_cat/repositories", "/_cat/snapshots/any", "/_cat/pit_segments/_all":
            self.denied("keeper", "GET", path)

    def test_secrets_are_in_no_log_and_no_response(self):
        self.server.send("GET", "/", headers=basic("root", "wrong guess"))
        self.server.send("GET", "/", headers=basic("misplaced-password"))
        paths = "/_nodes", "/_cluster/settings?include_defaults", "/_tasks?detailed"
        shown = self.server.log.read_text() + json.dumps([self.allowed("root", "GET", path) for path in paths])
        for secret in PASSWORD, "wrong guess", "misplaced-password", "pbkdf2", basic("root")["authorization"]:
            self.assertNotIn(secret, shown)
        self.assertNotIn(PASSWORD, self.users.read_text())
        self.assertEqual(self.users.stat().st_mode & 0o777, 0o600)

    def test_templates_and_the_tools_for_relevance_read_with_the_callers_rights(self):
        template = {"source": {"size": 1}}
        self.allowed("reader", "POST", "/_render/template", template)
        for index, check in ("logs-1", self.allowed), ("secret", self.denied):
            check("reader", "POST", f"/{index}/_search/template", template)
            check("reader", "GET", f"/{index}/_termvectors/1?fields=word")
            check("reader", "POST", f"/{index}/_termvectors", {"doc": {"word": "secret"}})
            check("reader", "POST", "/logs-1/_search", {"query": {"more_like_this": {"like": {"_index": index, "_id": "1"}}}})
            for path, body in (
                ("_msearch/template", [{}, template]),
                ("_mtermvectors", {"ids": ["1"]}),
                ("_rank_eval", {"requests": [{"id": "a", "request": {}, "ratings": []}], "metric": {"dcg": {}}}),
            ):
                reply = self.allowed("reader", "POST", f"/{index}/{path}", body)
                self.assertEqual("security_exception" in json.dumps(reply), index == "secret", reply)

    def test_a_ranking_reads_only_what_its_user_may(self):
        self.allowed("reader", "POST", "/logs-1/_ranking", {"field": "_id"})
        for index in "secret", "logs-1,secret", "both":
            self.denied("reader", "POST", f"/{index}/_ranking", {"field": "unknown"})

    def test_each_right_includes_the_lesser_ones(self):
        self.allowed("reader", "GET", "/logs-1/_doc/1")
        self.denied("reader", "PUT", "/logs-1/_doc/2", {})
        self.denied("reader", "POST", "/logs-1/_update/1", {"doc": {}})
        self.allowed("writer", "PUT", "/logs-new/_doc/1", {})
        self.denied("writer", "PUT", "/other/_doc/1", {})
        for method, path, body in [
            ("PUT", "/logs-2", None),
            ("PUT", "/logs-2/_mapping", {"properties": {}}),
            ("PUT", "/logs-2/_settings", {"refresh_interval": "2s"}),
            ("POST", "/logs-2/_forcemerge", None),
            ("POST", "/logs-2/_close", None),
            ("DELETE", "/logs-2", None),
        ]:
            self.denied("writer", method, path, body)
            self.denied("keeper", method, path.replace("logs-2", "secret"), body)
            self.allowed("keeper", method, path, body)
        self.denied("keeper", "PUT", "/logs-3", {"aliases": {"other": {}}})
        self.assertEqual(sorted(self.allowed("root", "GET", "/*")), ["logs-1", "logs-new", "secret", "shared"])

    def test_a_forbidden_index_looks_the_same_whether_it_exists_or_not(self):
        for endpoint in (
            "_search",
            "_count",
            "_doc/1",
            "_source/1",
            "_mapping",
            "_stats",
            "_explain/1?q=a",
            "_field_caps?fields=*",
        ):
            for index in "secret", "missing", "logs-alias", "%3Csecret%3E":
                self.denied("reader", "GET", f"/{index}/{endpoint}")

    def test_wildcards_reach_only_what_is_allowed(self):
        for path in "/_search", "/*/_search", "/_all/_search", "/logs-*/_search", "/bot*/_search", "/recent/_search":
            self.assertEqual([hit["_index"] for hit in self.allowed("reader", "GET", path)["hits"]["hits"]], ["logs-1"])
        for path in (
            "/_cat/indices",
            "/_cat/shards",
            "/_cat/aliases",
            "/_cat/segments",
            "/_alias",
            "/_mapping",
            "/_settings",
            "/_stats",
            "/_segments",
            "/_recovery",
            "/_cat/recovery",
            "/_search_shards",
            "/_cluster/health?level=indices",
        ):
            shown = json.dumps(self.allowed("reader", "GET", path))
            self.assertIn("logs-1", shown, path)
            self.assertNotIn("secret", shown, path)
        self.assertNotIn("secret", self.denied("reader", "GET", "/both/_search"))
        self.allowed("keeper", "DELETE", "/*")
        self.assertEqual(sorted(self.allowed("root", "GET", "/*")), ["secret", "shared"])

    def test_each_part_of_a_batch_is_checked(self):
        lines = [
            line for index in ("logs-1", "shared", "logs-alias", "other") for line in ({"index": {"_index": index}}, {})
        ]
        items = self.allowed("writer", "POST", "/_bulk", lines)["items"]
        self.assertEqual([item["index"]["status"] for item in items], [201, 403, 403, 403])
        docs = self.allowed(
            "reader", "POST", "/logs-1/_mget", {"docs": [{"_id": "1"}, {"_id": "1", "_index": "secret"}]}
        )["docs"]
        self.assertEqual((docs[0]["found"], docs[1]["error"]["type"]), (True, "security_exception"))
        replies = self.allowed("reader", "POST", "/_msearch", [{}, {}, {"index": "secret"}, {}])["responses"]
        self.assertEqual((replies[0]["hits"]["total"]["value"], replies[1]["status"]), (1, 403))

    def test_lookups_and_tasks_run_with_the_callers_rights(self):
        for way in {"id": "1"}, {"query": {"match_all": {}}}:
            self.denied(
                "reader",
                "POST",
                "/logs-1/_search",
                {"query": {"terms": {"word": {"index": "secret", "path": "word"} | way}}},
            )
        self.denied("writer", "POST", "/_reindex", {"source": {"index": "secret"}, "dest": {"index": "logs-1"}})
        self.allowed("writer", "POST", "/_reindex", {"source": {"index": "shared"}, "dest": {"index": "logs-2"}})
        for path, body in [
            ("/_reindex", {"source": {"index": "logs-1"}, "dest": {"index": "shared"}}),
            ("/shared/_delete_by_query", {"query": {"match_all": {}}}),
            ("/shared/_update_by_query?slices=2", None),
        ]:
            self.assertEqual(self.server.send("POST", path, body, basic("writer"))[0], 403, path)
        self.assertEqual(self.allowed("root", "GET", "/shared/_doc/1")["_version"], 1)

    def test_a_scroll_or_a_point_in_time_needs_the_right_to_its_indices(self):
        scroll = self.allowed("root", "GET", "/secret/_search?scroll=1m")["_scroll_id"]
        self.denied("reader", "POST", "/_search/scroll", {"scroll_id": scroll})
        pit = self.allowed("root", "POST", "/secret/_search/point_in_time?keep_alive=1m")["pit_id"]
        self.denied("reader", "POST", "/_search", {"pit": {"id": pit}})
        self.denied("reader", "DELETE", "/_search/scroll/_all")
        self.denied("reader", "GET", "/_search/point_in_time/_all")
        own = self.allowed("reader", "GET", "/logs-1/_search?scroll=1m")["_scroll_id"]
        self.allowed("reader", "POST", "/_search/scroll", {"scroll_id": own, "scroll": "1m"})
        self.allowed("reader", "DELETE", "/_search/scroll", {"scroll_id": own})

    def test_what_concerns_the_cluster_needs_a_right_on_everything(self):
        for method, path in [
            ("PUT", "/_cluster/settings"),
            ("GET", "/_cluster/state"),
            ("PUT", "/_plugins/_ism/policies/x"),
            ("POST", "/_plugins/_sm/policies/x"),
            ("POST", "/_definitions/_check"),
            ("PUT", "/_index_template/x"),
            ("PUT", "/_scripts/x"),
            ("PUT", "/_plugins/_transform/x"),
            ("POST", "/_plugins/_transform/_preview"),
            ("POST", "/_tasks/_cancel"),
            ("POST", "/_cluster/reroute"),
        ]:
            self.denied("keeper", method, path)
            self.denied("watcher", method, path)
        for path in "/_prometheus/metrics", "/_nodes/stats", "/_tasks", "/_shard_stores":
            self.denied("keeper", "GET", path)
            self.allowed("watcher", "GET", path)
        copy = {"index": "logs-1", "shard": 0, "primary": True}
        self.denied("keeper", "POST", "/_cluster/allocation/explain", copy)
        self.allowed("watcher", "POST", "/_cluster/allocation/explain", copy)

    def test_a_change_of_the_file_holds_from_the_next_request(self):
        troupe("user", "add", "guest", "--file", self.users, "--read", "shared").check_returncode()
        self.allowed("guest", "GET", "/shared/_search")
        troupe("user", "remove", "guest", "--file", self.users).check_returncode()
        self.assertEqual(self.server.send("GET", "/", headers=basic("guest"))[0], 401)
        whole = self.users.read_text()
        self.users.write_text(whole[:50])
        self.assertEqual(self.server.send("GET", "/", headers=basic("root"))[0], 401)
        self.users.write_text(whole)
        self.allowed("root", "GET", "/")

    def test_the_user_command_refuses_what_would_be_unsafe(self):
        self.assertIn(
            "at least 8", troupe("user", "add", "x", "--file", self.users, "--read", "a", password="short").stderr
        )
        self.assertIn("give the user a right", troupe("user", "add", "x", "--file", self.users).stderr)
        self.assertIn("writer read:shared write:logs-*\n", troupe("user", "list", "--file", self.users).stdout)


class Https(SecuredTest):
    @classmethod
    def setUpClass(cls):
        cls.prepare("root")
        cls.certs = cls.folder / "certs"
        # The second run has to use the authority of the first.
        troupe("certs", "--out", cls.certs, "one.example,192.0.2.1").check_returncode()
        troupe("certs", "--out", cls.certs, "two.example").check_returncode()
        cls.tls = ["--tls-certificate", cls.certs / "one.example.pem", "--tls-key", cls.certs / "one.example.key"]
        cls.server = Server("--users", cls.users, *cls.tls)
        cls.addClassCleanup(cls.server.close)
        cls.trust = ssl.create_default_context(cafile=cls.certs / "ca.pem")
        cls.trust.verify_flags |= ssl.VERIFY_X509_STRICT

    def test_large_bodies_cross_one_connection_both_ways(self):
        connection = http.client.HTTPSConnection("127.0.0.1", self.server.port, context=self.trust, timeout=120)
        self.addCleanup(connection.close)
        document = json.dumps({"text": "삼성 " * 20000}).encode()
        headers = basic("root") | {"content-type": "application/json", "host": "one.example"}
        connection.request("PUT", "/big/_doc/1", document, headers)
        self.assertEqual(json.load(connection.getresponse())["result"], "created")
        connection.request("GET", "/big/_source/1", headers=headers)
        self.assertEqual(connection.getresponse().read(), document)
        connection.request("GET", "/")
        reply = connection.getresponse()
        self.assertEqual((reply.status, reply.getheader("www-authenticate")[:5]), (401, "Basic"))

    def test_the_certificate_names_its_own_hosts_only(self):
        def greet(name):
            with socket.create_connection(("127.0.0.1", self.server.port), 120) as plain:
                self.trust.wrap_socket(plain, server_hostname=name).close()

        greet("one.example")
        greet("192.0.2.1")
        self.assertRaises(ssl.SSLCertVerificationError, greet, "two.example")
        self.assertEqual((self.certs / "ca.key").stat().st_mode & 0o777, 0o600)

    def test_plain_http_gets_no_answer(self):
        with self.assertRaises((ConnectionError, http.client.HTTPException)):
            self.server.send("GET", "/", headers=basic("root"))

    def serve_on_a_network_of_its_own(self):
        """Moves the calling thread, and so the node that it starts, to a network namespace with no way out."""
        if not shutil.which("ip") or ctypes.CDLL(None).unshare(CLONE_NEWNET) != 0:
            self.skipTest("network namespaces are not allowed here, or iproute2 is missing")
        commands = "link set lo up\naddress add 192.0.2.1/32 dev lo\n"
        subprocess.run(["ip", "-batch", "-"], input=commands, text=True, check=True)
        for host in "192.0.2.1", "0.0.0.0":
            server = Server("--host", host, "--users", self.users, *self.tls)
            self.addCleanup(server.close)
            for headers, status in ({}, 401), (basic("root"), 200):
                connection = http.client.HTTPSConnection("192.0.2.1", server.port, context=self.trust, timeout=120)
                self.addCleanup(connection.close)
                connection.request("GET", "/_search", headers=headers)
                self.assertEqual(connection.getresponse().status, status)
        server = Server("--host", "192.0.2.1", "--users", self.users, *BEHIND_PROXY)
        self.addCleanup(server.close)
        for path, headers, status in ("/_search", {}, 401), ("/_search", basic("root"), 200), ("/_ready", {}, 200):
            connection = http.client.HTTPConnection("192.0.2.1", server.port, timeout=120)
            self.addCleanup(connection.close)
            connection.request("GET", path, headers=headers)
            self.assertEqual(connection.getresponse().status, status)

    def test_with_users_and_tls_or_a_proxy_that_ends_it_a_node_serves_beyond_the_loopback(self):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self.serve_on_a_network_of_its_own).result()

    def test_a_node_that_would_be_exposed_does_not_start(self):
        data = self.folder / "data"
        for partial in [], ["--users", self.users], self.tls:
            result = troupe("serve", "--port", "0", "--data", data, "--host", "0.0.0.0", *partial)
            self.assertEqual(result.returncode, 1)
            self.assertIn("needs users and TLS", result.stderr)
            self.assertFalse(data.exists())
        result = troupe("serve", "--port", "0", "--data", data, *BEHIND_PROXY)
        self.assertEqual(result.returncode, 1)
        self.assertIn("needs [security.users_file]", result.stderr)
        wrong_key = [*self.tls[:3], self.certs / "two.example.key"]
        for args, problem in (wrong_key, "PEM key"), (["--users", self.folder / "none"], "cannot read the users file"):
            self.assertIn(problem, troupe("serve", "--port", "0", "--data", self.folder / "other", *args).stderr)
