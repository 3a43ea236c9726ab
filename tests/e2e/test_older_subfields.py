"""Documents that were indexed without the subfields of `index_prefixes` and `index_phrases` are still found."""

import shutil
import tarfile
import unittest
from pathlib import Path

from harness import Server


class OlderSubfieldsTest(unittest.TestCase):
    def test_old_and_new_documents_are_found_before_and_after_they_are_merged(self):
        server = Server()
        self.addCleanup(server.close)
        server.stop()
        shutil.rmtree(server.data)
        with tarfile.open(Path(__file__).parent / "format/subfields/1.tar.gz") as files:
            files.extractall(server.folder)
        server.start()
        fields = ["t", "plain", "long"]
        server.ok("PUT", "/notes/_doc/new?refresh", dict.fromkeys(fields, "quick brown cat") | {"added": 1})
        server.ok("PUT", "/notes/_settings", {"refresh_interval": "5s"})
        for _ in range(2):
            for field in fields:
                for kind, text in (("prefix", "bro"), ("match_phrase", "quick brown"), ("match_phrase_prefix", "quick bro")):
                    self.assertEqual(server.ok("POST", "/notes/_count", {"query": {kind: {field: text}}})["count"], 3, (kind, field))
            server.ok("POST", "/notes/_forcemerge?max_num_segments=1")
            server.ok("POST", "/notes/_refresh")
