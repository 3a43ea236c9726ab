"""Phrase prefixes of few and of many completions, and the subfields that hold prefixes, pairs and shingles."""

from random import Random

from scenario import Step, indexed, scores

from . import _text_queries as make

LEADING = ["snow", "red", "so", "the", "of"]
ALL = 1000


def vocabulary(random):
    """Hundreds of words start with `s`, about 50 with each of `sa` to `sd`, and few with anything longer."""
    return [random.choice("ssst") + random.choice("abcd") + "".join(random.choices("abcdefghijk", k=2)) for _ in range(330)]


def sentence(random, words):
    return " ".join(random.choice(random.choice([LEADING, words, words])) for _ in range(random.randint(2, 14)))


def ids(reply):
    return sorted(scores(reply))


def limited(query, max_expansions):
    return {"match_phrase_prefix": {"t": query | {"max_expansions": max_expansions}}}


def without_limit(index, query, view, path="", **body):
    """Asks for the same with and without a limit that is never reached. OpenSearch answers only the first rightly."""
    seen = []

    def remember(reply):
        seen.append(view(reply))
        return seen[-1]

    body |= {"size": 200, "_source": False}
    yield Step("POST", f"/{index}/_search{path}", {"query": limited(query, ALL)} | body, remember, tolerance=2e-5)
    yield Step("POST", f"/{index}/_search{path}", {"query": {"match_phrase_prefix": {"t": query}}} | body,
               lambda reply: view(reply) == seen[-1], expected=True)


def completions(random, rounds):
    words = vocabulary(random)
    docs = [{"t": sentence(random, words)} for _ in range(90)]
    for index, shards in (("phrase_prefixes_one", 1), ("phrase_prefixes_three", 3)):
        yield from indexed(index, docs, {"t": {"type": "text"}}, shards)
        for _ in range(rounds):
            lead = make.text(random, LEADING, 0, 2)
            query = {"query": f"{lead} {random.choice(['s', 's', 't', 'sa', 'sb', 'sca'])}"} | make.some(random, slop=[1, 3])
            yield from without_limit(index, query, ids if lead else make.rounded_scores)
            yield make.scored(index, limited(query, random.choice([1, 7, 50, 51, 120])))
            yield make.scored(index, {"match_phrase_prefix": {"t": f"{lead} {random.choice(words)[:3]}"}})
        yield from without_limit(index, {"query": "s"}, make.rounded_scores, "?search_type=dfs_query_then_fetch")
        for kind in ("unified", "plain"):
            yield from without_limit(index, {"query": "red s"}, make.highlights, highlight={"fields": {"t": {"type": kind}}})


def subfields(random, rounds):
    index = "phrase_prefixes_subfields"
    words = ["quick", "quiet", "queen", "brown", "browse", "fox", "foxtrot", "the", "q", "café", "sofa", "couch"]
    fields = {
        "prefixes": {"type": "text", "index_prefixes": {"min_chars": 2, "max_chars": 4}},
        "pairs": {"type": "text", "index_phrases": True},
        "both": {"type": "text", "index_prefixes": {}, "index_phrases": True, "analyzer": "writing"},
        "typed": {"type": "search_as_you_type"},
        "stacked": {"type": "search_as_you_type", "analyzer": "reading", "max_shingle_size": 2},
        "plain": {"type": "match_only_text"},
    }
    docs = [dict.fromkeys(fields, make.text(random, words, 1, 8)) for _ in range(25)]
    yield from indexed(index, docs, fields, analysis=make.analysis(["lowercase", "stop"], ["lowercase", "folded", "words"]))
    for field in ("both._index_prefix", "both._index_phrase", "typed._index_prefix", "stacked._2gram"):
        yield Step("POST", f"/{index}/_analyze", {"field": field, "text": "sofa of the café fox the"}, make.tokens)
    for field in [*fields, "typed._2gram"] * rounds:
        typed = make.text(random, words, 1, 3)
        start = random.choice(words)[:random.randint(1, 5)]
        yield make.scored(index, {"match_phrase": {field: typed}})
        yield make.scored(index, {"match_phrase_prefix": {field: make.unfinished(random, typed)}})
        yield make.scored(index, {"match_bool_prefix": {field: make.unfinished(random, typed)}})
        yield make.scored(index, {"prefix": {field: {"value": start.upper(), "case_insensitive": True}}})
        yield make.scored(index, {"query_string": {"query": start + "*", "fields": [field]}})
        yield make.scored(index, {"fuzzy": {field: {"value": random.choice(words), "fuzziness": 2}}})
        if field != "plain":
            yield make.scored(index, {"span_multi": {"match": {"prefix": {field: start}}}})
    yield Step("POST", f"/{index}/_search", {"query": {"multi_match": {"query": "fox"}}, "size": 25, "highlight": {"fields": {"*": {}}}},
               make.highlights)
    for _ in range(rounds):
        for kind in ("most_fields", "phrase", "bool_prefix"):
            yield make.scored(index, {"multi_match": {"query": make.text(random, words, 1, 3), "type": kind, "fields": ["*"]}})


def unsuited_fields():
    prefixes, phrases = {"index_prefixes": {}}, {"index_phrases": True}
    for field in (*({"index_prefixes": lengths} for lengths in ({"min_chars": 0}, {"min_chars": 6}, {"max_chars": 20})),
                  *(wanted | other for wanted in (prefixes, phrases) for other in ({"index": False}, {"type": "match_only_text"})),
                  phrases | {"index_options": "freqs"}, prefixes | {"fields": {"_index_prefix": {"type": "text"}}}):
        mapping = {"properties": {"new": {"type": "text"} | field}}
        yield Step("PUT", "/phrase_prefixes_unsuited", {"mappings": mapping})
        yield Step("PUT", "/phrase_prefixes_one/_mapping", mapping)


def steps(seed=1, rounds=3):
    yield from completions(Random(seed), 3 * rounds)
    yield from subfields(Random(seed), rounds)
    yield from unsuited_fields()
