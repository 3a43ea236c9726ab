"""The HTTP layer, over raw sockets where a client library would hide what happens."""

import gzip
import http.client
import json
import socket
import zlib

from harness import ServerTest

JSON = "content-type: application/json\r\n"
WAITS = "GET /_cluster/health?wait_for_nodes=2&timeout=10m"


def request(line, body=b"", headers=""):
    return f"{line} HTTP/1.1\r\nhost: localhost\r\n{JSON}{headers}content-length: {len(body)}\r\n\r\n".encode() + body


class Connection:
    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        self.input = self.socket.makefile("rb")
        self.send = self.socket.sendall

    def response(self, has_body=True):
        status = int(self.input.readline().split()[1])
        headers = http.client.parse_headers(self.input)
        return status, headers, self.input.read(int(headers.get("content-length", 0)) if has_body else 0)

    def close(self):
        self.input.close()
        self.socket.close()


class SocketTest(ServerTest):
    def connect(self, data=b""):
        connection = Connection(self.server)
        self.addCleanup(connection.close)
        connection.send(data)
        return connection

    def node_stats(self):
        return next(iter(self.ok("GET", "/_nodes/stats/http,breaker")["nodes"].values()))

    def await_running(self, count):
        self.eventually(lambda: self.node_stats()["http"]["running_requests"] == count + 1)


class Protocol(SocketTest):
    def test_pipelined_requests_are_answered_in_order(self):
        lines = ["PUT /a", "GET /_cluster/health?wait_for_nodes=2&timeout=20ms", "HEAD /a", "DELETE /a", "GET /a"]
        connection = self.connect(b"".join(map(request, lines)))
        statuses = [connection.response(not line.startswith("HEAD"))[0] for line in lines]
        self.assertEqual(statuses, [200, 408, 200, 200, 404])

    def test_a_pipeline_longer_than_the_read_ahead_loses_nothing(self):
        padded = request("GET /_cat/plugins", headers=f"x: {'y' * 4000}\r\n")
        connection = self.connect(request("GET /_cluster/health?wait_for_nodes=2&timeout=100ms") + padded * 150)
        self.assertEqual([connection.response()[0] for _ in range(151)], [408] + [200] * 150)

    def test_the_body_is_asked_for_after_expect(self):
        head, body = request("PUT /a", b"{}", "expect: 100-continue\r\n").split(b"\r\n\r\n")
        connection = self.connect(head + b"\r\n\r\n")
        self.assertEqual(connection.response()[0], 100)
        connection.send(body)
        self.assertEqual(connection.response()[0], 200)

    def test_the_connection_closes_when_the_client_says_so(self):
        for data in (request("GET /", headers="connection: close\r\n"), b"GET / HTTP/1.0\r\n\r\n"):
            connection = self.connect(data)
            self.assertEqual(connection.response()[0], 200)
            self.assertEqual(connection.input.read(), b"")

    def test_bodies_are_compressed_both_ways(self):
        meta = {"text": "".join(map(str, range(30_000)))}
        body = json.dumps({"mappings": {"_meta": meta}}).encode()
        packed = [gzip.compress(body), gzip.compress(body[:9]) + gzip.compress(body[9:]), zlib.compress(body)]
        for n, (encoding, data) in enumerate(zip(("gzip", "gzip", "deflate"), packed, strict=True)):
            self.assertEqual(self.send("PUT", f"/a{n}", data, {"content-encoding": encoding})[0], 200)
            _, headers, reply = self.connect(request(f"GET /a{n}", headers="accept-encoding: br, gzip\r\n")).response()
            self.assertEqual(headers["content-encoding"], "gzip")
            self.assertEqual(json.loads(gzip.decompress(reply))[f"a{n}"]["mappings"]["_meta"], meta)
        for damaged in (packed[0][:-9], b"plain"):
            self.assertEqual(self.send("PUT", "/b", damaged, {"content-encoding": "gzip"})[0], 400)

    def test_a_closed_connection_ends_a_wait(self):
        connection = self.connect(request(WAITS))
        self.await_running(1)
        connection.close()
        self.await_running(0)

    def test_a_closed_connection_does_not_end_a_write(self):
        self.connect(request("PUT /a/_doc/1", b'{"n": 1}')).close()
        self.eventually(lambda: self.send("GET", "/a/_doc/1")[0] == 200)

    def test_common_parameters(self):
        self.assertEqual(self.ok("GET", "/?filter_path=version.num*"), {"version": {"number": "3.5.0"}})
        _, headers, body = self.connect(
            request("GET /?pretty&filter_path=name", headers="x-opaque-id: me\r\n")
        ).response()
        self.assertEqual((headers["x-opaque-id"], body), ("me", b'{\n  "name" : "node-1"\n}\n'))
        self.refused(404, "stack_trace", "GET", "/absent?error_trace")
        self.refused(400, "unrecognized parameter: [prety] -> did you mean [pretty]?", "GET", "/?prety")
        self.refused(400, "format [yaml]", "GET", "/?format=yaml")
        self.refused(400, "no handler found", "GET", "/a/b/c/d/e")
        self.refused(405, "allowed: [GET, HEAD]", "POST", "/")

    def test_a_page_of_another_origin_can_neither_read_nor_change(self):
        own = f"127.0.0.1:{self.server.port}"
        foreign = [
            {"host": "rebound.example"},
            {"host": "127.0.0.1.example"},
            {"origin": "https://other.example"},
            {"origin": "http://127.0.0.1:1"},
            {"origin": "null"},
            {"sec-fetch-site": "cross-site"},
        ]
        for headers in foreign:
            for method in ("GET", "PUT", "OPTIONS"):
                self.assertEqual(self.send(method, "/a", headers=headers)[0], 403, headers)
        for kind in ("text/plain", "application/x-www-form-urlencoded", "text/plain; application/json", ""):
            self.assertEqual(self.send("POST", "/a/_doc", "{}", {"content-type": kind})[0], 406, kind)
        self.assertEqual(self.ok("GET", "/_all"), {})
        self.assertEqual(
            self.send("PUT", "/a", {}, {"origin": f"http://{own}", "sec-fetch-site": "same-origin"})[0], 200
        )


