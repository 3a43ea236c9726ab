"""Long texts, and long lists of rules, fields, aliases and templates. In the release build none may stall an event loop."""

import os
import re
import unittest
from pathlib import Path

from harness import ServerTest

# Where stalls are not watched for, the build is many times slower, and only the answers are checked.
SCALE = 1 if os.environ.get("TROUPE_NODE__STALL_THRESHOLD", "-1") == "-1" else 50

TOKENIZERS = ["standard", "whitespace", "letter", "lowercase", "ngram", "edge_ngram", "path_hierarchy", "pattern", "char_group"]
FILTERS = ["apostrophe", "asciifolding", "cjk_bigram", "cjk_width", "decimal_digit", "edge_ngram", "elision", "fingerprint",
           "flatten_graph", "icu_normalizer", "keyword_repeat", "length", "lowercase", "ngram", "porter_stem", "remove_duplicates",
           "reverse", "shingle", "snowball", "stop", "trim", "truncate", "unique", "uppercase", "word_delimiter_graph",
           {"type": "synonym", "synonyms": ["1, one"]}, {"type": "synonym_graph", "synonyms": ["1, just one"]},
           {"type": "pattern_replace", "pattern": "1", "replacement": "2"}, {"type": "keyword_marker", "keywords": ["1"]},
           {"type": "stemmer_override", "rules": ["1 => 2"]}]
CHAR_FILTERS = ["html_strip", "icu_normalizer", {"type": "mapping", "mappings": ["é => e"]},
                {"type": "pattern_replace", "pattern": "é", "replacement": "e"}]
FIRST_LETTER = [{"type": "limit", "max_token_count": 1}, {"type": "truncate", "length": 1}]


class Analysis(ServerTest):
    def analyze(self, text, tokenizer, filters=(), char_filters=()):
        body = {"text": text, "tokenizer": tokenizer, "filter": [*filters, *FIRST_LETTER], "char_filter": list(char_filters)}
        with self.subTest(text=text[:9], tokenizer=tokenizer, filters=filters, char_filters=char_filters):
            status, reply = self.send("POST", "/_analyze", body)
            self.server.check_stalls()
            if status == 400:
                self.assertRegex(reply["error"]["reason"], "more than|too m")
            else:
                self.assertLessEqual(len(reply["tokens"]), 1)

    def test_each_step_takes_one_long_word_and_many_short_ones(self):
        word, words = "Ｂé1" * 10_000 * SCALE, " ".join(f"{n}É" for n in range(6_000 * SCALE))
        for text in (word, words):
            for tokenizer in TOKENIZERS:
                self.analyze(text, tokenizer)
            for char_filter in CHAR_FILTERS:
                self.analyze(text, "keyword", char_filters=[char_filter])
        for token_filter in FILTERS:
            self.analyze(word, "keyword", [token_filter])
            self.analyze(words, "whitespace", [token_filter])

    def test_texts_that_would_be_read_again_and_again(self):
        size = 4_000 * SCALE
        self.analyze("a" + "\u0301\u0323" * size, "keyword", ["icu_normalizer"])
        self.analyze("ß" * size, "keyword", [{"type": "snowball", "language": "German"}])
        rules = [f"{'a' * n}b => c" for n in range(1, 300)]
        self.analyze("a" * size, "keyword", char_filters=[{"type": "mapping", "mappings": rules}])

    def test_explain_shows_each_of_many_filters(self):
        body = {"text": ["A" * 2_000 * SCALE, "B"], "tokenizer": "keyword", "explain": True, "filter": ["lowercase", "uppercase"] * 49}
        steps = self.ok("POST", "/_analyze", body)["detail"]["tokenfilters"]
        self.assertEqual([step["tokens"][1]["bytes"] for step in steps], ["[62]", "[42]"] * 49)

    def test_long_lists_of_words_and_rules(self):
        words = [f"w{n}" for n in range(2_000 * SCALE)]
        analysis = {"filter": {"stop": {"type": "stop", "stopwords": words[1:]},
                               "stems": {"type": "stemmer_override", "rules": [f"{word} => s" for word in words]},
                               "same": {"type": "synonym", "synonyms": [f"x, {word}x" for word in words]}},
                    "char_filter": {"map": {"type": "mapping", "mappings": [f"<{word}> => {word}" for word in words]}},
                    "analyzer": {"a": {"char_filter": ["map"], "tokenizer": "whitespace", "filter": ["same", "stop", "stems"]}}}
        self.create("i", analysis=analysis)
        tokens = self.ok("POST", "/i/_analyze", {"analyzer": "a", "text": "<w0> w1 w7x"})["tokens"]
        self.assertEqual([token["token"] for token in tokens], ["s", "w7x", "x"])
        self.assertEqual(self.ok("GET", "/i")["i"]["settings"]["index"]["analysis"], analysis)


