"""Settings, mapping parameters and request parameters that decide an answer."""

import itertools
import random

from scenario import REFUSED, Step, indexed, scores


def search(index, query):
    return Step("POST", f"/{index}/_search", {"query": query, "size": 50}, scores, tolerance=1e-5)


def scored_keywords(rng):
    choices = itertools.product([False, True], ["docs", "freqs"], [False, True])
    fields = {
        f"k{n}": {"type": "keyword", "norms": norms, "index_options": detail, "use_similarity": ranks}
        for n, (norms, detail, ranks) in enumerate(choices)
    }
    docs = [dict.fromkeys(fields, rng.choices(["ab", "ac", "b", "c"], k=rng.randint(0, 6))) for _ in range(14)]
    yield from indexed("options-keywords", docs[:7], fields)
    lines = [line for n in range(7, 14) for line in ({"index": {"_id": str(n)}}, docs[n])]
    yield Step("POST", "/options-keywords/_bulk?refresh", lines, lambda reply: reply["errors"])
    for _ in range(2):
        for field in fields:
            yield search("options-keywords", {"term": {field: rng.choice(["ab", "b"])}})
            yield search("options-keywords", {"fuzzy": {field: {"value": "ab", "fuzziness": 0}}})
        counts = {"size": 0, "aggs": {"all": {"terms": {"field": "k7"}}}}
        yield Step("POST", "/options-keywords/_search", counts, lambda reply: reply["aggregations"])
        yield Step("POST", "/options-keywords/_forcemerge?max_num_segments=1")
        yield Step("POST", "/options-keywords/_refresh")


def stacked_tokens(rng):
    docs = [{"text": " ".join(rng.choices(["tv", "set", "old"], k=rng.randint(1, 8)))} for _ in range(8)]
    analysis = {
        "filter": {"same": {"type": "synonym", "synonyms": ["tv, telly, television"]}},
        "analyzer": {"same": {"tokenizer": "standard", "filter": ["same"]}},
    }
    for name, kind, discount in itertools.product(["default", "own"], ["BM25", "LegacyBM25"], [True, False]):
        index = f"options-{name}-{kind}-{discount}".lower()
        field = {"type": "text", "analyzer": "same"} | ({"similarity": name} if name == "own" else {})
        similarity = {name: {"type": kind, "discount_overlaps": discount}}
        yield from indexed(index, docs, {"text": field}, analysis=analysis, similarity=similarity)
        yield search(index, {"term": {"text": "set"}})


def late_constants():
    index = "options-constants"
    yield from indexed(index, [{"n": 0}, {"n": 1, "parts": [{"n": 1}, {"n": 2}]}], {"parts": {"type": "nested"}})
    yield Step("PUT", f"/{index}/_doc/2", {"n": 2})
    yield Step("PUT", f"/{index}/_mapping", {"properties": {"level": {"type": "constant_keyword", "value": "debug"}}})
    yield Step("PUT", f"/{index}/_doc/3?refresh", {"n": 3, "level": "debug"})
    yield Step("PUT", f"/{index}/_doc/4", {"level": "info"})
    for _ in range(2):
        for query in (
            {"term": {"level": "debug"}},
            {"term": {"level": "info"}},
            {"terms": {"level": ["info", "debug"]}},
            {"match": {"level": "debug"}},
            {"prefix": {"level": "de"}},
            {"wildcard": {"level": "*bu*"}},
            {"range": {"level": {"gte": "a"}}},
            {"exists": {"field": "level"}},
            {"bool": {"must_not": {"term": {"level": "debug"}}}},
            {"nested": {"path": "parts", "query": {"term": {"level": "debug"}}}},
        ):
            yield search(index, query)
        # OpenSearch aggregates and sorts the name of the index, and not the value.
        body = {"sort": "level", "aggs": {"all": {"terms": {"field": "level"}}}}
        yield Step(
            "POST",
            f"/{index}/_search",
            body,
            lambda reply: [reply["aggregations"]["all"]["buckets"], [hit["sort"] for hit in reply["hits"]["hits"]]],
            expected=[[{"key": "debug", "doc_count": 4}], [["debug"]] * 4],
        )
        yield Step("POST", f"/{index}/_forcemerge?max_num_segments=1")
        yield Step("POST", f"/{index}/_refresh")


SAMPLES = {
    "keyword": "a",
    "match_only_text": "a",
    "long": 1,
    "half_float": 1.5,
    "boolean": True,
    "date": "2020-01-01",
    "ip": "10.0.0.1",
    "integer_range": {"gte": 1, "lte": 1},
}


