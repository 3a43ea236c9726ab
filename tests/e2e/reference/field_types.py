"""Each type of field takes, refuses, finds, sorts, counts and prints values of many forms."""

from scenario import Step, indexed

NUMBERS = [0, 7, -3, "12", 2.75, "-1.5", 127, 128, 40000, 3e9, 2**63 - 1, 2**64 - 1, 1e39, [5, 1, 5], None, "", "x", True]
WORDS = ["a", "Red Fox", "red", "한글 값", "", 12, 1.5, True, ["b", "a"], None, {"k": "v"}]
DATES = ["2024-02-29", "2024-02-29T23:59:59.123456789Z", "2024-03-01T08:00:00+09:00", 1709251200000, "1709251200001",
         "1960-01-01", "2300-01-01", "2023-02-29", ["2020-01-01", "2019-01-01"], None, "soon"]
ADDRESSES = ["10.0.0.1", "10.0.1.255", "::1", "2001:db8::8", "::ffff:10.0.0.2", ["9.9.9.9", "10.0.0.1"], "10.0.0", 7, None]
POINTS = [{"lat": 37.5, "lon": 127}, "35.1,129.04", [126.5, 33.4], "wydm9q", "POINT (2.35 48.85)", [[1, 2], [3, 4]],
          {"type": "Point", "coordinates": [10, 20]}, {"lat": 91, "lon": 0}, "north", None]


def spans(low, middle, high):
    return [{"gte": low, "lte": high}, {"gt": low, "lt": high}, {"gte": middle}, {"lt": middle}, {"gte": middle, "lte": middle},
            [{"lte": low}, {"gte": high}], {"gte": high, "lte": low}, {}, None]


# For each type: its parameters, its values, and the values that are sought.
TYPES = {
    **{kind: ({}, NUMBERS, [7, "2", 2.75, -1.5, 128]) for kind in
       ("byte", "short", "integer", "long", "unsigned_long", "half_float", "float", "double")},
    "scaled_float": ({"scaling_factor": 10}, NUMBERS[:10] + NUMBERS[13:], [7, 2.8, 2.75, -1.5]),
    **{kind: ({}, WORDS, ["a", "red", "Red Fox", "12", "true"]) for kind in
       ("keyword", "wildcard", "text", "match_only_text", "search_as_you_type")},
    "constant_keyword": ({"value": "red"}, ["red", "blue"], ["red", "blue"]),
    "token_count": ({"analyzer": "standard"}, WORDS, [1, 2, 0]),
    "boolean": ({}, [True, False, "true", "false", "", [True, False], None, "yes", 1], [True, "false"]),
    "binary": ({"doc_values": True}, ["YQ==", "7ZWc6riA", ["Yg==", "YQ=="], None], []),
    **{kind: ({}, DATES, ["2024-02-29", "2024-02-29T23:00:00Z", "2024-02", "2024-02-28||+1d/d"]) for kind in ("date", "date_nanos")},
    "ip": ({}, ADDRESSES, ["10.0.0.1", "10.0.0.2", "::1"]),
    "geo_point": ({}, POINTS, []),
    "completion": ({}, ["red fox", ["a", "b"], {"input": "x", "weight": 3}, {"input": "x", "weight": -1}, {"k": "v"}], []),
    "flat_object": ({}, [{"a": "red"}, {"a": {"b": [1, 2]}, "c": True}, [{"a": "x"}, {"a": "y"}], None, "red"], ["red", "1"]),
    **{f"{kind}_range": ({}, spans(1, 5, 9), [1, 5, 9, 10]) for kind in ("integer", "long")},
    **{f"{kind}_range": ({}, spans(0.1, 5.5, 9.7), [0.1, 5.5, 9.7, 10]) for kind in ("float", "double")},
    "date_range": ({}, spans("2024-01-01", "2024-06-15T12:00:00Z", "2024-12-31"), ["2024-01-01", "2024-06-15", "2025-01-01"]),
    "ip_range": ({}, [*spans("10.0.0.1", "10.0.0.5", "10.0.1.0"), "10.0.0.0/30"], ["10.0.0.1", "10.0.0.5", "10.0.1.0"]),
}
# What OpenSearch refuses needlessly, or answers with its inner bytes, the index's name, or a wrong order or count.
FAULTY = {
    "wildcard": {"range", "sort", "fields", "terms", "cardinality"}, "flat_object": {"sort", "fields"},
    "constant_keyword": {"sort", "fields", "docvalue_fields", "terms"},
    "range": {"sort", "docvalue_fields", "value_count", "cardinality"},
}


def ids(reply):
    return sorted(int(hit["_id"]) for hit in reply["hits"]["hits"])


def member(name):
    return lambda reply: [[hit["_id"], hit.get(name)] for hit in reply["hits"]["hits"]]


def requests(kind, sought):
    """The name of each use of a field, a body, and its view."""
    yield "exists", {"query": {"exists": {"field": "f"}}}, ids
    if sought:
        yield "terms query", {"query": {"terms": {"f": sought}}}, ids
    for value in sought:
        yield from ((query, {"query": {query: {"f": value}}}, ids) for query in ("term", "match"))
        if (kind, value) != ("unsigned_long", -1.5):  # Harmless, and so taken here.
            yield from (("range", {"query": {"range": {"f": {side: value}}}}, ids) for side in ("gt", "lte"))
    yield from (("sort", {"sort": {"f": order}}, member("sort")) for order in ("asc", "desc"))
    yield from ((option, {option: ["f"]}, member("fields")) for option in ("fields", "docvalue_fields"))
    for name in ("terms", "value_count", "cardinality", "missing", "max"):
        yield name, {"size": 0, "aggs": {"a": {name: {"field": "f"}}}}, lambda reply: reply["aggregations"]


def steps():
    for kind, (parameters, values, sought) in TYPES.items():
        index = f"field_types_{kind}"
        yield from indexed(index, [{"f": value} for value in values], {"f": {"type": kind} | parameters})
        for use, body, view in requests(kind, sought):
            if use not in FAULTY.get("range" if kind.endswith("_range") else kind, ()):
                yield Step("POST", f"/{index}/_search?size=50", body, view)
