"""`troupe migrate`, from another Troupe, and from the OpenSearch at OPENSEARCH_URL if that is set."""

import http.client
import http.server
import os
import re
import threading
import unittest
from urllib.parse import urlsplit

import application
import scenario
from command_harness import CommandTest
from harness import Client, Server, ServerTest
from policies import ISM, policy, state


class Gate(http.server.ThreadingHTTPServer):
    """Passes on GET requests alone, and fails once it has passed `pages_left` pages of documents."""

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), GateHandler)
        self.behind, self.pages_left, self.url = port, None, f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class GateHandler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.pages_left is not None and "range" in self.path:
            self.server.pages_left -= 1
            if self.server.pages_left < 0:
                return
        connection = http.client.HTTPConnection("127.0.0.1", self.server.behind, timeout=120)
        connection.request("GET", self.path)
        reply = connection.getresponse()
        body = reply.read()
        connection.close()
        self.send_response(reply.status)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class MigrationTest(CommandTest):
    def start(self, source):
        self.source, self.gate = source, Gate(source.port)
        self.addCleanup(self.gate.server_close)
        self.addCleanup(self.gate.shutdown)
        self.addCleanup(application.remove, self.server)
        application.install(source)

    def migrate(self, *options, status=0):
        done = self.troupe("migrate", "--from", self.gate.url, *options, status=status)
        return done.stdout + done.stderr

    def copied(self, *options, status=0):
        return int(re.search(r"Copied ([\d,]+) doc", self.migrate(*options, status=status))[1].replace(",", ""))

    def assert_agreement(self):
        reads = ["/app*/_mapping", "/app*/_alias", "/app*/_settings/*blocks*,*pipeline,*creation_date,*analysis*",
                 "/_template/app*", "/_index_template/app*", "/_component_template/app*", "/_ingest/pipeline/app*",
                 "/_resolve/index/app*", "/app-orders/_doc/spelt?routing=u1"]
        for method, path, body in [("GET", path, None) for path in reads] + [("POST", *search) for search in application.searches()]:
            theirs, ours = (scenario.stable(server.ok(method, path, body)) for server in (self.source, self.server))
            self.assertTrue(scenario.same(theirs, ours, 1e-5), f"{path} {body}\n{theirs}\n{ours}")

    def check_an_interrupted_migration(self):
        self.assertIn("Nothing would be refused", self.migrate("--check"))
        self.assertEqual(self.ok("GET", "/*?expand_wildcards=all"), {})
        self.gate.pages_left = 10
        self.assertIn("run it again", self.migrate(status=1))
        self.gate.pages_left = None
        self.assertIn("the counts agree", self.migrate())
        self.assert_agreement()
        self.assertEqual(self.copied(), 0)
        self.assertEqual(self.ok("POST", "/app-logs/_doc", {"@timestamp": 1})["_index"], ".ds-app-logs-000004")


class FromTroupe(MigrationTest):
    def setUp(self):
        super().setUp()
        source = Server()
        self.addCleanup(source.close)
        self.start(source)

    def test_searches_agree_after_an_interrupted_migration(self):
        self.check_an_interrupted_migration()

    def test_a_second_pass_copies_what_has_changed_and_notices_deletions(self):
        application.bulk(self.source, "app-shop", application.products(range(application.PRODUCTS, 9000)))
        everything = self.copied("--first-pass")
        application.bulk(self.source, "app-shop", application.products(range(9000, 9010)))
        self.source.ok("POST", "/app-shop/_update/p%2F7?refresh", {"doc": {"fresh": True}})
        self.source.ok("POST", "/app-logs/_doc?refresh", {"@timestamp": 999})
        self.assertLess(self.copied("--first-pass"), everything / 2)
        self.assertTrue(self.ok("GET", "/app-shop-1/_doc/p%2F7")["_source"]["fresh"])
        self.source.ok("DELETE", "/app-shop/_doc/p%2F8?refresh")
        self.assertRegex(self.migrate(status=2), r"app-shop-1 +9,009 +9,010 +differs")
        self.assertEqual((self.send("HEAD", "/app-shop")[0], self.count("app-logs")), (404, 121))
        self.ok("DELETE", "/app-shop-1")
        self.migrate()
        self.assertEqual(self.count("app-shop"), self.source.ok("GET", "/app-shop/_count")["count"])

    def test_what_is_refused_is_reported_before_anything_changes(self):
        self.source.ok("PUT", "/app-bare", {"mappings": {"_source": {"enabled": False}}})
        self.source.ok("PUT", "/app-shut")
        self.source.ok("POST", "/app-shut/_close")
        self.load("app-orders", [{"own": True}])
        self.ok("PUT", "/_scripts/app-boost", {"script": {"lang": "painless", "source": "1"}})
        report = self.migrate(status=2)
        self.assertEqual(re.findall(r"Refused: \w+ \[(.*?)\]", report), ["app-boost", "app-bare", "app-orders", "app-shut"])
        self.assertEqual(list(self.ok("GET", "/*")), ["app-orders"])
        self.migrate("--skip-refused", "--indices", "app-*,-app-logs", status=2)
        self.assertEqual({name: self.count(name) for name in self.ok("GET", "/*")}, {"app-orders": 1, "app-shop-1": application.PRODUCTS})
        self.assertIn("no index or data stream [ap]", self.migrate("--indices", "ap", status=1))
        self.assertIn("same cluster", self.troupe("migrate", "--from", self.server.url, status=1).stderr)

    def test_later_runs_follow_the_source_and_take_nothing_from_templates(self):
        self.source.ok("PUT", "/app-gone")
        self.migrate("--first-pass")
        self.source.ok("DELETE", "/app-gone")
        self.source.ok("PUT", "/app-orders/_settings", {"max_result_window": None, "max_terms_count": 7})
        self.assertIn("unfinished copy [app-gone]", self.migrate("--indices", "app-orders,app-shop-1"))
        self.assertEqual(self.ok("GET", "/app-orders/_settings/*max_*"), self.source.ok("GET", "/app-orders/_settings/*max_*"))
        self.source.ok("PUT", "/app-orders-2?apply_templates=false")
        self.source.ok("POST", "/app-shop/_rollover")
        self.ok("DELETE", "/app-gone")
        self.migrate()
        for path in "/app*/_alias", "/app*/_mapping":
            self.assertEqual(self.ok("GET", path), self.source.ok("GET", path))
        self.source.ok("POST", "/app-logs/_rollover")
        self.assertIn("has the data stream [app-logs] already", self.migrate(status=2))

    def test_writes_that_no_search_finds_yet_are_no_success(self):
        self.source.ok("PUT", "/app-slow", {"settings": {"refresh_interval": -1}})
        self.source.ok("POST", "/app-slow/_doc", {})
        self.assertIn("may lack the last writes", self.migrate("--indices", "app-slow", status=2))
        self.source.ok("POST", "/app-slow/_refresh")
        self.assertEqual(self.copied("--indices", "app-slow"), 1)

    def test_an_index_goes_on_in_the_state_of_its_policy(self):
        waits = policy(state("new", then="kept"), state("kept", then="gone", min_index_age="9d"), state("gone", {"delete": {}}))
        self.source.ok("PUT", f"{ISM}/policies/app", waits)
        self.source.ok("POST", f"{ISM}/add/app-logs", {"policy_id": "app", "state": "kept"})
        self.source.ok("POST", "/_plugins/_sm/policies/app", {
            "creation": {"schedule": {"cron": {"expression": "0 0 29 2 *"}}}, "snapshot_config": {"repository": "r"}})
        self.addCleanup(self.send, "DELETE", f"{ISM}/policies/app")
        self.addCleanup(self.send, "DELETE", "/_plugins/_sm/policies/app")
        self.assertIn("% of 3,421 documents", self.on_terminal("migrate", "--from", self.gate.url))
        self.migrate()
        self.assertEqual(self.ok("POST", f"{ISM}/explain", {"filter": {"state": "kept"}})["total_managed_indices"], 4)
        self.assertEqual(self.ok("GET", "/_plugins/_sm/policies")["total_policies"], 1)