def fields_of_each_type():
    def load(index, options):
        properties = {kind: {"type": kind} | options for kind in SAMPLES}
        yield from indexed(index, [SAMPLES, dict.fromkeys(SAMPLES), {}], properties)

    yield from load("options-boosts", {"boost": 3})
    for kind, value in (SAMPLES | {"integer_range": 1}).items():
        yield search("options-boosts", {"term": {kind: value}})
    for stored in True, False:
        index = f"options-stored-{stored}".lower()
        yield from load(index, {"index": False, "doc_values": False, "store": stored})
        for kind in SAMPLES:
            yield search(index, {"exists": {"field": kind}})


def fields_named_like_options():
    names = ["boost", "_name", "value_type"]
    yield from indexed("options-names", [dict.fromkeys(names, n) for n in range(3)])
    for name in names:
        yield search("options-names", {"terms": {name: [0, 2]}})


def completions():
    fields = {"apart": {"type": "completion"}, "joined": {"type": "completion", "preserve_separators": False}}
    inputs = ["Foo Bar", ["foo", "baz"], {"input": "baz", "weight": 5}, "foobar", "foo bar baz"]
    yield from indexed("options-completions", [dict.fromkeys(fields, value) for value in inputs], fields)
    for field in fields:
        queries = [{kind: {field: text}} for kind in ("term", "match") for text in ("foo", "FOO  bar", "baz", "fo", "")]
        for query in *queries, {"terms": {field: ["foo", "foobar"]}}, {"match_phrase": {field: "foo bar"}}:
            yield search("options-completions", {"constant_score": {"filter": query}})


def index_filters():
    properties = {"at": {"type": "date"}, "tag": {"type": "keyword"}, "flat": {"type": "flat_object"}}
    yield from indexed("options-caps-old", [{"at": "2020-01-01", "tag": "a", "n": 1, "o": {"p": 1}}], properties)
    level = {"level": {"type": "constant_keyword", "value": "debug"}}
    yield from indexed("options-caps-new", [{"at": "2024-01-01", "level": "debug"}], {"at": {"type": "date"}} | level)
    yield Step("PUT", "/options-caps-empty", {"mappings": {"properties": properties}})
    recent, tagged, none = {"range": {"at": {"gte": "2023"}}}, {"term": {"tag": "b"}}, {"match_none": {}}
    for query in (
        recent,
        tagged,
        none,
        {"match_all": {}},
        {"range": {"n": {"gt": 5}}},
        {"range": {"at": {"lt": "2000"}}},
        {"term": {"level": "info"}},
        {"term": {"level": "debug"}},
        {"term": {"flat.key": "a"}},
        {"terms": {"boost": 2, "tag": ["b"]}},
        {"terms": {"tag": []}},
        {"prefix": {"tag": "z"}},
        {"match": {"tag": "b"}},
        {"ids": {"values": ["9"]}},
        {"exists": {"field": "o"}},
        {"exists": {"field": "t*"}},
        {"constant_score": {"filter": recent}},
        {"bool": {"filter": [recent, tagged]}},
        {"bool": {"should": [recent, none]}},
        {"bool": {"must": tagged, "should": none}},
        {"bool": {"must_not": recent}},
        {"bool": {"filter": [{"term": {"_index": "options-caps-new"}}, {"range": {"at": {"gte": "2000"}}}]}},
    ):
        path = "/options-caps-*/_field_caps?fields=at"
        yield Step("POST", path, {"index_filter": query}, lambda reply: sorted(reply["indices"]))


def dotted_keys():
    inner = {"type": "nested", "properties": {"x": {"type": "long"}}}
    properties = {"n": {"type": "nested", "properties": {"m": inner}}, "o": {"properties": {"m": inner}}}
    docs = [{"n.p": 1}, {"n": {"r.q": 1}}, {"n.m": {"x": 1}}, {"n": {"m.x": 1}}, {"n.m.x": 1}, {"n.new": None}]
    docs += [{"o.m": {"x": 1}}, {"o.m": [{"x": 1}, {"x": 2}]}, {"o.m.x": 1}, {"o": {"m.x": 1}}, {"o.p": 1}]
    yield from indexed("options-dotted", docs, properties)
    yield search("options-dotted", {"nested": {"path": "o.m", "query": {"term": {"o.m.x": 1}}, "score_mode": "sum"}})


def counts_of(reply):
    kept = {key: value for key, value in reply.items() if key not in ("took", "throttled_millis", "slices")}
    return kept | ({"slices": [counts_of(part) for part in reply["slices"]]} if "slices" in reply else {})


