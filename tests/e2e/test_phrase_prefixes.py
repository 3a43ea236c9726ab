"""A phrase prefix of hundreds of completions finds what a scan of the texts does, wherever the query stands."""

import random

from harness import ServerTest

ANALYSIS = {"filter": {"same": {"type": "synonym_graph", "synonyms": ["ny, new york", "sa, so far"]}},
            "analyzer": {"graph": {"tokenizer": "standard", "filter": ["same"]}}}
FIELDS = {"t": {"type": "text"}, "graph": {"type": "text", "analyzer": "standard", "search_analyzer": "graph"},
          "typed": {"type": "search_as_you_type"}, "indexed": {"type": "text", "index_prefixes": {}},
          "plain": {"type": "match_only_text"}, "parts": {"type": "nested"}}
TEXTS = ["t", "graph", "typed", "indexed", "plain"]


def prefix(field, text):
    return {"match_phrase_prefix": {field: text}}


class PhrasePrefixTest(ServerTest):
    def setUp(self):
        rng = random.Random(1)

        def word():
            return rng.choice(["red", "ny", "new york", "so far", *(rng.choice("st") + "".join(rng.choices("abcdefgh", k=3)),) * 4])

        self.texts = {str(n): " ".join(word() for _ in range(rng.randint(1, 5))) for n in range(900)}
        self.create("texts", FIELDS, shards=2, analysis=ANALYSIS)
        for start in range(0, 900, 300):
            lines = [line for n in range(start, start + 300) for text in [self.texts[str(n)]] for line in (
                {"index": {"_id": str(n)}}, dict.fromkeys(TEXTS, text) | {"parts": [{"t": "red"}, {"t": text}]})]
            self.assertFalse(self.ok("POST", "/texts/_bulk?refresh", lines)["errors"])
        self.ok("POST", "/texts/_bulk?refresh", [{"delete": {"_id": str(n)}} for n in range(0, 900, 7)])
        self.texts = {doc: text for doc, text in self.texts.items() if int(doc) % 7 != 0}

    def holding(self, *starts):
        return {doc for doc, text in self.texts.items() if any(f" {start}" in f" {text}" for start in starts)}

    def assert_finds(self, query, expected):
        self.assertGreater(len(expected), 20)
        self.assertEqual(set(self.ids("texts", {"query": query, "size": 900, "_source": False})), expected, query)
        self.assertEqual(self.ok("POST", "/texts/_count", {"query": query})["count"], len(expected), query)

    def test_every_phrase_is_found(self):
        for typed in ("s", "red s", "new york t"):
            expected = self.holding(typed)
            for query in (*(prefix(field, typed) for field in TEXTS if field != "graph"),
                          {"multi_match": {"query": typed, "type": "phrase_prefix", "fields": ["t", "plain"]}},
                          {"query_string": {"query": typed, "type": "phrase_prefix", "fields": ["t"]}},
                          {"nested": {"path": "parts", "query": prefix("parts.t", typed)}}):
                self.assert_finds(query, expected)
            self.assert_finds({"bool": {"must": {"match": {"t": "ny"}}, "must_not": prefix("t", typed)}}, self.holding("ny") - expected)
        self.assert_finds(prefix("graph", "ny s"), self.holding("ny s", "new york s"))
        self.assert_finds(prefix("graph", "red sa"), self.holding("red sa", "red so far"))
