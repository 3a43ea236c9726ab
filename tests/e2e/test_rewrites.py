"""_delete_by_query, _update_by_query and _reindex."""

import json
import os
import ssl
import subprocess
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

from harness import Server, ServerTest


class Rewrites(ServerTest):
    def setUp(self):
        self.create("shop", {"n": {"type": "long"}}, shards=3)
        self.load("shop", [{"n": n} for n in range(50)])

    def numbers(self, index):
        return [hit["_source"]["n"] for hit in self.search(index, {"size": 100, "sort": "n"})["hits"]["hits"]]

    def test_delete_by_query_pages_through_the_matches(self):
        query = {"query": {"range": {"n": {"gte": 5}}}}
        reply = self.ok("POST", "/shop/_delete_by_query?scroll_size=10&refresh=true", query)
        self.assertEqual([reply[key] for key in ("total", "deleted", "batches", "failures")], [45, 45, 5, []])
        self.assertEqual(self.numbers("shop"), list(range(5)))
        self.eventually(lambda: self.ok("GET", "/shop/_stats")["_all"]["total"]["search"]["scroll_current"] == 0)
        self.refused(400, "query is missing", "POST", "/shop/_delete_by_query", {})

    def test_update_by_query_lets_its_script_choose(self):
        script = "if (ctx._source.n < 2) ctx.op = 'noop'; else if (ctx._source.n < 4) ctx._source.n *= 10; "
        reply = self.ok("POST", "/shop/_update_by_query?refresh=true", {"script": script + "else ctx.op = 'delete';"})
        self.assertEqual([reply[key] for key in ("noops", "updated", "deleted")], [2, 2, 46])
        self.assertEqual(self.numbers("shop"), [0, 1, 20, 30])
        self.refused(400, "Modifying [_id] not allowed", "POST", "/shop/_update_by_query", {"script": "ctx._id = 'x'"})

    def test_a_document_that_changed_meanwhile_is_a_conflict(self):
        self.ok("PUT", "/shop/_settings", {"refresh_interval": -1})
        self.ok("PUT", "/shop/_doc/0", {"n": 100})
        first = {"query": {"match_all": {}}, "sort": "n"}
        reply = self.refused(409, "version_conflict", "POST", "/shop/_delete_by_query?max_docs=1", first)
        self.assertEqual((reply["deleted"], reply["failures"][0]["id"]), (0, "0"))
        reply = self.ok("POST", "/shop/_delete_by_query?max_docs=48&conflicts=proceed&refresh=true", first)
        self.assertEqual((reply["deleted"], reply["version_conflicts"]), (48, 1))
        self.assertEqual(self.numbers("shop"), [49, 100])

    def test_reindex_keeps_versions_and_lets_its_script_move_documents(self):
        self.ok("PUT", "/shop/_doc/1?refresh=true", {"n": 1})
        request = {
            "source": {"index": "shop", "query": {"range": {"n": {"lt": 4}}}},
            "dest": {"index": "odd", "version_type": "external"},
            "script": {"source": "if (ctx._source.n % 2 == 0) ctx._index = 'even'"},
        }
        self.assertEqual(self.ok("POST", "/_reindex?refresh=true", request)["created"], 4)
        self.assertEqual((self.numbers("even"), self.numbers("odd")), ([0, 2], [1, 3]))
        self.assertEqual(self.ok("GET", "/odd/_doc/1")["_version"], 2)
        self.assertEqual(self.ok("POST", "/_reindex", request | {"conflicts": "proceed"})["version_conflicts"], 4)
        self.refused(400, "reading from [shop]", "POST", "/_reindex", request | {"dest": {"index": "shop"}})

    def test_a_throttled_task_shows_its_progress_and_can_be_cancelled(self):
        params = "scroll_size=10&requests_per_second=0.01&wait_for_completion=false"
        task = self.ok("POST", f"/shop/_update_by_query?{params}")["task"]
        self.eventually(lambda: self.ok("GET", f"/_tasks/{task}")["task"].get("status", {}).get("updated") == 10)
        self.ok("POST", f"/_tasks/{task}/_cancel")
        self.eventually(lambda: self.ok("GET", f"/_tasks/{task}")["completed"])
        response = self.ok("GET", f"/_tasks/{task}")["response"]
        self.assertEqual((response["canceled"], response["updated"]), ("by user request", 10))
        self.eventually(lambda: self.ok("GET", "/shop/_stats")["_all"]["total"]["search"]["scroll_current"] == 0)

    def test_a_cancel_stops_every_slice(self):
        params = "slices=3&scroll_size=1&requests_per_second=0.01&wait_for_completion=false"
        task = self.ok("POST", f"/shop/_update_by_query?{params}")["task"]
        self.eventually(lambda: self.ok("GET", f"/_tasks/{task}")["task"].get("status", {}).get("updated") == 3)
        self.ok("POST", f"/_tasks/{task}/_cancel?wait_for_completion=true")
        response = self.ok("GET", f"/_tasks/{task}")["response"]
        self.assertEqual([part["updated"] for part in response["slices"]], [1, 1, 1])
        self.eventually(lambda: self.ok("GET", "/shop/_stats")["_all"]["total"]["search"]["scroll_current"] == 0)

    def test_no_remote_host_is_allowed_by_default(self):
        request = {"source": {"index": "shop", "remote": {"host": self.server.url}}, "dest": {"index": "copy"}}
        self.refused(400, "not allowlisted in reindex.remote.allowlist", "POST", "/_reindex", request)


