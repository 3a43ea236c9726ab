"""A search through a filtered alias answers as an index that holds only the alias's documents."""

import json
import random

from harness import ServerTest
from scenario import same, stable

FIELDS = {
    "shop": {"type": "keyword"}, "item": {"type": "keyword"}, "price": {"type": "long"}, "at": {"type": "date"},
    "note": {"type": "text", "fielddata": True}, "place": {"type": "geo_point"}, "hint": {"type": "completion"},
    "offers": {"type": "nested", "properties": {"seller": {"type": "keyword"}, "size": {"type": "long"}}},
}
# Only the other shop has these words, and numbers from 700 on.
WORDS = {"north": ["kettle", "kitten", "lamp", "camp", "rug"], "south": ["kettlez", "kittenz", "lampz", "lamp", "rug"]}
FILTERS = [
    {"term": {"shop": "north"}},
    {"range": {"price": {"lt": 700}}},
    {"bool": {"must_not": {"match": {"shop": {"query": "south", "_name": "z"}}}}},
    {"script": {"script": "doc['shop'].value == 'north'"}},
    {"nested": {"path": "offers", "query": {"range": {"offers.size": {"lt": 700}}}}},
]
HITS = {"top_hits": {"size": 3, "sort": [{"price": "desc"}, "at"]}}
AGGREGATIONS = [
    HITS,
    {"terms": {"field": "item"}, "aggs": {"top": HITS}},
    {"terms": {"field": "item", "min_doc_count": 0, "size": 50}},
    {"terms": {"field": "note", "min_doc_count": 0, "order": {"_key": "desc"}}},
    {"terms": {"field": "price", "min_doc_count": 0, "size": 50}},
    {"terms": {"script": "doc['item'].value", "min_doc_count": 0, "size": 50}},
    {"multi_terms": {"terms": [{"field": "shop"}, {"field": "item"}], "min_doc_count": 0}},
    {"rare_terms": {"field": "price", "max_doc_count": 3}},
    {"composite": {"sources": [{"i": {"terms": {"field": "item", "order": "desc"}}}]}},
    {"nested": {"path": "offers"}, "aggs": {"s": {"terms": {"field": "offers.seller", "min_doc_count": 0}}}},
    {"nested": {"path": "offers"}, "aggs": {"r": {"reverse_nested": {}, "aggs": {"top": HITS}}}},
    {"stats": {"field": "price"}}, {"max": {"field": "price"}}, {"cardinality": {"field": "item"}},
    {"value_count": {"field": "item"}}, {"percentiles": {"field": "price"}}, {"geo_bounds": {"field": "place"}},
    {"histogram": {"field": "price", "interval": 100}},
    {"date_histogram": {"field": "at", "calendar_interval": "year"}},
    {"auto_date_histogram": {"field": "at"}},
    {"range": {"field": "price", "ranges": [{"to": 5}, {"from": 5}]}},
    {"filters": {"filters": {"all": {"match_all": {}}, "other": {"term": {"shop": "south"}}}}},
    {"missing": {"field": "absent"}},
]
# The index's own background counts nested and deleted documents too, unless it has a filter.
AGGREGATIONS += [
    {kind: {"field": field, "min_doc_count": 1, "background_filter": background}}
    for kind, field in (("significant_terms", "item"), ("significant_terms", "price"), ("significant_text", "note"))
    for background in ({"match_all": {}}, {"terms": {"item": WORDS["north"] + WORDS["south"]}})
]
QUERIES = [{"match_all": {}}, {"term": {"item": "lamp"}}, {"term": {"shop": "south"}}, {"match_none": {}}]


def document(rng, n):
    shop = "south" if n % 3 == 1 else "north"
    words, base = WORDS[shop], 700 * (shop == "south")
    return {
        "shop": shop, "item": rng.choice(words), "price": base + rng.randrange(20), "hint": rng.choice(words),
        "at": f"{2020 + base}-01-01T00:{n // 60:02}:{n % 60:02}Z", "note": " ".join(rng.choices(words, k=4)),
        "place": [base / 10 + rng.randrange(9), 1.0], "offers": [{"seller": rng.choice(words), "size": base + n % 9}],
    }