class DefinitionChecks(ServerTest):
    def test_each_is_tried_with_those_before_it_and_none_is_stored(self):
        script = {"script": {"lang": "painless", "source": "ctx.a = 1"}}
        self.ok("PUT", "/_scripts/held", script)
        tried = [
            ("script", "held", script, "same"),
            ("script", "odd", {"script": {"lang": "painless", "source": "new Thread()"}}, "refused"),
            ("pipeline", "p", {"processors": [{"script": {"id": "held"}}]}, "new"),
            ("cluster_setting", "s", {"persistent": {"search.max_buckets": "9"}}, "new"),
            ("component_template", "c", {"template": {"settings": {"number_of_shards": 2}}}, "new"),
            ("index_template", "t", {"index_patterns": ["t"], "composed_of": ["c"], "data_stream": {}}, "new"),
            ("data_stream", "t", {}, "new"),
            ("data_stream", "u", {}, "refused"),
            ("index", "a", {"aliases": {"b": {}}}, "new"),
            ("index", "b", {}, "refused"),
            ("policy", "p", policy(state("a")), "new"),
        ]
        body = {"definitions": [{"kind": kind, "name": name, "body": body} for kind, name, body, _ in tried]}
        for _ in range(2):
            results = self.ok("POST", "/_definitions/_check", body)["definitions"]
            self.assertEqual([found["result"] for found in results], [wanted[3] for wanted in tried])


@unittest.skipUnless("OPENSEARCH_URL" in os.environ, "set OPENSEARCH_URL to an empty OpenSearch on this machine")
class FromOpenSearch(MigrationTest):
    def setUp(self):
        super().setUp()
        source = Client(urlsplit(os.environ["OPENSEARCH_URL"]).port)
        self.addCleanup(application.remove, source)
        self.start(source)

    def test_searches_agree_after_an_interrupted_migration(self):
        self.check_an_interrupted_migration()

    def test_a_shrunk_index_and_one_without_a_mapping_are_copied_whole(self):
        self.source.ok("PUT", "/app-empty")
        self.source.ok("PUT", "/app-wide", {"settings": {"number_of_shards": 7, "number_of_replicas": 0}})
        application.bulk(self.source, "app-wide", application.products(range(2000)))
        self.source.ok("PUT", "/app-wide/_block/write")
        self.source.ok("POST", "/app-wide/_shrink/app-narrow", {"settings": {"max_result_window": 9}})
        self.migrate("--indices", "app-empty,app-narrow")
        self.assertEqual((self.count("app-empty"), self.count("app-narrow")), (0, 2000))

    def test_what_troupe_lacks_is_reported_by_name(self):
        self.source.ok("PUT", "/app-alerts", {"mappings": {"properties": {"query": {"type": "percolator"}}}})
        self.assertRegex(self.migrate(status=2), r"Refused: index \[app-alerts\].*percolator")
        self.assertEqual(self.ok("GET", "/*?expand_wildcards=all"), {})