def slices():
    yield from indexed("options-slices", [{"n": n} for n in range(40)], shards=2)
    copy = {"source": {"index": "options-slices"}, "dest": {"index": "options-copy"}}
    for params in "1", "2", "auto", "2&requests_per_second=9000", "2&max_docs=7", "3&max_docs=2", "0", "1025":
        yield Step("POST", f"/options-slices/_update_by_query?refresh&slices={params}", view=counts_of)
        yield Step("POST", f"/_reindex?refresh&slices={params}", copy, counts_of)
    for count in 3, 25:
        path = f"/options-slices/_update_by_query?refresh&slices={count}"
        yield Step("POST", path, view=lambda reply: [reply["updated"], len(reply["slices"])])
    for params in "", "&slices=2":
        yield Step("POST", f"/options-slices/_update_by_query?refresh{params}", {"slice": {"id": 1, "max": 2}}, counts_of)
    yield Step("POST", "/_reindex?refresh", copy | {"size": 3}, counts_of)
    yield Step("POST", "/_reindex?refresh", copy | {"size": 3, "max_docs": 4})
    few = {"query": {"range": {"n": {"lt": 9}}}}
    yield Step("POST", "/options-slices/_delete_by_query?refresh&slices=auto", few, counts_of)


def parameters():
    yield from indexed("options-parameters", [{"n": 1}])
    for params in (
        "search_pipeline=_none&phase_took=false&verbose_pipeline=false&ignore_throttled&ccs_minimize_roundtrips=true",
        "search_pipeline=missing",
        "ignore_throttled=perhaps",
        "df=n",
        "lenient=true",
        "q=1&df=n&lenient=true",
        "suggest_text=a",
    ):
        yield Step("GET", f"/options-parameters/_search?{params}", view=scores)
    for body in {"ext": {}, "search_pipeline": "_none", "verbose_pipeline": False}, {"ext": {"a": {}}}:
        yield Step("POST", "/options-parameters/_search", body, scores)
    for params in "cluster_manager_timeout=1s&local", "cluster_manager_timeout=soon", "local=perhaps":
        yield Step("GET", f"/options-parameters/_settings/index.number_of_shards?{params}")
    for preference in "_primary", "_local", "_shards:0", "_only_nodes:nobody", "_nonsense":
        path = f"/options-parameters/_search_shards?preference={preference}"
        yield Step("GET", path, view=lambda reply: [len(copies) for copies in reply["shards"]])


def settings():
    def creation(chosen, **options):
        yield Step("PUT", "/options-settings", {"settings": chosen}, lambda reply: reply["acknowledged"], **options)
        yield Step("DELETE", "/options-settings?ignore_unavailable=true")

    for chosen in (
        {"merge.policy.segments_per_tier": 20, "merge.scheduler.max_thread_count": 1, "store.type": "niofs"}, {"store.type": ""},
        {"routing.allocation.total_shards_per_node": -1, "append_only.enabled": False, "default_pipeline": "_none"},
        {"search.slowlog.threshold.fetch.warn": "1s", "indexing.slowlog.source": 100, "shard.check_on_startup": True},
        {"routing.allocation.require._name": "", "auto_expand_replicas": "1-all"},
        {"analysis.filter.own": {"type": "synonym", "synonyms": ["a, b"], "updateable": True}},
        {"analysis.filter.own": {"type": "synonym", "synonyms": ["a, b"], "updateable": "often"}},
        {"auto_expand_replicas": "2-1"},
        {"auto_expand_replicas": "all-all"},
        {"merge.policy.segments_per_teir": 20},
        {"merge.policy.segments_per_tier": 1},
        {"routing.allocation.inclde._name": "a"},
        {"routing.allocation.enable": "some"},
        {"search.slowlog.threshold.fetch.warn": "slow"},
        {"soft_deletes.retention.forever": True},
        {"store.type": "remote_snapshot"},
        {"similarity.own": {"type": "BM26"}},
        {"similarity.own": {"type": "BM25", "k2": 1}},
        {"similarity.own": {"type": "BM25", "k1": -1}},
        {"similarity.own": {"type": "BM25", "b": 1.5}},
    ):
        yield from creation(chosen)
    # OpenSearch has this feature.
    yield from creation({"similarity.own.type": "LMDirichlet"}, expected=REFUSED)
    yield from creation({"routing.allocation.total_shards_per_node": 2})
    yield from creation({"routing.allocation.exclude._name": "other"})


def steps(seed=1):
    rng = random.Random(seed)
    yield from scored_keywords(rng)
    yield from stacked_tokens(rng)
    yield from late_constants()
    yield from fields_of_each_type()
    yield from fields_named_like_options()
    yield from completions()
    yield from index_filters()
    yield from dotted_keys()
    yield from slices()
    yield from parameters()
    yield from settings()