class Memory(ServerTest):
    def megabytes(self):
        return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{self.server.process.pid}/status").read_text())[1]) / 1024

    def test_synonyms_are_held_once_and_by_their_size_also_after_a_start(self):
        self.server.restart()
        empty = self.megabytes()
        rules = [", ".join(f"w{i}x{j} y" for j in range(250)) for i in range(20)]
        analyzers = {f"a{n}": {"tokenizer": "standard", "filter": ["s"]} for n in range(300)}
        self.create("i", analysis={"filter": {"s": {"type": "synonym_graph", "synonyms": rules}}, "analyzer": analyzers})
        self.server.restart()
        self.assertEqual(len(self.ok("POST", "/i/_analyze", {"analyzer": "a7", "text": "w3x4 y"})["tokens"]), 500)
        self.assertLess(self.megabytes() - empty, 100)  # All pairs take 140 MB, for each analyzer.


class Metadata(ServerTest):
    def test_many_aliases_are_added_listed_resolved_and_removed(self):
        self.create("i")
        names = [f"a{n}" for n in range(600 * SCALE)]
        self.ok("POST", "/_aliases", {"actions": [{"add": {"index": "i", "alias": name}} for name in names]})
        self.assertEqual(list(self.ok("GET", "/_alias")["i"]["aliases"]), sorted(names))
        self.assertEqual(list(self.ok("GET", "/_alias/a1*,-a1*,a12,a3,a12*,-a12*0")["i"]["aliases"]),
                         sorted(name for name in names if name == "a3" or name.startswith("a12") and name[-1] != "0"))
        self.assertEqual(self.ok("GET", "/_cat/aliases?h=alias&s=alias:desc").split(), sorted(names, reverse=True))
        self.assertEqual(len(self.ok("GET", "/_resolve/index/a*")["aliases"]), len(names))
        self.assertEqual(self.ok("GET", "/a*/_count")["count"], 0)
        self.ok("POST", "/_aliases", {"actions": [{"remove": {"index": "i", "alias": name}} for name in names[1:]]})
        self.assertEqual(self.ok("GET", "/_alias"), {"i": {"aliases": {"a0": {}}}})

    def test_a_long_name_of_a_setting_is_refused(self):
        self.refused(400, "longer than [1024] bytes", "PUT", "/i", {"settings": {"analysis.filter": {"f" * 1024: {"type": "trim"}}}})

    def test_a_long_setting_of_the_cluster_is_refused(self):
        status, reply = self.send("PUT", "/_cluster/settings", {"transient": {"action.auto_create_index": "+a," * 400_000}})
        self.assertEqual(status, 400)
        self.assertIn("is longer than [1048576] bytes", reply["error"]["reason"])

    def test_a_locale_with_many_variants(self):
        locale = "de_DE_" + "_".join(f"v{n}" for n in range(20_000 * SCALE))
        self.create("i", {"d": {"type": "date", "format": "d MMMM yyyy", "locale": locale}})
        self.load("i", [{"d": "3 März 2020"}])
        self.assertEqual(self.search("i", {"sort": "d"})["hits"]["hits"][0]["sort"], [1583193600000])

    def test_large_templates_are_laid_over_each_other(self):
        count = 200 * SCALE

        def layer(first):
            numbers = range(first + count - 1, first - 1, -1)
            return {"mappings": {"_meta": {"list": list(numbers)} | {f"k{n}": n for n in numbers},
                                 "dynamic_templates": [{f"t{n}": {"match": f"d{n}", "mapping": {"type": "ip"}}} for n in numbers],
                                 "properties": {f"o.f{n}": {"type": "long"} for n in numbers}},
                    "settings": {"mapping.total_fields.limit": 3 * count}}

        self.ok("PUT", "/_index_template/large", {"index_patterns": ["i"], "template": layer(0)})
        self.addCleanup(self.ok, "DELETE", "/_index_template/large")
        self.ok("PUT", "/i", layer(count // 2))
        self.load("i", [{"d0": "::1"}])
        mappings, total = self.ok("GET", "/i/_mapping")["i"]["mappings"], count + count // 2
        self.assertEqual(sorted(mappings["_meta"]["list"]), list(range(total)))
        self.assertEqual([len(mappings["dynamic_templates"]), len(mappings["properties"]["o"]["properties"])], [total, total])
        self.assertEqual(mappings["properties"]["d0"], {"type": "ip"})
        self.assertEqual(len(self.ok("GET", "/i/_mapping/field/o.*")["i"]["mappings"]), total)
        self.assertEqual(len(self.ok("GET", "/i/_field_caps?fields=o.*")["fields"]), total + 1)


class Documents(ServerTest):
    def test_a_completion_of_many_words(self):
        self.create("i", {"c": {"type": "completion"}})
        self.load("i", [{"c": "a b"}])
        found = self.search("i", {"suggest": {"s": {"prefix": "a " * 2_000 * SCALE, "completion": {"field": "c"}}}})
        self.assertEqual(found["suggest"]["s"][0]["options"], [])

    def test_an_integer_with_a_long_fraction(self):
        self.create("i", {"n": {"type": "long"}})
        self.load("i", [{"n": 4}])
        for last, found in (("0", 1), ("1", 0)):
            query = {"terms": {"n": ["4." + "0" * 400_000 * SCALE + last]}}
            self.assertEqual(self.search("i", {"query": query})["hits"]["total"]["value"], found)

    def test_an_error_quotes_the_ends_of_a_long_value(self):
        self.create("i", {"a": {"type": "ip"}})
        error = self.refused(400, "failed to parse field [a]", "PUT", "/i/_doc/1", {"a": "<" + "é" * 100_000 + ">"})["error"]
        self.assertRegex(error["caused_by"]["reason"], r"^.{0,99}<é{16000,16384}\.\.\.é{16000,16384}>")


class Fetching(ServerTest):
    def test_each_way_to_fetch_many_fields(self):
        names = [f"f{n}" for n in range(200 * SCALE)]
        self.create("i", {"o": {"properties": {name: {"type": "keyword", "store": True} for name in names}}},
                    **{"mapping.total_fields.limit": len(names) + 1, "max_docvalue_fields_search": len(names)})
        self.load("i", [{"o": {name: name for name in names}}])
        expected = {f"o.{name}": [name] for name in names}

        def hit(**body):
            return self.search("i", body)["hits"]["hits"][0]

        for option in ("fields", "stored_fields", "docvalue_fields"):
            self.assertEqual(hit(**{option: ["*"]})["fields"], expected, option)
        self.assertEqual(hit(fields=["*", *expected, "o.*"])["fields"], expected)
        self.assertEqual(hit(_source=list(expected)[1:])["_source"], {"o": {name: name for name in names[1:]}})
        marked = hit(query={"term": {"o.f1": "f1"}}, highlight={"fields": {"*": {"no_match_size": 20}}})["highlight"]
        self.assertEqual(marked, expected | {"o.f1": ["<em>f1</em>"]})

    def test_a_matched_field_counts_once(self):
        self.create("i", {"t": {"type": "text", "fields": {"stem": {"type": "text", "analyzer": "english"}}}})
        self.load("i", [{"t": "a fox " * 100}])
        options = {"matched_fields": ["t.stem"] * 1000 * SCALE, "number_of_fragments": 0}
        found = self.search("i", {"query": {"match": {"t.stem": "foxes"}}, "highlight": {"fields": {"t": options}}})
        self.assertEqual(found["hits"]["hits"][0]["highlight"]["t"][0].count("<em>fox</em>"), 100)

    def test_each_highlighter_marks_a_long_text(self):
        count = 4_000 * SCALE
        self.create("i", {"t": {"type": "text", "term_vector": "with_positions_offsets"}}, **{"highlight.max_analyzed_offset": 9 * count})
        self.load("i", [{"t": "É a. " * count}])
        for kind in ("unified", "plain", "fvh"):
            for fragments in (0, count):
                options = {"type": kind, "number_of_fragments": fragments, "phrase_limit": count, "order": "score"}
                found = self.search("i", {"query": {"match": {"t": "a"}}, "_source": False, "highlight": {"fields": {"t": options}}})
                marks = "".join(found["hits"]["hits"][0]["highlight"]["t"]).count("<em>a</em>")
                self.assertGreater(marks, count // 2, options)


if __name__ == "__main__":
    unittest.main()
