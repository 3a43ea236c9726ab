"""Every query that no generator makes, with each of its options: its hits and their scores."""

import base64
import json
from random import Random

from scenario import Step, indexed, scores

from . import _text_queries as make

INDEX = "query_kinds"
WORDS = ["apple", "apply", "ample", "maple", "lemon", "melon", "the", "Apple"]
FIELDS = {"t": {"type": "text"}, "u": {"type": "text", "analyzer": "english"}, "k": {"type": "keyword"}, "n": {"type": "integer"}, "many": {"type": "long"},
          "at": {"type": "date"}, "place": {"type": "geo_point"}, "span": {"type": "integer_range"},
          "parts": {"type": "nested", "properties": {"t": {"type": "text"}}}}


def doc(random):
    low = random.randint(0, 6)
    return {"t": make.text(random, WORDS, 1, 6), "u": make.text(random, WORDS, 1, 4), "k": random.sample(WORDS, 2),
            "n": random.randint(1, 3), "many": random.sample(range(9), 2),
            "at": f"2024-01-{random.randint(10, 19)}T{random.randint(10, 23)}:00:00Z",
            "place": [random.randint(0, 40) / 4 + 0.1, random.randint(0, 40) / 4 + 0.1], "span": {"gte": low, "lte": low + random.randint(0, 4)},
            "parts": [{"t": make.text(random, WORDS, 1, 3)} for _ in range(random.randint(0, 3))]}


def word(text, field="t"):
    return {"match": {field: text}}


def span(text):
    return {"span_term": {"t": text}}


