"""Dates that are refused. What is read and printed is in the scenarios of `reference/`."""

import shutil
import tarfile
from pathlib import Path

from format.make_dates import DOCUMENTS, FIELDS
from harness import ServerTest


class DatesTest(ServerTest):
    def test_an_impossible_date_is_named(self):
        self.create("dates", FIELDS)
        causes = ["Invalid date 'FEBRUARY 30'", "'2023' is not a leap year", "Invalid date 'FEBRUARY 30'", "02:03 PM"]
        for document, cause in zip(DOCUMENTS[1:], causes, strict=True):
            self.refused(400, cause, "POST", "/dates/_doc", document)

    def test_a_log_of_the_first_release_replays_whole(self):
        self.server.stop()
        shutil.rmtree(self.server.data)
        with tarfile.open(Path(__file__).parent / "format/dates/1.tar.gz") as files:
            files.extractall(self.server.folder)
        self.server.start()
        hits = self.search("dates", {"sort": "n"})["hits"]["hits"]
        self.assertEqual([hit["_source"] for hit in hits], DOCUMENTS)
        self.assertEqual([hit.get("_ignored") for hit in hits], [None, ["day"], ["day"], ["span"], ["hour"]])
        self.assertEqual(self.ids("dates", {"query": {"range": {"day": {"gte": "20240101"}}}, "sort": "n"}), ["0", "1"])
