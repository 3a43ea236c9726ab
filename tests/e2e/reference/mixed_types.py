"""Aggregations and sorts over indices that give one field different types."""

import struct
from collections import Counter
from itertools import combinations

from scenario import RECORDED, REFUSED, indexed

from ._aggregations import aggregated, below, sorted_by

NAME = "mixed_types"
BIG = 2**53
VALUES = {
    "long": [1, 2, 2, -1, BIG, BIG + 1, 2**63 - 1],
    "integer": [1, 3, -1],
    "unsigned_long": [1, 2, 2**63, 2**64 - 1, 2**64 - 2],
    "double": [1, 1.5, 4.1, float(BIG)],
    "float": [1, 1.5, 4.1],
    "scaled_float": [1, 4.1],
    "date": [1, 2, 86_400_000],
    "boolean": [True, False],
    "keyword": ["1", "a"],
    "ip": ["10.0.0.1"],
}
FRACTIONS = {"double", "float", "scaled_float"}
NUMBERS = {"long", "integer", "unsigned_long"} | FRACTIONS
FIELD = {"field": "v"}


def indices():
    for place, (kind, values) in enumerate(VALUES.items()):
        field = {"type": kind} | ({"scaling_factor": 100} if kind == "scaled_float" else {})
        docs = [{"v": value, "n": 100 * place + n, "g": "g"} for n, value in enumerate([*values, None])]
        yield from indexed(f"{NAME}_{kind}", docs, {"v": field, "n": {"type": "long"}, "g": {"type": "keyword"}})


def stored(kind):
    return [struct.unpack("f", struct.pack("f", value))[0] if kind == "float" else value for value in VALUES[kind]]


def counts(key_of):
    return lambda result: sorted([key_of(bucket["key"]), bucket["doc_count"]] for bucket in result["buckets"])


def by_brute_force(index, kinds):
    """OpenSearch fails on most of these, and counts a number once for each type that has it."""
    numbers = [number for kind in kinds for number in stored(kind)]
    keys = sorted(map(list, Counter(map(float if kinds & FRACTIONS else int, numbers)).items()))
    yield aggregated(index, {"terms": FIELD | {"size": 20}}, keys, counts(lambda key: key))
    if kinds <= NUMBERS:
        yield aggregated(index, {"multi_terms": {"terms": [FIELD, {"field": "g"}], "size": 20}}, keys, counts(lambda key: key[0]))
        yield aggregated(index, {"composite": {"sources": [{"v": {"terms": FIELD}}], "size": 20}}, keys, counts(lambda key: key["v"]))
    yield aggregated(index, {"rare_terms": FIELD}, REFUSED if kinds & FRACTIONS else [key for key in keys if key[1] == 1],
                     counts(lambda key: key))
    yield aggregated(index, {"cardinality": FIELD}, {"value": len(set(numbers))})


def across(a, b):
    index, kinds = f"{NAME}_{a},{NAME}_{b}", {a, b}
    textual = kinds & {"keyword", "ip"}
    if not textual:
        yield from by_brute_force(index, kinds)
    if textual or kinds <= NUMBERS - {"unsigned_long"} or kinds in ({"long", "date"}, {"unsigned_long", "double"}):
        yield aggregated(index, below({"terms": FIELD | {"size": 20}}, n={"sum": {"field": "n"}}))
    if textual:
        yield aggregated(index, {"composite": {"sources": [{"v": {"terms": FIELD}}]}}, REFUSED if kinds == textual else RECORDED)
    yield aggregated(index, {"max": FIELD}, part=lambda result: result["value"])
    if kinds != textual:
        yield sorted_by(index, {"v": "desc"}, "n", query={"exists": FIELD})


def steps():
    yield from indices()
    for a, b in combinations(VALUES, 2):
        yield from across(a, b)
