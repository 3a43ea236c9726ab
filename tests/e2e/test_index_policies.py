"""Index policies: what they do to an index and when, and what they never do."""

from harness import ServerTest
from policies import ISM, QUICK_FAILURE, backing_indices, policy, state

DELETE = {"delete": {}}
AT = {"@timestamp": 1}


class IndexPolicies(ServerTest):
    has_repositories = True

    def put(self, name, *states, **claim):
        self.addCleanup(self.send, "DELETE", f"{ISM}/policies/{name}")
        return self.ok("PUT", f"{ISM}/policies/{name}", policy(*states, **claim))

    def manage(self, index, *states):
        self.put(index, *states)
        self.assertEqual(self.ok("POST", f"{ISM}/add/{index}", {"policy_id": index})["updated_indices"], 1)

    def explain(self, index):
        return self.ok("GET", f"{ISM}/explain/{index}")[index]

    def await_message(self, index, words):
        self.eventually(lambda: words in str(self.explain(index)["info"]))
        return self.explain(index)

    def await_failure(self, index):
        self.eventually(lambda: self.explain(index)["retry_info"]["failed"])
        return self.explain(index)

    def exists(self, index):
        return self.send("HEAD", f"/{index}")[0] == 200

    def settings(self, index):
        return self.ok("GET", f"/{index}/_settings?flat_settings")[index]["settings"]

    def stream_template(self):
        self.ok("PUT", "/_index_template/logs", {"index_patterns": ["logs*"], "data_stream": {}})
        self.addCleanup(self.ok, "DELETE", "/_index_template/logs")

    def test_a_policy_is_replaced_only_by_whoever_has_read_it(self):
        path = f"{ISM}/policies/p"
        stored = self.put("p", state("a", {"read_only": {}}))
        self.assertEqual(stored["policy"]["policy"]["states"][0]["actions"][0]["retry"]["count"], 3)
        self.refused(409, "version conflict", "PUT", path, policy(state("b")))
        read = self.ok("GET", path)
        self.assertEqual(self.ok("PUT", f"{path}?if_seq_no={read['_seq_no']}&if_primary_term=1", read)["_version"], 2)
        self.refused(409, "version conflict", "PUT", f"{path}?if_seq_no={read['_seq_no']}&if_primary_term=1", read)
        self.assertEqual([found["_id"] for found in self.ok("GET", f"{ISM}/policies")["policies"]], ["p"])
        self.assertEqual(self.ok("DELETE", path)["result"], "deleted")
        self.assertEqual(self.send("HEAD", path)[0], 404)

    def test_a_bad_policy_is_refused_with_its_fault(self):
        self.put("held", state("a"), pattern="a*")
        for body, words in [
            (policy(state("a", then="b")), "has no state [b]"),
            (policy(state("a"), state("a")), "two states"),
            (policy(state("a", {"shrink": {}})), "[shrink] is not supported"),
            (policy(state("a", {"rollover": {"min_age": "1d"}})), "min_age"),
            (policy(state("a", {"rollover": {"min_doc_count": 0}})), "greater than 0"),
            (policy(state("a", DELETE, {"read_only": {}})), "after its [delete]"),
            (policy(state("a", then="a", min_index_age="14")), "min_index_age"),
            (policy(state("a", then="a", min_index_age="1M")), "months have no unit"),
            (policy(state("a", then="a", min_index_age="-1")), "at least 1ms"),
            (policy(state("a", then="a", min_index_age="1d", min_doc_count=1)), "exactly one"),
            (policy(state("a", {"snapshot": {"repository": "r", "snapshot": "a,b"}})), "Invalid snapshot name"),
            (policy(state("a", {"replica_count": {"number_of_replicas": -1}})), "number_of_replicas"),
            (policy(state("a"), pattern="*b"), "different priority"),
            (policy(state("a" * 40_000)), "at most"),
        ]:
            with self.subTest(words):
                self.refused(400, words, "PUT", f"{ISM}/policies/bad", body)

    def test_the_template_of_the_highest_priority_adopts_new_indices_only(self):
        self.create("a-old")
        self.put("low", state("a"), pattern="*")
        self.put("high", state("a"), pattern="a-*", priority=5)
        for name in "a-new", "b", ".own":
            self.create(name)
        self.create("a-exempt", **{"plugins.index_state_management.auto_manage": False})
        found = self.ok("GET", f"{ISM}/explain")
        self.assertEqual(found.pop("total_managed_indices"), 2)
        self.assertEqual({name: shown["policy_id"] for name, shown in found.items()}, {"a-new": "high", "b": "low"})
        self.assertEqual(list(self.ok("POST", f"{ISM}/explain", {"filter": {"policy_id": "low"}})), ["b", "total_managed_indices"])
        self.assertIn("already has a policy", str(self.ok("POST", f"{ISM}/add/b", {"policy_id": "high"})))
        self.assertEqual(self.ok("POST", f"{ISM}/remove/a-*")["updated_indices"], 1)
        self.assertIsNone(self.explain("a-new")["enabled"])

    def test_an_index_goes_through_every_action_when_its_conditions_are_met(self):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        self.create("a")
        actions = [{"force_merge": {"max_num_segments": 1}}, {"replica_count": {"number_of_replicas": 0}},
                   {"snapshot": {"repository": "vault", "snapshot": "of-{{ctx.index}}"}}, {"read_write": {}}, {"read_only": {}},
                   {"allocation": {"exclude": {"zone": "x"}}}, {"index_priority": {"priority": 1}}, {"close": {}}, {"open": {}}]
        self.manage("a", state("few", then="small", min_doc_count=3), state("small", then="old", min_size="1b"), state("old", *actions))
        for number in range(3):
            self.assertEqual(self.await_message("a", "Evaluating")["state"]["name"], "few")
            # Nothing refreshes or searches the index for the last.
            self.ok("PUT", f"/a/_doc/{number}?refresh={'true' if number < 2 else 'false'}", {})
        self.eventually(lambda: self.explain("a").get("policy_completed"))
        self.assertEqual((self.settings("a")["index.blocks.write"], self.settings("a")["index.number_of_replicas"]), ("true", "0"))
        self.assertEqual(len(self.ok("GET", "/_cat/segments/a?format=json")), 1)
        (snapshot,) = self.ok("GET", "/_snapshot/vault/of-a-*")["snapshots"]
        self.assertEqual((snapshot["state"], snapshot["indices"]), ("SUCCESS", ["a"]))

    def test_an_alias_rolls_over_by_count_and_its_old_indices_expire(self):
        alias = {"plugins.index_state_management.rollover_alias": "web"}
        self.ok("PUT", "/_index_template/web", {"index_patterns": ["web-*"], "template": {"settings": alias}})
        self.addCleanup(self.ok, "DELETE", "/_index_template/web")
        rollover = {"rollover": {"min_doc_count": 2, "copy_alias": True}}
        self.put("web", state("hot", rollover, then="gone", min_rollover_age="200ms"), state("gone", DELETE), pattern="web-*")
        self.ok("PUT", "/web-000001", {"aliases": {"web": {"is_write_index": True}, "all": {}}})
        for generation in 2, 3:
            self.load("web", [{}, {}])
            self.eventually(lambda wanted=[f"web-00000{generation}"]: list(self.ok("GET", "/web-*")) == wanted)
        self.assertEqual(self.ok("GET", "/web-*")["web-000003"]["aliases"], {"web": {"is_write_index": True}, "all": {}})

    def test_what_would_go_round_without_end_is_paced(self):
        self.stream_template()
        self.put("logs", state("hot", {"rollover": {}}), pattern="logs")
        self.ok("PUT", "/_data_stream/logs")
        self.create("a")
        self.manage("a", state("one", then="two"), state("two", then="one"))
        self.eventually(lambda: len(backing_indices(self.server, "logs")) == 2)
        self.await_message(".ds-logs-000002", "Pending rollover")
        self.assertEqual(self.await_message("a", "Evaluating")["state"]["name"], "two")

    def test_a_write_index_is_never_deleted(self):
        self.stream_template()
        self.put("logs", state("gone", DELETE), pattern="logs")
        self.ok("POST", "/logs/_doc", AT)
        self.assertIn("takes the writes", self.await_failure(".ds-logs-000001")["info"]["message"])
        self.ok("POST", "/logs/_rollover")
        self.assertEqual(self.ok("POST", f"{ISM}/retry/.ds-logs-000001")["updated_indices"], 1)
        self.eventually(lambda: backing_indices(self.server, "logs") == [".ds-logs-000002"])

    def test_an_index_whose_snapshot_failed_is_never_deleted(self):
        self.load("a", [{}])
        snapshot = {"snapshot": {"repository": "later", "snapshot": "s"}, "retry": {"count": 2, "delay": "10ms"}}
        self.manage("a", state("save", snapshot, then="gone"), state("gone", DELETE))
        failed = self.await_failure("a")
        self.assertEqual((failed["action"]["consumed_retries"], failed["enabled"]), (2, False))
        self.assertIn("later", failed["info"]["cause"])
        self.ok("POST", f"{ISM}/retry/a", {"state": "gone"})
        self.await_message("a", "does not delete it")
        self.ok("PUT", "/_snapshot/later", {"type": "fs", "settings": {"location": "later"}})
        self.ok("POST", f"{ISM}/retry/a", {"state": "save"})
        self.eventually(lambda: not self.exists("a"))
        (taken,) = self.ok("GET", "/_snapshot/later/*")["snapshots"]
        self.ok("POST", f"/_snapshot/later/{taken['snapshot']}/_restore?wait_for_completion=true")
        self.assertEqual(self.ids("a"), ["0"])

    def test_what_is_written_after_the_snapshot_is_stored_before_the_index_is_deleted(self):
        self.ok("PUT", "/_snapshot/late", {"type": "fs", "settings": {"location": "late"}})
        self.load("a", [{}])
        snapshot = {"snapshot": {"repository": "late", "snapshot": "s"}}
        self.manage("a", state("save", snapshot, then="gone", min_doc_count=2), state("gone", DELETE))
        self.await_message("a", "Evaluating")
        self.ok("PUT", "/a/_doc/1", {})
        self.eventually(lambda: not self.exists("a"))
        _, last = self.ok("GET", "/_snapshot/late/*")["snapshots"]
        self.ok("POST", f"/_snapshot/late/{last['snapshot']}/_restore?wait_for_completion=true")
        self.assertEqual(self.ids("a"), ["0", "1"])

    def test_an_index_stays_until_a_transform_has_read_all_of_it(self):
        self.create("day-1", {"word": {"type": "keyword"}}, refresh_interval=-1)
        self.load("day-1", [{"word": "a"}])
        path = "/_plugins/_transform/sums"
        self.ok("PUT", path, {"transform": {
            "continuous": True, "schedule": {"interval": {"period": 1, "unit": "Seconds"}}, "source_index": "day-*",
            "target_index": "sums", "groups": [{"terms": {"source_field": "word"}}]}})
        self.addCleanup(self.ok, "DELETE", f"{path}?force=true")
        self.eventually(lambda: "'day-1': 0" in str(self.ok("GET", f"{path}/_explain")))
        self.ok("POST", f"{path}/_stop")
        self.ok("POST", "/day-1/_doc", {"word": "b"})
        self.manage("day-1", state("gone", DELETE))
        self.await_message("day-1", "transform [sums]")
        self.ok("POST", "/day-1/_doc", {"word": "c"})
        self.ok("POST", f"{path}/_start")
        self.eventually(lambda: not self.exists("day-1"))
        self.assertEqual(sorted(hit["_source"]["word"] for hit in self.search("sums")["hits"]["hits"]), ["a", "b", "c"])

    def test_an_action_times_out_and_a_missing_alias_is_named(self):
        self.create("a")
        self.manage("a", state("hot", {"rollover": {}} | QUICK_FAILURE))
        self.assertIn("Missing rollover_alias", self.await_failure("a")["info"]["message"])
        self.ok("PUT", "/b-1", {"aliases": {"b": {}}, "settings": {"plugins.index_state_management.rollover_alias": "b"}})
        self.manage("b-1", state("hot", {"rollover": {"min_index_age": "1d"}, "timeout": "100ms"}))
        self.assertEqual(self.await_failure("b-1")["info"]["message"], "Action timed out")

    def test_an_index_keeps_its_policy_until_it_is_given_another(self):
        self.create("a")
        self.manage("a", state("wait", then="gone", min_index_age="1d"), state("gone", DELETE))
        self.ok("PUT", "/_cluster/settings", {"transient": {"plugins.index_state_management.enabled": False}})
        sooner = policy(state("wait", then="gone", min_index_age="1ms"), state("gone", DELETE))
        self.ok("PUT", f"{ISM}/policies/a?if_seq_no=0&if_primary_term=1", sooner)
        self.assertIn("1d", str(self.ok("GET", f"{ISM}/explain/a?show_policy=true")))
        change = {"policy_id": "a", "include": [{"state": "gone"}]}
        self.assertEqual(self.ok("POST", f"{ISM}/change_policy/a", change)["updated_indices"], 0)
        self.ok("POST", f"{ISM}/change_policy/a", {"policy_id": "a"})
        self.assertEqual((self.explain("a")["policy_seq_no"], self.explain("a")["state"]["name"]), (1, "wait"))
        self.ok("PUT", "/_cluster/settings", {"transient": {"plugins.index_state_management.enabled": None}})
        self.eventually(lambda: not self.exists("a"))
        self.create("a")
        self.assertIsNone(self.explain("a")["enabled"])
