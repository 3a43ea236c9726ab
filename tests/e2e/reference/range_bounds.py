"""The bounds of a `range` aggregation, where they equal or just miss a value that the field has rounded.

OpenSearch is right only for disjoint ranges at the top; test_aggregations.py checks the rest by brute force.
"""

from itertools import pairwise

from scenario import indexed

from ._aggregations import aggregated

INDEX = "range_bounds"
FRACTIONS = [-19.99, -0.1, 0, 1e-7, 0.1, 0.3, 0.35, 4.1, 4.105, 19.99, 1000.3]
LARGE = [2**53 + n for n in (-1, 0, 2, 4)]
KINDS = {"float": FRACTIONS + [16777217], "half_float": FRACTIONS, "scaled_float": FRACTIONS, "double": FRACTIONS,
         "integer": [-20, -1, 0, 1, 4, 5, 20], "long": [-1, 0, 4, *LARGE], "unsigned_long": [0, 4, *LARGE]}


def ends_and_counts(result):
    buckets = result["buckets"]
    return [[bucket.get(name) for name in ("key", "from", "to", "doc_count")]
            for bucket in (buckets if isinstance(buckets, list) else buckets.values())]


def ranged(body):
    return aggregated(INDEX, {"range": body}, part=ends_and_counts)


def steps():
    fields = {kind: {"type": kind} for kind in KINDS} | {"scaled_float": {"type": "scaled_float", "scaling_factor": 100}}
    yield from indexed(INDEX, [{kind: value} for kind, values in KINDS.items() for value in values], fields)
    for kind, values in KINDS.items():
        for bound in values:
            yield ranged({"field": kind, "ranges": [{"to": bound}, {"from": bound}]})
        for spell in float, str:
            ranges = [{"from": spell(low), "to": spell(high)} for low, high in pairwise(values)]
            yield ranged({"field": kind, "ranges": ranges, "keyed": spell is str})
        yield ranged({"field": kind, "script": "_value * 1", "ranges": [{"to": 4.1}, {"from": 4.1}]})
