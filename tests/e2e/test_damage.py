"""What `troupe check` and a starting node make of a data folder that is damaged, or of an earlier release."""

import random
import shutil
import signal
import subprocess
import tarfile
import unittest
from pathlib import Path

from format import make_compact
from harness import BINARY, Server

EVERYTHING = {"size": 100, "sort": "n", "query": {"match": {"text": "word"}}, "aggs": {"n": {"sum": {"field": "n"}}}}


def check(folder):
    done = subprocess.run([BINARY, "check", folder], capture_output=True, text=True, timeout=120, check=False)
    return done.returncode, done.stdout + done.stderr


def files_of(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


class DamageTest(unittest.TestCase):
    def setUp(self):
        self.server = Server()
        self.addCleanup(self.server.close)
        for index in ("hurt", "whole"):
            lines = [line for n in range(40) for line in ({"index": {}}, {"n": n, "text": f"word {n}"})]
            self.server.ok("POST", f"/{index}/_bulk?refresh", lines)
        uuid = self.server.ok("GET", "/hurt/_settings")["hurt"]["settings"]["index"]["uuid"]
        self.shard = self.server.data / "indices" / uuid / "0"

    def answer(self, index):
        status, reply = self.server.send("POST", f"/{index}/_search", EVERYTHING)
        return (reply["hits"], reply["aggregations"]) if status == 200 else str(reply)

    def test_check_waits_for_a_stop_and_changes_nothing(self):
        self.assertIn("in use", check(self.server.data)[1])
        self.server.stop(signal.SIGKILL)
        before = files_of(self.server.data)
        status, report = check(self.server.data)
        after = files_of(self.server.data)
        self.server.start()
        self.assertEqual((status, after), (0, before), report)
        self.assertRegex(report, r"ok +hurt\[0\]: ")

    def test_check_on_startup_finds_damage_that_no_search_has_met(self):
        self.server.ok("POST", "/hurt/_close")
        (segment,) = (path for path in self.shard.iterdir() if path.read_bytes().startswith(b"TSEG"))
        whole = segment.read_bytes()
        segment.write_bytes(whole.replace(b'"text"', b'"test"'))
        for value, opens in ("false", True), ("checksum", False):
            self.server.ok("PUT", "/hurt/_settings", {"shard.check_on_startup": value})
            self.assertEqual(self.server.ok("POST", "/hurt/_open")["shards_acknowledged"], opens)
            self.server.ok("POST", "/hurt/_close")

    def test_a_shard_whose_folder_is_gone_fails_and_names_it(self):
        right = self.answer("hurt")
        for gone in self.shard, self.shard.parent:
            self.server.stop()
            gone.rename(self.server.folder / "aside")
            status, report = check(self.server.data)
            self.server.start()
            self.assertEqual(status, 1)
            self.assertRegex(report, r"DAMAGED +hurt\[0\]")
            self.assertIn(f"[{self.shard}] is missing", self.answer("hurt"))
            self.assertEqual(self.server.send("PUT", "/hurt/_doc/1", {})[0], 500)
            self.assertEqual(self.server.ok("GET", "/_cluster/health")["status"], "red")
            self.assertEqual(self.server.ok("GET", "/whole/_count")["count"], 40)
            (self.server.folder / "aside").rename(gone)
            self.server.restart()
            self.assertEqual(self.answer("hurt"), right)

    def test_the_loss_of_a_shard_can_be_accepted(self):
        self.server.stop()
        shutil.rmtree(self.shard)
        (self.server.data / "opened" / f"{self.shard.parent.name}.0").unlink()
        self.server.start()
        self.assertEqual(self.server.ok("GET", "/hurt/_count")["count"], 0)

    def test_a_flipped_bit_is_named_or_harmless_and_fails_no_other_shard(self):
        right = {index: self.answer(index) for index in ("hurt", "whole")}
        choices = random.Random(1)
        for _ in range(25):
            self.server.stop()
            path, intact = choices.choice(list(files_of(self.shard).items()))
            damaged = bytearray(intact)
            damaged[choices.randrange(len(damaged))] ^= 1 << choices.randrange(8)
            path.write_bytes(damaged)
            status, report = check(self.server.data)
            self.server.start()
            answer = self.answer("hurt")
            self.assertTrue(status == 0 or str(path) in report, report)
            if answer != right["hurt"]:
                self.assertIn(str(path), answer)
                self.assertEqual(status, 1)
            self.assertEqual(self.answer("whole"), right["whole"])
            self.server.stop()
            path.write_bytes(intact)
            self.server.start()


class FormatTest(unittest.TestCase):
    """The archives were written by format/make.py and make_compact.py, and are never written again: a new format adds one."""

    def test_every_earlier_format_is_read(self):
        archives = sorted((Path(__file__).parent / "format").glob("*.tar.gz"))
        self.assertTrue(archives)
        for archive in archives:
            with self.subTest(archive.name):
                self.read(archive)

    def test_compact_segments_are_read(self):
        server = self.open(Path(__file__).parent / "format/compact/2.tar.gz")
        lines = [make_compact.line(n) for n in range(make_compact.COUNT)]
        for query, wanted in (({"range": {"size": {"lt": 9}}}, lambda line: line["size"] < 9),
                              ({"term": {"user": "손님7"}}, lambda line: line["user"] == "손님7"),
                              ({"match_phrase": {"text": "kettle red"}}, lambda line: line["text"] == "kettle red")):
            hits = server.ok("POST", "/lines/_search", {"query": query, "size": 10_000, "sort": "at"})["hits"]["hits"]
            self.assertEqual([hit["_source"] for hit in hits], list(filter(wanted, lines)))

    def open(self, archive):
        server = Server()
        self.addCleanup(server.close)
        server.stop()
        shutil.rmtree(server.data)
        with tarfile.open(archive) as files:
            files.extractall(server.folder)
        status, report = check(server.data)
        server.args = ("--set", f"path.repo={server.folder}")
        server.start()
        self.assertEqual(status, 0, report)
        return server

    def read(self, archive):
        server = self.open(archive)
        rename = {"rename_pattern": "items", "rename_replacement": "restored", "include_aliases": False}
        server.ok("POST", "/_snapshot/vault/committed/_restore?wait_for_completion=true", rename)
        for index, last in (("stock", 305), ("restored", 300)):
            live = [n for n in range(last) if n != 7]
            self.assert_finds(server, index, {"match_phrase": {"name": "red kettle"}}, [n for n in live if n % 2 == 0])
            self.assert_finds(server, index, {"term": {"shelf": "s3"}}, [n for n in live if n % 5 == 3])
            self.assert_finds(server, index, {"range": {"price": {"gte": 148}}}, [n for n in live if n >= 296])
            part = {"nested": {"path": "parts", "query": {"term": {"parts.serial": 9}}}}
            self.assert_finds(server, index, part, [8, 9])

            server.ok("PUT", f"/{index}/_doc/400?refresh", {"price": 200.0})
            server.ok("POST", f"/{index}/_forcemerge?max_num_segments=1")
            server.ok("POST", f"/{index}/_refresh")
            self.assertEqual(len(server.ok("GET", f"/_cat/segments/{index}?format=json")), 1)
            self.assert_finds(server, index, {"match_all": {}}, [*live, 400])

    def assert_finds(self, server, index, query, numbers):
        hits = server.ok("POST", f"/{index}/_search", {"query": query, "size": 400, "sort": "price"})["hits"]["hits"]
        self.assertEqual([(hit["_id"], hit["_source"]["price"]) for hit in hits], [(str(n), n / 2) for n in numbers])
