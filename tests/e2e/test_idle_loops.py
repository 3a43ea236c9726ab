"""What idle event loops do ahead for a bulk or an `_mget`, beside a node with one loop, which has none."""

import os
import random

from harness import Server, ServerTest

SEED = int(os.environ.get("TROUPE_SEED", "0"))


def draw_document(rng):
    """Some do not fit the mapping, and some add a field, whose type depends on which comes first."""
    document = {"n": rng.choice([1, 2, 3] * 10 + ["many"]), "text": "word " * rng.choice([1, 5, 40] * 30 + [9000])}
    if rng.random() < 0.03:
        document[f"new{rng.randrange(8)}"] = rng.choice([1, 2.5, "text"])
    return document


def draw_write(rng, name):
    target = {"_id": name}
    script = rng.choice(["ctx._source.n += 1", "ctx.op = 'delete'", "ctx.op = 'noop'", "ctx._source.none.n = 1"])
    return rng.choice(
        [
            [{"index": target}, draw_document(rng)],
            [{"create": target}, draw_document(rng)],
            [{"delete": target}],
            [{"update": target}, {"doc": {"n": 2}, "_source": ["n"]}],
            [{"update": target}, {"doc": draw_document(rng), "doc_as_upsert": True}],
            [{"update": target}, {"script": script}],
        ]
    )


def without_uuids(value):
    if isinstance(value, dict):
        return {key: without_uuids(item) for key, item in value.items() if key not in ("index_uuid", "took")}
    return [without_uuids(item) for item in value] if isinstance(value, list) else value


class IdleLoops(ServerTest):
    server_args = ("--set", "node.processors=3")

    def test_bulks_and_gets_come_out_as_on_one_loop(self):
        alone = Server("--set", "node.processors=1")
        self.addCleanup(alone.close)

        def expect_same(method, path, body=None):
            expected = without_uuids(alone.ok(method, path, body))
            self.assertEqual(without_uuids(self.ok(method, path, body)), expected)

        rng = random.Random(SEED)
        expect_same("PUT", "/shop", {"mappings": {"properties": {"n": {"type": "long"}}}})
        names = [str(n) for n in range(700)]
        for turn in range(6):
            written = rng.choices(names, k=600) if turn == 3 else rng.sample(names, 600)
            lines = [line for name in written for line in draw_write(rng, name)]
            expect_same("POST", "/shop/_bulk" + "?refresh=true" * (turn % 2), lines)
            docs = [{"_index": rng.choice(["shop"] * 150 + ["none"]), "_id": name} for name in rng.sample(names, 300)]
            expect_same("POST", "/_mget", {"docs": docs})
        expect_same("GET", "/shop/_mapping")

    def test_a_read_sees_the_write_or_the_refresh_that_was_just_acknowledged(self):
        self.create("shop", refresh_interval=-1)
        for n in range(150):
            self.ok("PUT", "/shop/_doc/1", {"n": n})
            self.assertEqual(self.ok("GET", "/shop/_doc/1")["_source"], {"n": n})
            self.ok("POST", "/shop/_refresh")
            self.assertEqual(self.ids("shop", {"query": {"term": {"n": n}}}), ["1"])