class CannedRemote(BaseHTTPRequestHandler):
    """Answers with the server's `replies` in turn, in chunks, and notes what it was asked."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.server.asked.append((self.command, self.path, self.headers["authorization"]))
        status, text = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("transfer-encoding", "chunked")
        self.send_header("location", "/elsewhere")
        self.end_headers()
        for part in (text[:7].encode(), text[7:].encode(), b""):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))

    do_DELETE = do_POST

    def log_message(self, *_):
        pass


def start_canned_remote(add_cleanup, tls=None):
    server = ThreadingHTTPServer(("127.0.0.1", 0), CannedRemote)
    server.handle_error = lambda *_: None  # The client may hang up without a word.
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    add_cleanup(server.server_close)
    add_cleanup(server.shutdown)
    return server


class RemoteReindex(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.source = Server()
        cls.addClassCleanup(cls.source.close)
        cls.canned = start_canned_remote(cls.addClassCleanup)
        cls.canned_url = f"http://127.0.0.1:{cls.canned.server_port}"
        allowed = f"127.0.0.1:{cls.source.port},127.0.0.1:{cls.canned.server_port}"
        cls.server_args = ("--set", f"reindex.remote.allowlist={allowed}")
        super().setUpClass()

    @staticmethod
    def request(**remote):
        return {"source": {"index": "shop", "size": 7, "remote": remote}, "dest": {"index": "copy"}}

    def test_copies_from_another_server_and_frees_its_scroll(self):
        lines = [line for n in range(30) for line in ({"index": {"_id": f"d{n}", "routing": "r"}}, {"n": n})]
        self.source.ok("POST", "/shop/_bulk?refresh=true", lines)
        reply = self.ok("POST", "/_reindex", self.request(host=self.source.url))
        self.assertEqual([reply[key] for key in ("total", "created", "batches")], [30, 30, 5])
        copy = self.ok("GET", "/copy/_doc/d29")
        self.assertEqual((copy["_source"], copy["_routing"]), ({"n": 29}, "r"))
        self.eventually(lambda: self.source.ok("GET", "/_stats")["_all"]["total"]["search"]["scroll_current"] == 0)

    def test_sends_credentials_and_takes_a_source_with_a_comment(self):
        page = '{"_scroll_id":"s","hits":{"total":1,"hits":[%s]}}'
        hit = '{"_index":"shop","_id":"1","_source":{/* " */"n":1}}'
        self.canned.asked, self.canned.replies = [], [(200, page % hit), (200, page % ""), (200, '{"freed":1}')]
        self.ok("POST", "/_reindex", self.request(host=self.canned_url + "/proxy/", username="a", password="b"))
        self.assertEqual(self.ok("GET", "/copy/_source/1"), {"n": 1})
        self.assertEqual(
            [(method, path.split("?")[0], login) for method, path, login in self.canned.asked],
            [
                ("POST", "/proxy/shop/_search", "Basic YTpi"),
                ("POST", "/proxy/_search/scroll", "Basic YTpi"),
                ("DELETE", "/proxy/_search/scroll", "Basic YTpi"),
            ],
        )

    def test_a_bad_answer_is_an_error_that_names_the_host(self):
        odd_hits = json.dumps({"hits": {"hits": [3]}})
        for reply, status in [((401, "who are you"), 401), ((302, "go elsewhere"), 502), ((200, "<html></html>"), 502),
                              ((200, '{"hits": "none"}'), 502), ((200, odd_hits), 502)]:  # fmt: skip
            self.canned.asked, self.canned.replies = [], [reply]
            self.refused(status, self.canned_url[7:], "POST", "/_reindex", self.request(host=self.canned_url))
            self.assertEqual(len(self.canned.asked), 1)

    def test_refuses_hosts_and_headers_that_it_should_not_send(self):
        self.refused(400, "not allowlisted", "POST", "/_reindex", self.request(host=self.server.url))
        with_user = f"{self.canned_url}@127.0.0.1:{self.server.port}"
        self.refused(400, "must be of the form", "POST", "/_reindex", self.request(host=with_user))
        split = self.request(host=self.canned_url, headers={"x-note": "a\r\nb: c"})
        self.refused(400, "cannot send the header [x-note]", "POST", "/_reindex", split)


class RemoteOverTls(unittest.TestCase):
    def test_the_certificate_must_be_trusted_and_name_the_host(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        key, certificate = folder / "key.pem", folder / "certificate.pem"
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=remote -addext"
        names = "subjectAltName=IP:127.0.0.1"
        subprocess.run([*command.split(), names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        remote = start_canned_remote(self.addCleanup, tls)

        def status_of_reindex(host, trusted):
            remote.asked, remote.replies = [], [(200, '{"hits": {"hits": []}}')]
            with mock.patch.dict(os.environ, {"SSL_CERT_FILE": str(certificate)} if trusted else {}):
                server = Server("--set", f"reindex.remote.allowlist=*:{remote.server_port}")
            self.addCleanup(server.close)
            request = RemoteReindex.request(host=f"https://{host}:{remote.server_port}")
            return server.send("POST", "/_reindex", request)[0], len(remote.asked)

        self.assertEqual(status_of_reindex("127.0.0.1", trusted=True), (200, 1))
        self.assertEqual(status_of_reindex("127.0.0.1", trusted=False), (502, 0))
        self.assertEqual(status_of_reindex("localhost", trusted=True), (502, 0))
