"""Snapshots on a schedule, their expiry, and cron schedules."""

import signal
import time
from datetime import datetime, timedelta, timezone

from harness import ServerTest

PATH = "/_plugins/_sm/policies/often"
EACH_SECOND = {"schedule": {"interval": {"period": 1, "unit": "Seconds"}}}


class SnapshotPolicies(ServerTest):
    has_repositories = True

    def setUp(self):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": self._testMethodName}})
        self.load("books", [{"n": 1}])

    def start(self, creation, condition, **config):
        self.addCleanup(self.ok, "DELETE", PATH)
        return self.ok("POST", PATH, {"creation": creation, "deletion": {"condition": condition},
                                      "snapshot_config": {"repository": "vault"} | config})

    def names(self):
        return {taken["snapshot"] for taken in self.ok("GET", "/_snapshot/vault/*")["snapshots"] if taken["state"] == "SUCCESS"}

    def explain(self):
        return self.ok("GET", f"{PATH}/_explain")["policies"][0]

    def test_only_its_own_oldest_snapshots_expire_across_a_crash(self):
        self.ok("PUT", "/_snapshot/vault/often-by-hand?wait_for_completion=true")
        self.start(EACH_SECOND, {"max_count": 2}, date_format="yyyy", metadata={"by": "test"})
        seen = set()
        self.eventually(lambda: seen.update(self.names()) or len(seen) > 2)
        self.server.restart(signal.SIGKILL)
        self.eventually(lambda: seen.update(self.names()) or (len(seen) > 4 and len(self.names()) == 3))
        self.ok("POST", f"{PATH}/_stop")
        self.assertIn("often-by-hand", self.names())
        for name in seen - {"often-by-hand"}:
            self.assertRegex(name, r"^often-\d{4}-[a-z0-9]{8}$")
        self.assertFalse(self.explain()["enabled"])

    def test_the_last_good_snapshot_outlives_its_age_while_new_ones_fail(self):
        self.start(EACH_SECOND | {"time_limit": "1ms"}, {"max_age": "1ms"}, indices="books")
        self.eventually(self.names)
        self.ok("DELETE", "/books")
        failed = self.eventually(lambda: (run := self.explain()["creation"]["latest_execution"])["status"] == "TIME_LIMIT_EXCEEDED" and run)
        self.assertIn("books", failed["info"]["cause"])
        self.eventually(lambda: self.explain()["deletion"].get("latest_execution", {}).get("end_time", 0) > failed["end_time"])
        self.assertEqual(len(self.names()), 1)

    def test_a_cron_schedule_is_in_its_zone_and_a_policy_reads_back(self):
        created = self.start({"schedule": {"cron": {"expression": "0 3 * * *", "timezone": "Asia/Seoul"}}}, {"max_age": "7d"})
        due = datetime.fromtimestamp(self.explain()["creation"]["trigger"]["time"] / 1000, timezone(timedelta(hours=9)))
        self.assertEqual((due.hour, due.minute), (3, 0))
        self.assertTrue(-60 < due.timestamp() - time.time() <= 86400)
        self.assertEqual(self.ok("GET", PATH), created)
        self.refused(409, "version conflict", "POST", PATH, created["sm_policy"])
        self.ok("PUT", f"{PATH}?if_seq_no=0&if_primary_term=1", created["sm_policy"] | {"enabled": False})
        for switch in "_start", "_stop", "_start":
            self.ok("POST", f"{PATH}/{switch}")
        (listed,) = self.ok("GET", "/_plugins/_sm/policies")["policies"]
        self.assertEqual((listed["_id"], listed["_version"], listed["sm_policy"]["enabled"]), ("often-sm-policy", 5, True))

    def test_a_bad_policy_is_refused_with_its_fault(self):
        good = {"creation": EACH_SECOND, "snapshot_config": {"repository": "vault"}}
        for change, words in [
            ({"creation": {"schedule": {"cron": {"expression": "0 25 * * *"}}}}, "hour"),
            ({"creation": {"schedule": {"cron": {"expression": "* * * * *", "timezone": "Mars"}}}}, "Mars"),
            ({"creation": None}, "needs a [creation]"),
            ({"deletion": {"condition": {}}}, "max_age"),
            ({"deletion": {"condition": {"max_count": 1, "min_count": 2}}}, "less than"),
            ({"notification": {"channel": {"id": "a"}}}, "notification"),
            ({"snapshot_config": {"repository": "vault", "date_format": "yyyy/MM"}}, "Invalid snapshot name"),
        ]:
            with self.subTest(words):
                self.refused(400, words, "POST", PATH, good | change)

    def test_a_transform_waits_for_its_cron_time(self):
        for name, expression in {"soon": "* * * * *", "seldom": "0 0 29 2 *"}.items():
            schedule = {"cron": {"expression": expression, "timezone": "UTC"}}
            stored = self.ok("PUT", f"/_plugins/_transform/{name}", {"transform": {
                "schedule": schedule, "source_index": "books", "target_index": name, "groups": [{"terms": {"source_field": "n"}}]}})
            self.addCleanup(self.ok, "DELETE", f"/_plugins/_transform/{name}?force=true")
            self.assertEqual(stored["transform"]["schedule"], schedule)
        self.eventually(lambda: "finished" in str(self.ok("GET", "/_plugins/_transform/soon/_explain")), 120)
        self.assertEqual(self.send("HEAD", "/seldom")[0], 404)