COMPOUND = [
    {"match_all": {"boost": 2}},
    {"match_none": {}},
    {"bool": {"must": word("apple"), "should": word("lemon"), "filter": {"exists": {"field": "k"}}, "must_not": word("maple")}},
    {"bool": {"should": [word("apple"), word("lemon"), word("melon")], "minimum_should_match": "-1"}},
    {"bool": {"must_not": word("apple"), "adjust_pure_negative": False}},
    {"boosting": {"positive": word("apple"), "negative": {"term": {"n": 1}}, "negative_boost": 0.2}},
    {"constant_score": {"filter": word("lemon"), "boost": 3}},
    {"dis_max": {"queries": [word("apple"), word("lemon", "u")], "tie_breaker": 0.4}},
    {"wrapper": {"query": base64.b64encode(json.dumps(word("melon")).encode()).decode()}},
    *({"nested": {"path": "parts", "query": word("apple", "parts.t"), "score_mode": mode}} for mode in ("avg", "sum", "min", "max", "none")),
    {"nested": {"path": "absent", "query": word("apple"), "ignore_unmapped": True}},
    {"script": {"script": "doc['n'].value > 1"}},
    {"script_score": {"query": word("apple"), "script": {"source": "_score * doc['n'].value"}, "min_score": 0.5}},
    {"function_score": {"query": word("apple"), "score_mode": "sum", "boost_mode": "avg", "max_boost": 4, "functions": [
        {"filter": word("lemon"), "weight": 2}, {"field_value_factor": {"field": "n", "modifier": "sqrt", "factor": 2}}]}},
]
FUNCTIONS = [
    {"script_score": {"script": {"source": "params.base + doc['n'].value", "params": {"base": 0.5}}}},
    *({"field_value_factor": {"field": "n", "factor": 1.5, "modifier": modifier}}
      for modifier in ("none", "log", "log1p", "log2p", "ln", "ln1p", "ln2p", "square", "sqrt", "reciprocal")),
    {"field_value_factor": {"field": "absent", "missing": 3}},
    *({curve: around} for curve in ("gauss", "exp", "linear") for around in (
        {"n": {"origin": 1, "scale": 2, "offset": 0.5, "decay": 0.3}}, {"at": {"origin": "2024-01-15", "scale": "3d", "offset": "1h"}},
        {"place": {"origin": [5, 5], "scale": "500km"}}, {"many": {"origin": 0, "scale": 9}, "multi_value_mode": "avg"})),
]
SCORED = [
    *({"function_score": {"query": word("apple")} | function} for function in FUNCTIONS),
    *({"function_score": {"query": word("apple"), option: mode, "min_score": 0.4, "functions": [
        {"filter": word("lemon"), "weight": 2}, FUNCTIONS[0] | {"weight": 3}]}}
      for option, own in (("score_mode", "first"), ("boost_mode", "replace")) for mode in (own, "multiply", "sum", "avg", "max", "min")),
]
VALUES = [
    {"ids": {"values": ["1", "3", "99"]}},
    {"exists": {"field": "pla*"}},
    {"term": {"k": {"value": "APPLE", "case_insensitive": True}}},
    {"terms": {"k": ["lemon", "ample"], "boost": 2}},
    {"terms_set": {"k": {"terms": ["lemon", "apple", "melon", "the"], "minimum_should_match_field": "n"}}},
    {"terms_set": {"t": {"terms": ["lemon", "apple", "melon"], "minimum_should_match_script": {"source": "params.num_terms - 1"}}}},
    {"range": {"at": {"gte": "12.01.2024", "lt": "15.01.2024", "format": "dd.MM.yyyy", "time_zone": "+09:00"}}},
    {"range": {"n": {"from": 1, "to": 3, "include_lower": False, "include_upper": False}}},
    *({"range": {"span": {"gte": 3, "lte": 5, "relation": relation}}} for relation in ("intersects", "contains", "within")),
    *({"prefix": {"t": {"value": "ap", "rewrite": rewrite}}}
      for rewrite in ("constant_score", "scoring_boolean", "top_terms_1", "top_terms_boost_2", "top_terms_blended_freqs_2")),
    {"wildcard": {"k": {"value": "A?PL*", "case_insensitive": True}}},
    {"regexp": {"t": {"value": "a.*&.*e", "flags": "INTERSECTION"}}},
    {"fuzzy": {"t": {"value": "aplpe", "fuzziness": 1, "transpositions": False}}},
    {"fuzzy": {"t": {"value": "ample", "fuzziness": 2, "prefix_length": 1, "max_expansions": 2}}},
]
PLACES = [
    {"geo_distance": {"distance": "400km", "place": [5, 5], "distance_type": "plane"}},
    {"geo_bounding_box": {"place": {"top_left": [2, 8], "bottom_right": [7, 1]}}},
    {"geo_bounding_box": {"place": {"wkt": "BBOX (362, 367, 8, 1)"}, "validation_method": "coerce"}},
    {"geo_polygon": {"place": {"points": [[0, 0], [9, 1], [4, 9]]}}},
    {"geo_shape": {"place": {"shape": {"type": "envelope", "coordinates": [[2, 8], [7, 1]]}, "relation": "intersects"}}},
    {"distance_feature": {"field": "place", "origin": [5, 5], "pivot": "200km"}},
    {"distance_feature": {"field": "at", "origin": "2024-01-15", "pivot": "2d"}},
]
TEXT = [
    {"match": {"u": {"query": "the", "zero_terms_query": "all"}}},
    {"match": {"n": {"query": "apple", "lenient": True}}},
    {"match": {"t": {"query": "apples", "analyzer": "english", "fuzziness": 1, "fuzzy_rewrite": "constant_score"}}},
    {"query_string": {"query": 't:(lemon OR melon)^2 AND NOT n:>2 "the apple"', "default_field": "u", "quote_analyzer": "standard"}},
    {"query_string": {"query": "aplpe~ ma*", "fields": ["t"], "fuzziness": 1, "fuzzy_transpositions": False, "rewrite": "scoring_boolean"}},
    {"query_string": {"query": "apple-ME*", "fields": ["t"], "analyze_wildcard": True, "rewrite": "scoring_boolean"}},
    {"query_string": {"query": "apple le", "fields": ["t", "u"], "type": "phrase_prefix"}},
    {"query_string": {"query": '"apple lemon"', "fields": ["t", "u"], "phrase_slop": 2, "tie_breaker": 0.5}},
    {"query_string": {"query": "*ple", "fields": ["t"], "allow_leading_wildcard": False}},
    {"query_string": {"query": "(apple", "fields": ["t"], "escape": True}},
    {"query_string": {"query": "at:2024-01-15", "time_zone": "+09:00"}},
    {"simple_query_string": {"query": "apple + -lemon | ma*", "fields": ["t"], "flags": "AND|OR|PREFIX|WHITESPACE"}},
    {"simple_query_string": {"query": "ample~2", "fields": ["t"], "fuzzy_prefix_length": 1, "fuzzy_max_expansions": 2}},
    {"simple_query_string": {"query": "ample~", "fields": ["t"], "fuzziness": 1}},
]
POSITIONS = [
    {"span_near": {"clauses": [span("apple"), {"span_gap": {"t": 1}}, span("apple")], "slop": 1}},
    {"span_not": {"include": span("apple"), "exclude": span("lemon"), "dist": 1}},
    *({"span_multi": {"match": {kind: {"t": value}}}}
      for kind, value in (("prefix", "ap"), ("wildcard", "*le"), ("regexp", "[lm]e.*"), ("fuzzy", {"value": "ample", "fuzziness": 1}))),
    *({"intervals": {"t": {"all_of": {"ordered": True, "intervals": [{"match": {"query": "apple"}}, rule]}}}} for rule in (
        {"prefix": {"prefix": "M"}}, {"wildcard": {"pattern": "*on"}}, {"regexp": {"pattern": "A.*", "case_insensitive": True}},
        {"fuzzy": {"term": "ample", "fuzziness": 1}}, {"match": {"query": "lemons", "use_field": "u"}})),
    {"intervals": {"t": {"match": {"query": "apple lemon", "filter": {"script": {"source": "interval.gaps == 0"}}}}}},
]


