import itertools
import shutil
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Server, ServerTest

WAIT = "wait_for_completion=true"
AS_COPY = {"rename_pattern": "(.+)", "rename_replacement": "copy-$1", "include_aliases": False}


class SnapshotTest(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="troupe-repo-"))).resolve()
        cls.server_args = ("--set", f"path.repo={cls.root}")
        super().setUpClass()

    def setUp(self):
        self.ok("PUT", "/_snapshot/vault", {"type": "fs", "settings": {"location": "vault"}})
        self.addCleanup(shutil.rmtree, self.root / "vault")
        self.create("books", {"title": {"type": "text"}}, shards=2)
        self.load("books", [{"title": f"volume {n}"} for n in range(50)])

    def contents(self, index, server=None):
        body = {"size": 10000, "version": True}
        hits = (server or self.server).ok("POST", f"/{index}/_search", body)["hits"]["hits"]
        return {hit["_id"]: (hit["_version"], hit["_source"]) for hit in hits}

    def snapshot(self, name, body=None):
        return self.ok("PUT", f"/_snapshot/vault/{name}?{WAIT}", body)["snapshot"]

    def restore(self, name, body=None):
        return self.ok("POST", f"/_snapshot/vault/{name}/_restore?{WAIT}", body)["snapshot"]

    def stored_segments(self):
        return sorted((self.root / "vault/troupe-segments").iterdir())

    def test_a_restored_index_is_as_it_was_and_takes_writes(self):
        self.ok("DELETE", "/books/_doc/3?refresh")
        self.ok("PUT", "/books/_doc/4?refresh", {"title": "revised", "pages": 7})
        before = self.contents("books")
        self.assertEqual(self.snapshot("monday")["shards"], {"total": 2, "failed": 0, "successful": 2})
        self.ok("DELETE", "/books/_doc/5?refresh")

        self.assertEqual(self.restore("monday", AS_COPY)["indices"], ["copy-books"])
        self.assertEqual(self.contents("copy-books"), before)
        self.assertEqual(self.ids("copy-books", {"query": {"term": {"pages": 7}}}), ["4"])
        self.assertEqual(self.ok("PUT", "/copy-books/_doc/4", {})["_version"], 3)

        self.refused(400, "an open index with same name", "POST", "/_snapshot/vault/monday/_restore")
        self.ok("POST", "/books/_close")
        self.restore("monday", {"index_settings": {"refresh_interval": "5s"}})
        self.assertEqual(self.contents("books"), before)
        self.assertEqual(self.ok("GET", "/books/_settings")["books"]["settings"]["index"]["refresh_interval"], "5s")

    def test_a_second_snapshot_stores_only_what_is_new_and_outlives_the_first(self):
        self.ok("POST", "/books/_forcemerge?max_num_segments=1")
        self.snapshot("first")
        shared = self.stored_segments()
        self.snapshot("second")
        self.assertEqual(self.stored_segments(), shared)
        stats = self.ok("GET", "/_snapshot/vault/second/_status")["snapshots"][0]["stats"]
        self.assertEqual((stats["incremental"]["file_count"], stats["total"]["file_count"]), (0, len(shared)))

        self.ok("DELETE", "/_snapshot/vault/first")
        self.restore("second", AS_COPY)
        self.assertEqual(self.contents("copy-books"), self.contents("books"))
        self.ok("DELETE", "/_snapshot/vault/sec*")
        self.assertEqual((self.stored_segments(), self.ok("GET", "/_snapshot/vault/_all")), ([], {"snapshots": []}))

    def test_a_snapshot_under_writes_holds_all_that_was_acknowledged_and_no_gap(self):
        self.create("log", refresh_interval="10ms")
        acknowledged, done = [], threading.Event()

        def write():
            for n in itertools.takewhile(lambda _: not done.is_set(), range(9000)):
                self.ok("PUT", f"/log/_doc/{n}", {"n": n})
                acknowledged.append(n)

        least = []
        with ThreadPoolExecutor() as pool:
            writer = pool.submit(write)
            try:
                for turn in range(4):
                    self.eventually(lambda turn=turn: len(acknowledged) > 20 * turn)
                    least.append(len(acknowledged))
                    self.snapshot(f"turn-{turn}", {"indices": "log"})
            finally:
                done.set()
            writer.result()
        for turn, count in enumerate(least):
            self.restore(f"turn-{turn}", {"rename_pattern": "log", "rename_replacement": f"log-{turn}"})
            numbers = sorted(map(int, self.contents(f"log-{turn}")))
            self.assertEqual(numbers, list(range(max(len(numbers), count))))

    def test_another_node_restores_indices_aliases_and_templates(self):
        self.ok("PUT", "/books/_alias/shelf")
        self.ok("PUT", "/_index_template/dated", {"index_patterns": ["dated-*"]})
        self.addCleanup(self.ok, "DELETE", "/_index_template/dated")
        self.assertTrue(self.ok("PUT", "/_snapshot/vault/all")["accepted"])
        self.eventually(lambda: self.ok("GET", "/_snapshot/vault/all")["snapshots"][0]["state"] == "SUCCESS")

        other = Server(*self.server_args)
        self.addCleanup(other.close)
        other.ok("PUT", "/_snapshot/theirs", {"type": "fs", "settings": {"location": "vault", "readonly": True}})
        other.ok("POST", f"/_snapshot/theirs/all/_restore?{WAIT}", {"include_global_state": True})
        other.restart()
        self.assertEqual(self.contents("shelf", other), self.contents("books"))
        self.assertEqual(other.send("GET", "/_index_template/dated")[0], 200)
        self.assertEqual(other.send("DELETE", "/_snapshot/theirs/all")[0], 400)
        missing = {"type": "fs", "settings": {"location": "nowhere", "readonly": True}}
        self.assertEqual(other.send("PUT", "/_snapshot/missing", missing)[0], 400)

    def test_a_damaged_snapshot_names_its_file_and_replaces_nothing(self):
        self.snapshot("hurt")
        before = self.contents("books")
        segment = self.stored_segments()[-1]
        segment.write_bytes(segment.read_bytes()[:-1])
        self.ok("POST", "/books/_close")
        self.refused(500, f"[{segment}] is damaged", "POST", f"/_snapshot/vault/hurt/_restore?{WAIT}")
        self.ok("POST", "/books/_open")
        self.assertEqual(self.contents("books"), before)
        self.eventually(lambda: not any((self.server.data / "restoring").iterdir()))

    def test_no_location_or_name_leads_outside_path_repo(self):
        (self.root / "vault/link").symlink_to(self.server.folder)
        beside = f"{self.root}-beside"
        for location in ("..", "a/../../b", str(self.server.folder), beside, "vault/link/x", "none/../vault/link"):
            body = {"type": "fs", "settings": {"location": location}}
            self.refused(400, "path.repo", "PUT", "/_snapshot/out", body)
        self.refused(400, "Invalid snapshot name", "PUT", "/_snapshot/vault/..%2Fout")
        self.snapshot("good")
        body = {"rename_pattern": "books", "rename_replacement": "../books"}
        self.refused(400, "Invalid index name", "POST", "/_snapshot/vault/good/_restore", body)

    def test_mistakes_are_named(self):
        self.snapshot("one")
        self.refused(400, "same name already exists", "PUT", "/_snapshot/vault/one")
        self.refused(404, "snapshot_missing_exception", "POST", "/_snapshot/vault/two/_restore")
        self.refused(404, "repository_missing_exception", "GET", "/_snapshot/absent/one")
        self.refused(404, "index_not_found_exception", "POST", "/_snapshot/vault/one/_restore", {"indices": "films"})
        self.refused(400, "[s3]", "PUT", "/_snapshot/cloud", {"type": "s3", "settings": {}})
        body = AS_COPY | {"index_settings": {"number_of_shards": 3}}
        self.refused(400, "cannot modify setting", "POST", "/_snapshot/vault/one/_restore", body)
