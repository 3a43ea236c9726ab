"""Data streams beyond what the reference shows: restarts, snapshots, loading, and rights on streams and aliases."""

import signal

from command_harness import CommandTest
from harness import Server
from policies import ISM, backing_indices
from test_access import SecuredTest, basic

TEMPLATE = {"index_patterns": ["logs-s*"], "data_stream": {}}
AT = {"@timestamp": 1}


class DataStreams(CommandTest):
    has_repositories = True

    def setUp(self):
        super().setUp()
        self.ok("PUT", "/_index_template/logs", TEMPLATE)

    def test_a_stream_outlives_a_crash_and_comes_back_from_a_snapshot(self):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        self.ok("POST", "/logs-s/_doc", AT)
        self.ok("POST", "/logs-s/_rollover")
        self.ok("POST", "/logs-s/_doc", AT)
        self.server.restart(signal.SIGKILL)
        indices = backing_indices(self.server, "logs-s")
        self.assertEqual(indices, [".ds-logs-s-000001", ".ds-logs-s-000002"])
        self.refused(400, "write indices", "POST", f"/{indices[1]}/_close")
        taken = self.ok("PUT", "/_snapshot/vault/s?wait_for_completion=true", {"indices": "logs-s"})
        self.assertEqual(taken["snapshot"]["data_streams"], ["logs-s"])
        self.ok("DELETE", "/_data_stream/logs-s")
        self.ok("POST", "/_snapshot/vault/s/_restore?wait_for_completion=true", {"indices": "logs-s"})
        self.assertEqual(self.ok("POST", "/logs-s/_doc?refresh", AT)["_index"], indices[1])
        self.assertEqual((backing_indices(self.server, "logs-s"), self.count("logs-s")), (indices, 3))

    def test_a_file_is_loaded_into_a_stream(self):
        name = self.write("a.csv", "@timestamp,word\n2027-01-05T09:00:00Z,hello\n")
        for count in 1, 2:
            self.troupe("load", name, "--index", "logs-s")
            self.assertEqual(self.count("logs-s"), count)
        self.assertEqual(backing_indices(self.server, "logs-s"), [".ds-logs-s-000001"])


class RightsOnNames(SecuredTest):
    def setUp(self):
        self.prepare("root", "reader", "writer", "keeper")
        self.server = Server("--users", self.users)
        self.addCleanup(self.server.close)

    def expect(self, status, user, method, path, body=None):
        got, reply = self.server.send(method, path, body, basic(user))
        self.assertEqual(got, status, (user, method, path, reply))
        return reply

    def test_a_right_on_a_stream_holds_for_its_indices(self):
        self.expect(200, "root", "PUT", "/_index_template/logs", TEMPLATE | {"index_patterns": ["logs-s*", "secret"]})
        self.expect(201, "root", "POST", "/secret/_doc", AT)
        self.expect(403, "reader", "POST", "/logs-s/_doc", AT)
        self.expect(201, "writer", "PUT", "/logs-s/_create/1?refresh", AT)
        self.expect(200, "reader", "GET", "/.ds-logs-s-000001/_doc/1")
        self.assertEqual(self.expect(200, "reader", "GET", "/*,.ds-*/_count?expand_wildcards=all")["count"], 1)
        for path in "/_data_stream", "/_data_stream/_stats", "/_resolve/index/*,secret?expand_wildcards=all", f"{ISM}/explain/*":
            self.assertNotIn("secret", str(self.expect(200, "reader", "GET", path)))
        self.assertEqual(len(self.expect(200, "reader", "GET", "/_resolve/index/*")["data_streams"]), 1)
        for method, path in ("POST", "/{}/_rollover"), ("DELETE", "/_data_stream/{}"), ("PUT", "/_data_stream/{}"):
            self.expect(403, "writer", method, path.format("logs-s"))
            self.expect(403, "keeper", method, path.format("secret"))
            self.expect(200, "keeper", method, path.format("logs-s"))
        self.expect(403, "keeper", "POST", f"{ISM}/remove/logs-s")

    def test_aliases_and_rollover_need_admin_on_their_indices_alone(self):
        self.expect(200, "root", "PUT", "/secret", {"aliases": {"mixed": {}, "theirs": {}}})
        self.expect(200, "root", "PUT", "/logs-1", {"aliases": {"mixed": {}}})
        self.expect(403, "writer", "PUT", "/logs-1/_alias/logs-now")
        self.expect(200, "keeper", "PUT", "/logs-1/_alias/logs")
        self.assertEqual(self.expect(200, "keeper", "POST", "/logs/_rollover")["new_index"], "logs-000002")
        self.expect(403, "keeper", "POST", "/logs/_rollover/elsewhere")
        for action in {"add": {"index": "secret", "alias": "logs-x"}}, {"add": {"index": "logs-1", "alias": "theirs"}}, {
                "remove_index": {"index": "secret"}}, {"remove": {"index": "secret", "alias": "mixed"}}:
            self.expect(403, "keeper", "POST", "/_aliases", {"actions": [action]})
        for user, path in ("reader", "/mixed/_search"), ("keeper", "/mixed/_rollover"):
            reason = self.expect(403, user, "POST", path)["error"]["reason"]
            self.assertIn("it is an alias", reason)
            self.assertNotIn("secret", reason)