def names_of_matches(reply):
    return {hit["_id"]: sorted(hit.get("matched_queries", [])) for hit in reply["hits"]["hits"]}


def spread(reply):
    """Troupe's random numbers are not OpenSearch's."""
    found = set(scores(reply).values())
    return len(found), all(0 <= score < 1 for score in found)


def factors(reply):
    def values(why):
        return [float(why["value"]), *map(values, why["details"])]

    return {hit["_id"]: values(hit["_explanation"]) for hit in reply["hits"]["hits"]}


def description(reply):
    return reply["explanations"][0]["explanation"]


def inspections(random):
    """On an index without nested documents, which OpenSearch would filter out in every query."""
    index = f"{INDEX}_flat"
    yield from indexed(index, [{"t": make.text(random, WORDS, 3, 9)} for _ in range(8)])
    for query in (POSITIONS[0], POSITIONS[-1], {"combined_fields": {"query": "lemon", "fields": ["t^2"]}}):
        yield Step("POST", f"/{index}/_search", {"query": query, "explain": True}, factors, tolerance=1e-5)
    for query in ({"fuzzy": {"t": "lemno"}}, {"match_phrase_prefix": {"t": "apple le"}}, {"match_phrase_prefix": {"t": "le"}}):
        yield from (Step("POST", f"/{index}/_validate/query?{how}", {"query": query}, description) for how in ("explain", "rewrite"))


def steps():
    random = Random(1)
    yield from indexed(INDEX, [doc(random) for _ in range(20)], FIELDS)
    for query in COMPOUND + SCORED + VALUES + PLACES + TEXT + POSITIONS:
        yield make.scored(INDEX, query)
    yield Step("POST", f"/{INDEX}/_search", {"size": 20, "query": {"function_score": {"random_score": {"seed": 7, "field": "_seq_no"}}}}, spread)
    yield from inspections(random)

    def named(text):
        return {"match": {"t": {"query": text, "_name": text}}}

    yield Step("POST", f"/{INDEX}/_search", {
        "size": 20, "query": {"bool": {"should": [named("apple"), named("lemon")]}}, "post_filter": {"match_all": {"_name": "after"}},
        "aggs": {"some": {"filter": named("melon")}}}, names_of_matches)
