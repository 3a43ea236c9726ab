"""`case_insensitive` folds all letters in a regexp, and only those of ASCII in a term, a prefix or a wildcard."""

from scenario import Step, indexed

LETTERS = "aAkK\u212asSſiIıİéÉßẞσςΣµμΜǅǆǄåÅ\u212bθϑϴΘ𐐀𐐨ᾀᾈⓐⒶвВᲀ한"
WORDS = ["Éclair", "éCLAIR", "ΟΔΟΣ", "οδος", "Straße", "STRASSE", "Привет"]
REGEXPS = ["écl.*", "οδοσ", "straße", "[пр]+ИВЕТ", "[a-k]", "[é-é]", "[à-ÿ]", "[^é]", "[^a-z]", "\\É.+", "é|Σ", ".*Ί?Σ"]


def matching(queries):
    """One step that lists the values that each query finds."""
    aggs = {"f": {"filters": {"filters": queries}, "aggs": {"k": {"terms": {"field": "k", "size": 99}}}}}
    return Step("POST", "/caseless_terms/_search", {"size": 0, "aggs": aggs}, labels=queries,
                view=lambda r: [" ".join(b["key"] for b in each["k"]["buckets"]) for each in r["aggregations"]["f"]["buckets"]])


def caseless(kind, field, value):
    return {kind: {field: {"value": value, "case_insensitive": True}}}


def steps():
    fields = {"k": {"type": "keyword"}, "t": {"type": "text", "analyzer": "keyword"}}
    yield from indexed("caseless_terms", [dict.fromkeys(fields, value) for value in [*LETTERS, *WORDS]], fields)
    for kind in ("regexp", "term", "prefix", "wildcard"):
        yield matching([caseless(kind, "k", value) for value in [*LETTERS, *WORDS]])
    for form in ("[{}]", '"{}"'):
        yield matching([caseless("regexp", "k", form.format(letter)) for letter in LETTERS])
    yield matching([caseless("regexp", "k", pattern) for pattern in REGEXPS])
    yield matching([{"span_multi": {"match": caseless("regexp", "t", pattern)}} for pattern in REGEXPS])
    yield matching([{"intervals": {"t": {"regexp": {"pattern": each, "case_insensitive": True}}}} for each in REGEXPS])
    for key in ("include", "exclude"):
        for pattern in ("é.*", "[σΣ]"):
            aggs = {"k": {"terms": {"field": "k", "size": 99, key: pattern}}}
            yield Step("POST", "/caseless_terms/_search", {"size": 0, "aggs": aggs},
                       lambda r: " ".join(bucket["key"] for bucket in r["aggregations"]["k"]["buckets"]))