class FilteredAliasTest(ServerTest):
    def setUp(self):
        rng = random.Random(1)
        self.docs = [document(rng, n) for n in range(120)]
        for index in ("all", "own"):
            self.create(index, FIELDS, shards=2)
            for start in range(0, 120, 40):
                chosen = [n for n in range(start, start + 40) if index == "all" or n % 3 != 1]
                lines = [line for n in chosen for line in ({"index": {"_id": str(n)}}, self.docs[n])]
                self.assertFalse(self.ok("POST", f"/{index}/_bulk?refresh", lines)["errors"])
        for n, query in enumerate(FILTERS):
            self.ok("PUT", f"/all/_alias/north{n}", {"filter": query})

    def assert_as_own(self, body, view, alias="north0"):
        got, expected = (json.loads(json.dumps(view(stable(self.search(name, body)))).replace('"_index": "own"', '"_index": "all"'))
                         for name in (alias, "own"))
        self.assertTrue(same(got, expected, 1e-9), f"{alias} {body}\n{got}\n{expected}")

    def assert_tells_nothing(self, reply):
        self.assertNotRegex(json.dumps(reply), "kettlez|kittenz|lampz|south")

    def test_aggregations_see_no_other_documents(self):
        rng = random.Random(2)
        for aggregation in AGGREGATIONS:
            for query in QUERIES:
                aggs = {"plain": aggregation, "everything": {"global": {}, "aggs": {"a": aggregation}}}
                if "composite" in aggregation:
                    del aggs["everything"]
                self.assert_as_own({"size": 0, "query": query, "aggs": aggs}, lambda reply: reply["aggregations"],
                                   f"north{rng.randrange(len(FILTERS))}")

    def test_the_default_background_is_the_aliases_documents(self):
        aggs = {field: {kind: {"field": field, "min_doc_count": 1}} for kind, field in
                (("significant_terms", "item"), ("significant_terms", "price"), ("significant_text", "note"))}
        sellers = {"significant_terms": {"field": "offers.seller", "min_doc_count": 1, "chi_square": {}}}
        aggs["offers"] = {"nested": {"path": "offers"}, "aggs": {"sellers": sellers}}
        self.assert_as_own({"query": QUERIES[1], "aggs": aggs}, lambda reply: reply["aggregations"])

    def test_no_script_runs_on_another_document(self):
        def scripted(field):
            """Each fails on a document of the other shop."""
            check = f"if (doc['{field}'].value >= 700) throw new IllegalStateException('south'); "
            return [{"script": {"script": check + "return true"}},
                    {"script_score": {"query": QUERIES[0], "script": check + "return 1", "min_score": 0.5}},
                    {"terms_set": {"item": {"terms": WORDS["south"], "minimum_should_match_script": {"source": check + "return 1"}}}}]

        queries = scripted("price") + [{"nested": {"path": "offers", "query": query}} for query in scripted("offers.size")]
        rare = {"terms": {"item": [WORDS["south"][0], WORDS["north"][0]]}}
        queries += [{"bool": {occur: [query, rare]}} for query in queries for occur in ("filter", "should", "must_not")]
        for n, query in enumerate(queries):
            for body in ({"query": query}, {"post_filter": query}, {"post_filter": query, "track_total_hits": False},
                         {"query": query, "size": 0, "aggs": {"a": {"filter": query}}}):
                for alias in range(n % 2, len(FILTERS), 2):
                    self.assert_as_own(body | {"sort": "at"}, lambda reply: reply["hits"], f"north{alias}")

    def test_a_script_sees_only_what_the_other_clauses_let_through(self):
        fails = "1 / (doc['{}'].value < 700 ? 1 : 0)"
        script, inner = (fails.format(field) + " > 0" for field in ("price", "offers.size"))
        score = {"script_score": {"query": QUERIES[0], "script": fails.format("price")}}
        nested = {"nested": {"path": "offers", "query": {"bool": {"filter": [
            {"script": {"script": inner}}, {"terms": {"offers.seller": WORDS["north"] + WORDS["south"][:1]}}]}}}}
        for total in True, False:
            for body in ({"query": FILTERS[0], "post_filter": {"script": {"script": script}}},
                         {"query": score, "post_filter": FILTERS[0]}, {"query": {"bool": {"filter": [nested, FILTERS[0]]}}}):
                self.assertEqual(len(self.ids("all", body | {"size": 200, "track_total_hits": total})), 80, body)

    def test_suggesters_offer_nothing_of_other_documents(self):
        term = {"field": "note", "suggest_mode": "always", "max_term_freq": 1000}
        for n in range(len(FILTERS)):
            for suggester in ({"prefix": "k", "completion": {"field": "hint", "skip_duplicates": True}},
                              {"regex": ".*z", "completion": {"field": "hint"}},
                              {"prefix": "lampz", "completion": {"field": "hint", "fuzzy": True, "size": 100}},
                              {"text": "kettlex lampx kittenz", "term": term}):
                self.assert_as_own({"size": 0, "suggest": {"s": suggester}}, lambda reply: reply["suggest"], f"north{n}")
        phrase = {"field": "note", "collate": {"query": {"source": {"term": {"shop": "south"}}}, "prune": True}}
        found = self.search("north0", {"suggest": {"s": {"text": "kettlex lampx", "phrase": phrase}}})["suggest"]
        self.assertEqual({option["collate_match"] for option in found["s"][0]["options"]}, {False})
        self.assert_tells_nothing(found)

    def test_the_hits_of_a_collapsed_group_are_the_aliases(self):
        body = {"sort": "at", "collapse": {"field": "item", "inner_hits": {"name": "g", "size": 50, "sort": "at"}}}
        self.assert_as_own(body, lambda reply: reply["hits"], "north2")

    def test_a_point_in_time_keeps_the_filter(self):
        pit = {"id": self.ok("POST", "/north0/_search/point_in_time?keep_alive=1m")["pit_id"]}
        reply = self.ok("POST", "/_search", {"pit": pit, "aggs": {"a": {"global": {}}}})
        self.assertEqual(reply["aggregations"]["a"]["doc_count"], 80)
        sliced = [self.ok("POST", "/_search", {"pit": pit, "slice": {"id": n, "max": 3}, "aggs": {"a": {"global": {}}}})
                  for n in range(3)]
        self.assertEqual(sum(part["aggregations"]["a"]["doc_count"] for part in sliced), 80)

    def test_explain_shows_nothing_of_another_document(self):
        body = {"query": {"match": {"note": "lamp rug"}}}
        other = self.ok("POST", "/north0/_explain/1?_source=true", body)
        self.assertEqual((other["matched"], other["explanation"]["details"], other.get("get")), (False, [], None))
        self.assertEqual(self.ok("POST", "/north0/_explain/0?_source=true", body)["get"]["_source"], self.docs[0])

    def test_descriptions_name_no_terms_of_other_documents(self):
        expanding = [
            {"fuzzy": {"note": "lamps"}}, {"match": {"note": {"query": "kittex rug", "fuzziness": 2}}},
            {"query_string": {"query": "note:kettle~1 note:lam*", "rewrite": "scoring_boolean"}},
            *({kind: {"note": {"value": value, "rewrite": "top_terms_9"}}}
              for kind, value in (("prefix", "k"), ("wildcard", "*amp*"), ("regexp", "k.*"))),
            *({"match_phrase_prefix": {"note": text}} for text in ("k", "rug k")),
            {"multi_match": {"query": "lamp la", "type": "phrase_prefix", "fields": ["note"], "slop": 1}},
            {"span_multi": {"match": {"prefix": {"note": "k"}}}}, {"intervals": {"note": {"wildcard": {"pattern": "k*"}}}},
            {"nested": {"path": "offers", "query": {"fuzzy": {"offers.seller": "lamps"}}, "inner_hits": {"explain": True}}},
        ]
        for query in expanding:
            self.assertRegex(json.dumps(self.ok("POST", "/all/_validate/query?rewrite&all_shards", {"query": query})), "[enp]z")
            self.assert_tells_nothing(self.ok("POST", "/north0/_validate/query?rewrite&all_shards", {"query": query}))
            for doc in (0, 2, 3):
                self.assert_tells_nothing(self.ok("POST", f"/north0/_explain/{doc}", {"query": {"bool": {"must": [query, query]}}}))
            found = self.search("north0", {"query": query, "explain": True, "profile": True, "min_score": 1e-9})
            self.assert_tells_nothing(found)
            direct = self.search("all", {"query": {"bool": {"must": query, "filter": FILTERS[0]}}})
            self.assertEqual(*([hit["_score"] for hit in reply["hits"]["hits"]] for reply in (found, direct)))
            for hit in found["hits"]["hits"]:
                self.assertAlmostEqual(hit["_explanation"]["value"], hit["_score"], 5)

    def test_a_lookup_finds_only_what_the_alias_shows(self):
        def count(**where):
            query = {"terms": {"shop": {"index": "north0", "path": "shop"} | where}}
            return self.ok("POST", "/all/_count", {"query": query})["count"]

        self.assertEqual([count(id="0"), count(id="1"), count(query={"match_all": {}})], [80, 0, 80])
        self.ok("PUT", "/all/_settings", {"refresh_interval": -1})
        self.ok("PUT", "/all/_doc/new", self.docs[0])
        self.assertEqual(count(id="new"), 81)

    def test_writes_by_query_touch_only_the_aliases_documents(self):
        self.assertEqual(self.ok("POST", "/_reindex", {"source": {"index": "north1"}, "dest": {"index": "c"}})["total"], 80)
        self.assertEqual(self.ok("POST", "/north2/_update_by_query?refresh")["updated"], 80)
        self.assertEqual(self.ok("POST", "/north*,-north1/_delete_by_query?refresh", {"query": QUERIES[0]})["deleted"], 80)
        self.assertEqual(self.ok("GET", "/all/_count?q=shop:south")["count"], 40)
