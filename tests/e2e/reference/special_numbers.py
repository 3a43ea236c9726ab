"""NaN, the infinities and -0.0, in sorts, metrics, buckets and pipelines.

No histogram or digest gets an infinite value here, since that can fill OpenSearch's heap: see test_aggregations.py.
"""

from scenario import indexed

from ._aggregations import aggregated, below, sorted_by

INDEX = "special_numbers"
RATIO = "doc['x'].value / doc['y'].value"
# By group: NaN alone, NaN among numbers, either infinity, both, the zeros, and plain numbers.
GROUPS = {
    "nan": [(0, 0)], "some_nan": [(1, 2), (0, 0), (3, 1)], "up": [(1, 0), (2, 1)], "down": [(-1, 0), (5, 1)],
    "both": [(1, 0), (-1, 0)], "zeros": [(0, 1), (0, -1)], "zeros_too": [(0, -1), (0, 1)], "plain": [(1, 4), (-7, 1)],
    "only_up": [(1, 0)], "only_down": [(-1, 0)],
}
FIELDS = {"g": {"type": "keyword"}, "n": {"type": "long"}, "slot": {"type": "long"}, "x": {"type": "double"},
          "y": {"type": "double"}, "z": {"type": "double"}, "f": {"type": "float"}}


def documents():
    pairs = [(slot, group, x, y) for slot, (group, held) in enumerate(GROUPS.items()) for x, y in held]
    for n, (slot, group, x, y) in enumerate(pairs):
        yield {"g": group, "n": n, "slot": slot, "x": x, "y": y} | ({"z": x / y, "f": x / y} if y else {})


def sorts(index):
    for order in "asc", "desc":
        for source in RATIO, f"-({RATIO})", "Math.sqrt(doc['x'].value)":
            key = {"_script": {"type": "number", "script": source, "order": order}}
            yield sorted_by(index, key, "n")
            yield sorted_by(index, key, "n", size=3)
        key = {"_script": {"type": "number", "script": RATIO, "order": order}}
        for after in "NaN", "Infinity", "-Infinity", 0.0, -0.0:
            yield sorted_by(index, key, "n", search_after=[after, 1], size=6)
            for field in "z", "f":
                yield sorted_by(index, {field: order}, "n", search_after=[after, 1], size=6)
        for missing in "NaN", "Infinity", "-Infinity", -0.0:
            for field in "z", "f":
                yield sorted_by(index, {field: {"order": order, "missing": missing}}, "n")


def metrics(index):
    ratio = {"script": RATIO}
    groups = {"terms": {"field": "g", "size": 20, "order": {"_key": "asc"}}}
    for kind in "sum", "min", "max", "avg", "stats", "extended_stats", "value_count", "cardinality":
        yield aggregated(index, below(groups, m={kind: ratio}))
        for group in "some_nan", "zeros", "zeros_too", "both":
            yield aggregated(index, {kind: ratio}, query={"term": {"g": group}})
        yield aggregated(index, {kind: {"field": "z", "missing": "NaN"}})
        yield aggregated(index, {kind: {"field": "z", "missing": "Infinity"}})
    for kind in "sum", "min", "max", "avg", "stats":
        yield aggregated(index, below(groups, m={kind: ratio | {"format": "0.0"}}))
    for value, weight in (ratio, {"field": "n"}), ({"field": "n"}, ratio), ({"field": "n"}, {"field": "x"}):
        yield aggregated(index, below(groups, m={"weighted_avg": {"value": value, "weight": weight}}))
    for group in "some_nan", "zeros":
        for metric in [{"percentiles": ratio | {"percents": [0, 100]}}, {"median_absolute_deviation": ratio},
                       {"percentile_ranks": ratio | {"values": [100]}}]:
            yield aggregated(index, metric, query={"term": {"g": group}})
    for kind in "sum", "min", "max", "avg":
        for order in "asc", "desc":
            for size in 3, 20:
                terms = {"terms": {"field": "g", "size": size, "shard_size": 50, "order": {"m": order}}}
                yield aggregated(index, below(terms, m={kind: ratio}))
            slots = {"histogram": {"field": "slot", "interval": 1, "order": {"m": order}}}
            yield aggregated(index, below(slots, m={kind: ratio}))


def buckets(index):
    ratio = {"script": RATIO}
    for order in "asc", "desc":
        for source in ratio, {"field": "z"}, {"field": "f"}:
            yield aggregated(index, {"terms": source | {"value_type": "double", "size": 20, "order": {"_key": order}}})
            sources = [{"k": {"terms": source | {"value_type": "double", "order": order}}}]
            yield aggregated(index, {"composite": {"sources": sources, "size": 20}})
            for after in "NaN", "Infinity", -0.0, 0.0:
                yield aggregated(index, {"composite": {"sources": sources, "size": 3, "after": {"k": after}}})
    yield aggregated(index, {"terms": ratio | {"size": 20}})
    yield aggregated(index, {"terms": ratio | {"value_type": "long", "size": 20}})
    yield aggregated(index, {"multi_terms": {"terms": [ratio | {"value_type": "double"}, {"field": "y"}], "size": 20}})
    for source in ratio, {"field": "z"}, {"field": "f", "missing": 9}:
        yield aggregated(index, {"range": source | {"ranges": [{}, {"to": 0}, {"from": 0}, {"from": -0.0, "to": 1}]}})


def pipelines(index):
    slots = {"histogram": {"field": "slot", "interval": 1}}
    total = {"sum": {"script": RATIO}}
    for policy in "skip", "insert_zeros":
        path = {"buckets_path": "m", "gap_policy": policy}
        within = [{"derivative": path}, {"serial_diff": path}, {"cumulative_sum": {"buckets_path": "m"}},
                  {"moving_fn": path | {"window": 2, "script": "MovingFunctions.max(values)"}},
                  {"moving_fn": path | {"window": 2, "script": "MovingFunctions.sum(values) / 0"}},
                  {"bucket_script": path | {"script": "params._value / 0"}},
                  {"bucket_script": path | {"script": "params._value / 0", "format": "0.0"}},
                  {"bucket_script": path | {"script": "-params._value"}},
                  {"bucket_selector": path | {"script": "!(params._value > 0)"}}]
        within += [{"bucket_sort": {"sort": [{"m": order}, "_key"], "gap_policy": policy}} for order in ("asc", "desc")]
        for pipeline in within:
            yield aggregated(index, below(slots, m=total, p=pipeline))
        for kind in "sum", "min", "max", "avg", "stats", "extended_stats", "percentiles":
            for metric in total, {"min": {"field": "z"}}, {"max": {"script": "doc['y'].value * 0"}}:
                sibling = {f"{kind}_bucket": {"buckets_path": "h>m", "gap_policy": policy}}
                yield aggregated(index, below({"filter": {"match_all": {}}}, h=below(slots, m=metric), p=sibling))


def steps():
    yield from indexed(INDEX, documents(), FIELDS, shards=3)
    for part in sorts, metrics, buckets, pipelines:
        yield from part(INDEX)
