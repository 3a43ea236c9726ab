"""Holds the code to its layers, and shows that each rule notices a breach."""

import unittest
from pathlib import Path

import rules

ROOT = Path(__file__).resolve().parents[2]
LAYERS = rules.read_layers(ROOT)
SOURCES = rules.read_sources(ROOT, LAYERS)


class Structure(unittest.TestCase):
    def test_the_code_keeps_the_rules(self):
        if found := rules.problems(SOURCES, LAYERS):
            self.fail("\n" + "\n".join(found))

    def test_each_breach_is_noticed(self):
        for path, line, problem in [
            ("base/error.hpp", '#include "index/shard/shard.hpp"', "above it"),
            ("actors/net/peers.cpp", '#include "actors/cluster/cluster.hpp"', "above it"),
            ("actors/net/peers.cpp", '#  include "../cluster/cluster.hpp"', "above it"),
            ("actors/shards/primary.cpp", "#include <actors/node/node.hpp>", "above it"),
            ("actors/services/search/lookups.cpp", '#include "actors/services/documents/bulk.hpp"', "above it"),
            ("http/server/router.cpp", '#include "http/api/routes.hpp"', "above it"),
            ("actors/stray.cpp", "", "in no layer"),
            ("base/json.hpp", '#include "base/error.hpp"', "a cycle"),
            ("actors/cluster/state/rights.cpp", '#include "actors/cluster/stores/data_folder.hpp"', "a cycle"),
            ("http/api/stats/figures.cpp", '#include "http/api/cat/table.hpp"', "a cycle"),
            ("http/api/indices/lifecycle.cpp", '#include "actors/cluster/cluster.hpp"', "must not reach"),
            ("actors/services/stats/stats_service.hpp", '#include "actors/net/peers.hpp"', "must not reach"),
            ("cli/serve.cpp", '#include "actors/runtime/job_actor.hpp"', "must not reach caf/"),
            ("base/fiber.cpp", "std::mutex mutex;", "use base/mutex.hpp"),
            ("cli/serve.cpp", "namespace troupe {\nclass Bitset {};\n}  // namespace", "both define troupe::Bitset"),
            ("cli/serve.cpp", 'error.type == "parse_exception"', "Error::is"),
            ("actors/shards/replica.cpp", 'constexpr Procedure<Done, Done> ping{"ping"};', "procedures.hpp"),
        ]:
            with self.subTest(path=path, line=line):
                breached = SOURCES | {path: f"{SOURCES.get(path, '')}\n{line}\n"}
                self.assertIn(problem, "\n".join(rules.problems(breached, LAYERS)))
