"""The options that all aggregations of values share, on each type and each kind of field: they work, or are refused."""

from itertools import product

from scenario import RECORDED, REFUSED, indexed

from ._aggregations import aggregated

INDEX = "aggregation_options"
FIELDS = {"k": {"type": "keyword"}, "n": {"type": "long"}, "x": {"type": "double"}, "at": {"type": "date"},
          "ip": {"type": "ip"}, "b": {"type": "boolean"}, "p": {"type": "geo_point"}}
DOCS = [{"k": f"k{n % 2}", "n": n % 3, "x": n / 2, "at": n * 40_000_000, "ip": f"10.0.0.{n % 2}", "b": n < 1, "p": [n, n],
         "one": 1} for n in range(4)] + [{}]
# Each type, with the field that it usually reads and the options that it needs.
TYPES = {
    "sum": ("n", {}), "max": ("at", {}), "stats": ("x", {}), "value_count": ("k", {}), "cardinality": ("n", {}),
    "percentiles": ("n", {"percents": [100]}), "median_absolute_deviation": ("one", {}), "geo_bounds": ("p", {}),
    "geo_centroid": ("p", {}), "terms": ("n", {}), "rare_terms": ("n", {}), "missing": ("n", {}),
    "significant_terms": ("n", {}), "histogram": ("x", {"interval": 1}), "range": ("at", {"ranges": [{"to": 5}]}),
    "date_histogram": ("at", {"fixed_interval": "1d"}), "auto_date_histogram": ("at", {"buckets": 2}),
    "date_range": ("at", {"ranges": [{"to": "1970-01-02"}]}), "ip_range": ("ip", {"ranges": [{"to": "10.0.0.1"}]}),
    "geo_distance": ("p", {"origin": "0,0", "ranges": [{"to": 5}]}), "geohash_grid": ("p", {"precision": 1}),
    "variable_width_histogram": ("one", {"buckets": 2}),
}
SHARED = [{"format": "0000"}, {"time_zone": "+09:00"}, {"keyed": True}, {"missing": 1}, {"script": "_value"},
          {"value_type": "string"}, {"value_type": "double"}, {"value_type": "long"}]
VALUE_TYPES = "string", "long", "double", "date", "boolean", "ip"


def steps():
    yield from indexed(INDEX, DOCS, FIELDS)
    for (kind, (field, needed)), option in product(TYPES.items(), SHARED):
        # OpenSearch ignores a script for points.
        expected = REFUSED if field == "p" and "script" in option else RECORDED
        point = {"missing": "9,9"} if field == "p" and "missing" in option else {}
        yield aggregated(INDEX, {kind: {"field": field} | needed | option | point}, expected)
    for field in "k", "x", "at", "ip", "b":
        for option in [{"format": "0000"}, *({"value_type": name} for name in VALUE_TYPES)]:
            yield aggregated(INDEX, {"terms": {"field": field} | option})
    for option in SHARED:
        source = {"field": "n"} | option
        yield aggregated(INDEX, {"multi_terms": {"terms": [source, {"field": "k"}]}})
        # The others work here, though OpenSearch refuses them.
        if not option.keys() & {"format", "missing"}:
            yield aggregated(INDEX, {"composite": {"sources": [{"s": {"terms": source}}]}})
        if not option.keys() & {"script", "value_type"}:
            yield aggregated(INDEX, {"weighted_avg": {"value": source, "weight": {"field": "x"}}})
    for option in {"rehash": False}, {"execution_hint": "ordinals"}, {"execution_hint": "other"}:
        yield aggregated(INDEX, {"cardinality": {"field": "k"} | option})
