"""Replays the scenarios in `reference/`, whose answers OpenSearch 3.5 gave."""

import scenario
from harness import ServerTest


class ReferenceTest(ServerTest):
    def test_every_scenario_is_answered_as_recorded(self):
        for name in scenario.names():
            with self.subTest(name):
                found = list(scenario.differences(self.server, name))
                self.assertEqual(len(found), 0, "\n".join(found[:10]))