class Limits(SocketTest):
    server_args = (
        *("--set", "http.max_content_length=1mb", "--set", "network.breaker.inflight_requests.limit=1500kb"),
        *("--set", "http.max_concurrent_requests=3", "--set", "http.max_connections=12"),
        *("--set", "http.allowed_hosts=search.example"),
    )

    def test_a_large_body_is_refused_with_the_setting_that_limits_it(self):
        self.refused(413, "http.max_content_length", "PUT", "/a", b" " * (3 << 20))
        status, reply = self.send("PUT", "/a", gzip.compress(b" " * (50 << 20)), {"content-encoding": "gzip"})
        self.assertEqual((status, reply["error"]["type"]), (413, "content_too_long_exception"))
        self.refused(431, "http.max_header_size", "GET", "/" + "a" * 70_000)

    def test_bodies_share_one_budget(self):
        def held():
            return self.node_stats()["breakers"]["in_flight_requests"]["estimated_size_in_bytes"]

        unfinished = self.connect(request("PUT /a", b" " * 1_000_000)[:-1])
        self.eventually(lambda: held() >= 999_999)
        self.refused(429, "circuit_breaking_exception", "PUT", "/b", b" " * 1_000_000)
        unfinished.close()
        self.eventually(lambda: held() == 0)

    def test_requests_past_the_limit_get_429_but_for_monitoring(self):
        waiting = [self.connect(request(WAITS)) for _ in range(3)]
        self.await_running(3)
        self.refused(429, "http.max_concurrent_requests", "GET", "/")
        self.refused(429, "http.max_concurrent_requests", "POST", "/a/_doc", {})
        self.assertEqual(self.ok("GET", "/_cat/thread_pool/search,write?h=rejected").split(), ["0", "1"])
        self.ok("GET", "/_ready")
        for connection in waiting:
            connection.close()
        self.await_running(0)
        self.ok("GET", "/")

    def test_connections_past_the_limit_get_429(self):
        connections = [self.connect(request("GET /_cat/plugins")) for _ in range(13)]
        status, _, body = connections[-1].response()
        self.assertEqual(status, 429)
        self.assertIn(b"http.max_connections", body)
        for connection in connections:
            connection.close()
        self.eventually(lambda: self.send("GET", "/")[0] == 200 and self.node_stats()["http"]["current_open"] == 1)

    def test_a_listed_host_is_served(self):
        self.assertEqual(self.send("GET", "/", headers={"host": "Search.example:443"})[0], 200)


class Stalls(SocketTest):
    server_args = ("--set", "http.stall_timeout=500ms", "--set", "http.idle_timeout=1s")

    def test_clients_that_stall_or_idle_are_dropped(self):
        stalled = [self.connect(b"GET / HT"), self.connect(request("PUT /a", b"{}")[:-1])]
        idle = self.connect()
        self.assertEqual([connection.response()[0] for connection in stalled], [408, 408])
        self.assertEqual(idle.input.read(), b"")

    def test_a_client_that_reads_no_response_is_dropped(self):
        self.ok("PUT", "/a", {"mappings": {"_meta": {"text": "x" * 1_000_000}}})
        connection = self.connect(request("GET /a") * 40)
        connection.input.readline()
        self.eventually(lambda: self.node_stats()["http"]["current_open"] == 1)
