"""The generator makes the requests that it says, and its checks notice what they are for."""

import json
import unittest

from . import checks
from .cases import all_cases, without_seed
from .checks import Rung
from .node import BUDGET
from .request import request_of
from .seeds import Seed
from .trial import Trial

TERMS = {"terms": {"tg": ["a", "z"]}}
SEARCH = Seed((), request_of("POST", "/books,plays/_search", {"size": 5, "query": {"bool": {"must": TERMS}}}))


class Enlargements(unittest.TestCase):
    def setUp(self) -> None:
        self.cases = {case.name: case for case in all_cases([SEARCH])}

    def body(self, name: str, size: int) -> dict:
        return json.loads(self.cases[name].request(size).body)

    def test_one_thing_grows(self) -> None:
        def query(clause: dict) -> dict:
            return {"size": 5, "query": {"bool": {"must": clause}}}

        self.assertEqual(self.body("query:terms *.[] long", 3), query({"terms": {"tg": ["aaa", "z"]}}))
        self.assertEqual(self.body("query:terms * repeated", 2), query({"terms": {"tg": ["a", "a", "a", "z"]}}))
        self.assertEqual(self.body("query:terms * distinct", 2), query({"terms": {"tg": ["a", "a0", "a1", "z"]}}))
        self.assertEqual(self.body("part:search query nested:bool", 2), query({"bool": {"must": TERMS}}))
        self.assertEqual(self.body("part:search size larger", 100), query(TERMS) | {"size": 100})
        self.assertEqual(
            self.cases["GET /_search {index} repeated"].request(2).path, "/books,plays,books,plays/_search"
        )

    def test_a_place_is_one_case_whatever_the_user_named(self) -> None:
        other = Seed(
            (), request_of("POST", "/x/_search", {"size": 1, "query": {"bool": {"must": {"terms": {"k": ["b"]}}}}})
        )
        self.assertEqual({case.name for case in all_cases([SEARCH, other])}, self.cases.keys())

    def test_what_has_no_seed_is_named(self) -> None:
        lacking = without_seed([SEARCH])
        self.assertLess({"POST /_bulk", "query:match", "aggregation:terms"}, set(lacking))
        self.assertFalse({"GET /_search", "query:bool", "query:terms"}.intersection(lacking))


class Checks(unittest.TestCase):
    def test_each_fault_is_noticed(self) -> None:
        for found, figures in [
            ([], {}),
            (["death"], {"status": None}),
            (["5xx"], {"text": '{"items":[{"status":500}]}'}),
            (["memory"], {"grown": 3 * BUDGET}),
            (["leak"], {"budget_held": 1}),
            (["stall"], {"stalls": "an event loop is stalled"}),
            (["wait"], {"longest_wait": 1}),
            (["others"], {"probe_statuses": {200, 429}}),
            (["hang-up"], {"status": None, "hung_up": True, "cpu_after_hang_up": 1}),
        ]:
            trial = Trial(**{"sent": 100, "status": 200} | figures)
            self.assertEqual([check for check, _ in checks.faults(trial, only_reads=True)], found)

    def test_a_refusal_is_needless_unless_the_request_or_its_answer_is_large(self) -> None:
        def is_needless(sent: int, received_below: int) -> bool:
            refused = Rung(100, Trial(sent, 429, "circuit_breaking_exception"))
            return any(checks.needless_refusal(Rung(10, Trial(sent // 10, 200, received=received_below)), refused))

        self.assertEqual([is_needless(1000, 1000), is_needless(10**7, 1000), is_needless(1000, 10**6)], [1, 0, 0])

    def test_time_may_grow_with_the_input_or_the_output(self) -> None:
        def is_excessive(cpu: float, received: int) -> bool:
            below = Rung(10, Trial(100, 200, received=1000, cpu=0.01))
            return any(checks.excess_time(below, Rung(100, Trial(1000, 200, received=received, cpu=cpu))))

        self.assertEqual([is_excessive(0.15, 1000), is_excessive(1, 1000), is_excessive(1, 100_000)], [0, 1, 0])
