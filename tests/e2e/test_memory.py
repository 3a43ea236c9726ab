"""Requests that want more than the budget, responses that are streamed, and many requests at once."""

import gzip
import http.client
import json
import socket
import unittest
from concurrent.futures import ThreadPoolExecutor

from cluster_harness import ClusterTest
from harness import Server, ServerTest

BUDGET = 20 << 20
LARGE = "x" * 100_000


def used_budget(server):
    nodes = server.ok("GET", "/_nodes/stats/breaker")["nodes"].values()
    return sum(node["breakers"]["request"]["estimated_size_in_bytes"] for node in nodes)


def exchange(server, method, path, body=None, headers=None):
    """The reply, and its body as it came."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    try:
        connection.request(method, path, body, {"content-type": "application/json"} | (headers or {}))
        reply = connection.getresponse()
        return reply, reply.read()
    finally:
        connection.close()


def ask_without_reading(server, path, version="1.1"):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    connection.settimeout(120)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(f"GET {path} HTTP/{version}\r\nhost: 127.0.0.1\r\n\r\n".encode())
    return connection


def small_bulks(server, clients, shards):
    """Returns how many writes were acknowledged."""

    def send(_):
        status, reply = server.send("POST", "/wide/_bulk?refresh=wait_for", '{"index":{}}\n{"n":1}\n' * 3 * shards)
        assert status in (200, 429), reply
        statuses = [item["index"]["status"] for item in reply.get("items", [])]
        assert set(statuses) <= {201, 429}, reply
        return statuses.count(201)

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(send, range(clients)))


class BudgetTest(ServerTest):
    server_args = ("--set", f"indices.breaker.request.limit={BUDGET}b", "--set", "node.processors=1")

    def setUp(self):
        self.ok("PUT", "/large", {"mappings": {"enabled": False}})
        self.load("large", [{"n": n, "b": LARGE} for n in range(80)])

    def tearDown(self):
        super().tearDown()
        self.eventually(lambda: used_budget(self.server) < 1 << 20)

    def assert_over_budget(self, method, path, body):
        self.refused(429, "circuit_breaking_exception", method, path, body)

    def test_a_parsed_body_counts(self):
        clause = '{"terms":{"n":[' + ",".join("1" * 65_000) + "]}}"
        self.assert_over_budget(
            "POST", "/large/_search", '{"query":{"bool":{"should":[' + ",".join([clause] * 40) + "]}}}"
        )

    def test_the_query_of_a_scroll_counts_until_it_is_closed(self):
        body = {"size": 1, "query": {"bool": {"must_not": {"ids": {"values": [f"{n:040}" for n in range(10_000)]}}}}}
        self.eventually(lambda: self.send("POST", "/large/_search?scroll=10m", body)[0] == 429)
        self.assertLess(self.ok("DELETE", "/_search/scroll/_all")["num_freed"], 50)
        self.assertEqual(self.ids("large", body), ["0"])

    def test_an_error_does_not_multiply_a_long_name(self):
        name = "i" * 1_000_000
        (doc,) = self.ok("POST", "/_mget", {"docs": [{"_index": name, "_id": "1"}]})["docs"]
        self.assertEqual(doc["error"]["type"], "index_not_found_exception")
        self.assertLess(len(json.dumps(doc["error"])), len(name) / 2)

    def test_a_page_is_charged_for_little_more_than_its_size(self):
        self.load("large", [{"b": LARGE}] * 130)
        self.assertEqual(len(self.ids("large", {"size": 130})), 130)

    def test_a_highlight_counts(self):
        self.load("words", [{"t": "a " * 30_000}])
        field = {"number_of_fragments": 0, "pre_tags": ["x" * 2000], "post_tags": ["y"]}
        body = {"query": {"match": {"t": "a"}}, "highlight": {"fields": {"t": field}}}
        self.assert_over_budget("POST", "/words/_search", body)

    def test_a_refused_change_changes_nothing(self):
        mapping = '{"mappings":{"_meta":{"list":[' + ",".join("1" * 2_000_000) + "]}}}"
        self.assert_over_budget("PUT", "/never", mapping)
        self.assertEqual(self.send("HEAD", "/never")[0], 404)

    def test_a_multi_search_and_a_multi_get_may_answer_more_than_the_budget(self):
        responses = self.ok("POST", "/large/_msearch", "".join(f'{{}}\n{{"from":{n}}}\n' for n in range(40)))[
            "responses"
        ]
        self.assertEqual([response["hits"]["hits"][0]["_id"] for response in responses], [str(n) for n in range(40)])
        self.assertEqual({len(response["hits"]["hits"]) for response in responses}, {10})
        ids = [str(n % 80) for n in range(400)]
        docs = self.ok("POST", "/large/_mget", {"ids": ids})["docs"]
        self.assertEqual([(doc["_id"], doc["_source"]["b"]) for doc in docs], [(id, LARGE) for id in ids])

    def test_one_search_of_several_is_refused_alone(self):
        greedy = {"size": 80, "script_fields": {str(n): {"script": "params._source.b"} for n in range(5)}}
        responses = self.ok("POST", "/large/_msearch?max_concurrent_searches=1", [{}, {}, {}, greedy, {}, {}])[
            "responses"
        ]
        self.assertEqual([response["status"] for response in responses], [200, 429, 200])

    def test_updates_that_return_more_than_the_budget_are_refused_one_by_one(self):
        lines = [line for n in range(400) for line in ({"update": {"_id": str(n % 80)}}, {"doc": {"seen": n}})]
        items = [item["update"] for item in self.ok("POST", "/large/_bulk?_source=true", lines)["items"]]
        self.assertEqual({item["status"] for item in items}, {200, 429})
        last_written = {item["_id"]: n for n, item in enumerate(items) if item["status"] == 200}
        docs = self.ok("POST", "/large/_mget?_source=seen", {"ids": list(last_written)})["docs"]
        self.assertEqual({doc["_id"]: doc["_source"]["seen"] for doc in docs}, last_written)

    def test_a_bulk_and_a_reindex_may_write_more_than_the_budget(self):
        self.ok("PUT", "/large/_settings", {"refresh_interval": -1})
        self.load("large", [{"b": LARGE}] * 300)
        self.ok("PUT", "/copy", {"mappings": {"enabled": False}, "settings": {"refresh_interval": -1}})
        done = self.ok("POST", "/_reindex", {"source": {"index": "large", "size": 10}, "dest": {"index": "copy"}})
        self.assertEqual((done["created"], done["failures"]), (300, []))

    def test_a_response_counts_until_it_is_read(self):
        readers, statuses = [], []
        for _ in range(6):
            readers.append(ask_without_reading(self.server, "/large/_search?size=80"))
            self.addCleanup(readers[-1].close)
            statuses.append(int(readers[-1].recv(12, socket.MSG_WAITALL)[9:]))
        self.assertEqual((statuses[0], statuses[-1]), (200, 429))
        self.assertLessEqual(used_budget(self.server), BUDGET * 9 / 8)
        self.assertEqual(self.ids("large", {"size": 1}), ["0"])
        for reader in readers:
            reader.close()
        self.eventually(lambda: self.send("GET", "/large/_search?size=80")[0] == 200)

    def test_a_streamed_response_is_the_same_in_every_form(self):
        path = "/large/_search?size=40"
        hits = [{"_id": str(n), "_source": {"n": n, "b": LARGE}} for n in range(40)]
        for params in ("", "&pretty", "&filter_path=hits.hits._id,**._source", "&pretty&filter_path=-took,-**._score"):
            for coding, decode in (("identity", bytes), ("gzip", gzip.decompress)):
                reply, raw = exchange(
                    self.server, "GET", path + params, None, {"accept-encoding": coding, "x-opaque-id": "7"}
                )
                self.assertEqual(
                    (reply.getheader("transfer-encoding"), reply.getheader("x-opaque-id")), ("chunked", "7")
                )
                got = json.loads(decode(raw))["hits"]["hits"]
                self.assertEqual([{key: hit[key] for key in ("_id", "_source")} for hit in got], hits)
        reply, raw = exchange(self.server, "GET", path + "&filter_path=hits.total.value")
        self.assertEqual((reply.getheader("content-length"), raw), ("31", b'{"hits":{"total":{"value":80}}}'))

    def test_a_connection_goes_on_after_a_streamed_response(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=120)
        self.addCleanup(connection.close)
        for size in (30, 1, 30, 0):
            connection.request("GET", f"/large/_search?size={size}")
            self.assertEqual(len(json.load(connection.getresponse())["hits"]["hits"]), size)

    def test_http_1_0_gets_no_chunks(self):
        with ask_without_reading(self.server, "/large/_search?size=30", "1.0") as connection:
            head, body = connection.makefile("rb").read().split(b"\r\n\r\n", 1)
        self.assertIn(b"connection: close", head)
        self.assertEqual(len(json.loads(body)["hits"]["hits"]), 30)


class StalledReaderTest(unittest.TestCase):
    def test_a_client_that_stops_reading_is_dropped_and_its_searches_end(self):
        server = Server("--set", "http.stall_timeout=2s")
        self.addCleanup(server.close)
        server.ok("PUT", "/large", {"mappings": {"enabled": False}})
        server.ok("PUT", "/large/_doc/1?refresh", {"b": LARGE * 10})
        searches = "%7B%7D%0A%7B%7D%0A" * 1000
        path = f"/large/_msearch?source_content_type=application/x-ndjson&source={searches}"
        with ask_without_reading(server, path) as connection:
            self.assertEqual(connection.recv(12, socket.MSG_WAITALL), b"HTTP/1.1 200")
            ServerTest.eventually(self, lambda: "msearch" not in json.dumps(server.ok("GET", "/_tasks")))
        self.assertLess(server.ok("GET", "/large/_stats")["_all"]["total"]["search"]["query_total"], 100)


class ManyBulksTest(ServerTest):
    def test_more_waiting_writes_than_a_process_may_have_stacks(self):
        self.create("wide", shards=150, refresh_interval="2s")
        acknowledged = small_bulks(self.server, clients=250, shards=150)
        self.assertGreater(acknowledged, 0)
        self.assertEqual(self.ok("GET", "/wide/_count")["count"], acknowledged)


class ClusterBudgetTest(ClusterTest):
    node_count = 2

    def test_waiting_writes_are_visible_on_every_copy(self):
        first, second = self.nodes
        first.ok("PUT", "/wide", {"settings": {"number_of_shards": 10}})
        self.cluster.settle()
        acknowledged = small_bulks(first, clients=50, shards=10)
        self.assertEqual(acknowledged, 1500)
        for node in (first, second):
            self.assertEqual(node.ok("GET", "/wide/_count?preference=_only_local")["count"], acknowledged)

    def test_work_for_another_node_counts(self):
        holder = self.nodes[0]
        holder.ok("PUT", "/words", {"settings": {"number_of_replicas": 0}})
        holder.ok("PUT", "/words/_doc/1?refresh", {"t": "a " * 30_000})
        holder.ok("PUT", "/_cluster/settings", {"transient": {"indices.breaker.request.limit": f"{BUDGET}b"}})
        self.addCleanup(holder.ok, "PUT", "/_cluster/settings", {"transient": {"indices.breaker.request.limit": None}})
        field = {"number_of_fragments": 0, "pre_tags": ["x" * 2000], "post_tags": ["y"]}
        body = {"query": {"match": {"t": "a"}}, "highlight": {"fields": {"t": field}}}
        self.assertEqual([node.send("POST", "/words/_search", body)[0] for node in self.nodes], [429, 429])
