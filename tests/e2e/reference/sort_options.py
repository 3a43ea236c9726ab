"""The options of sort keys, with values at the ends of 64 bits."""

from itertools import product

from scenario import indexed

from ._aggregations import sorted_by

INDEX = "sort_options"
MODES = "min", "max", "sum", "avg", "median"
TOP = 2**64 - 1
VALUES = {
    "unsigned_long": [[TOP, TOP], [TOP, 1], [TOP, 2], [2**63, 2**63], [2**63, 2**63 - 1], [TOP, TOP - 1, TOP - 3], [1, 2],
                      [0, 0, 1], [2, 2, 1], TOP, 0, [2**53 + 1, 2**53 + 2], [2**63 + 1, 2**62, 2**62, 7]],
    "long": [[2**63 - 1, 2**63 - 1], [2**63 - 1, 1], [-(2**63), -1], [-1, -2], [1, 2], [2**53 + 1, 2**53 + 2], 2**63 - 1,
             [-3, 0, 0, 1]],
    "double": [[1e308, 1e308], [-1e308, -1e308, 1], [0.1, 0.2], [-0.0, 0.0], -0.0, [1, 2, 4, 8]],
    "float": [[3e38, 3e38], [0.1, 0.2], [1, 2, 4]],
}


def modes():
    for kind, mode, order in product(VALUES, MODES, ("asc", "desc")):
        if (kind, mode) != ("unsigned_long", "median"):
            yield sorted_by(INDEX, {kind: {"mode": mode, "order": order}}, "n", query={"exists": {"field": kind}})
    # OpenSearch lets the sum of the two middle values wrap.
    medians = [["1", 2**63], ["4", 2**63], ["3", 2**63], ["2", 2**63 + 1], ["5", TOP - 1], ["0", TOP]]
    yield sorted_by(INDEX, {"unsigned_long": {"mode": "median"}}, "n", query={"range": {"n": {"lt": 6}}},
                    expected=sorted(([n, median, int(n)] for n, median in medians), key=lambda hit: hit[1:]))
    for mode in MODES[:-1]:
        yield sorted_by(INDEX, {"unsigned_long": {"mode": mode}}, "n", search_after=[2**63, 0], size=4)
        yield sorted_by(INDEX, {"unsigned_long": {"mode": mode, "missing": 5}}, "n", size=4)
        yield sorted_by(INDEX, {"o.u": {"mode": mode, "nested": {"path": "o"}}}, "n", size=4)


def without_effect():
    """Options that say nothing about their key."""
    for field, options in product(("_index", "k"), ({"mode": "sum"}, {"mode": "max"}, {"numeric_type": "long"})):
        yield sorted_by(INDEX, {field: options}, "n", size=2)
    yield sorted_by(INDEX, {"_score": {"mode": "min"}}, size=2)
    yield sorted_by(INDEX, {"n": {"format": "0.0"}}, size=2)
    yield sorted_by(INDEX, {"o.u": {"nested": {"path": "o"}, "nested_path": "o"}}, size=2)


def nested():
    script = {"type": "number", "script": "doc['o.size'].value * 1.5"}
    text = {"type": "string", "script": "'s' + doc['o.size'].value"}
    for chosen in {}, {"filter": {"range": {"o.size": {"gte": 4}}}}, {"max_children": 1}, {"path": "k"}:
        path = {"nested": {"path": "o"} | chosen}
        for options in [{}, {"order": "desc"}, *({"mode": mode} for mode in MODES[:-1])]:
            for key in {"_script": script}, {"_script": text}, {"_geo_distance": {"o.at": "0,0", "unit": "km"}}:
                yield sorted_by(INDEX, {name: body | path | options for name, body in key.items()}, "n", size=6,
                                query={"range": {"n": {"lt": 6}}})


def steps():
    docs = [{kind: value} for kind, values in VALUES.items() for value in values]
    for n, doc in enumerate(docs):
        parts = [{"u": TOP - n * i, "size": (n * 3 + i * 5) % 7, "at": f"{n},{i * 7}"} for i in range(n % 4)]
        doc |= {"n": n, "k": f"k{n % 3}", "o": parts}
    inner = {"u": {"type": "unsigned_long"}, "size": {"type": "long"}, "at": {"type": "geo_point"}}
    fields = {kind: {"type": kind} for kind in VALUES}
    fields |= {"n": {"type": "long"}, "k": {"type": "keyword"}, "o": {"type": "nested", "properties": inner}}
    yield from indexed(INDEX, docs, fields, shards=2)
    for part in modes, without_effect, nested:
        yield from part()
