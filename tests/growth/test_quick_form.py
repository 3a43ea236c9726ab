"""The quick form: the same few cases at each run, at sizes that do not depend on the machine's speed."""

import math
import os
import unittest
import zlib

from .cases import all_cases, without_seed
from .ladder import Form, climb_all
from .seeds import all_seeds

QUICK = Form(most_bytes=300_000, most_index_size=1000, enough_cpu=math.inf, patience=1, compares_times=False)
ONE_IN = 20


class QuickForm(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.seeds = all_seeds()

    def test_every_endpoint_and_clause_has_a_seed(self) -> None:
        self.assertEqual(without_seed(self.seeds), [], "write an end-to-end test in which each of these succeeds")

    def test_a_sample_of_the_cases_finds_nothing(self) -> None:
        # By their names, so that a new case moves no other into the sample or out of it.
        shift = int(os.environ.get("TROUPE_SEED", "0"))
        sample = [case for case in all_cases(self.seeds) if (zlib.crc32(case.name.encode()) + shift) % ONE_IN == 0]
        climbs = list(climb_all(sample, QUICK))
        self.assertEqual("\n".join(str(climb) for climb in climbs if climb.findings), "")
        self.assertGreater(sum(len(climb.rungs) > 2 for climb in climbs), len(sample) / 4)
