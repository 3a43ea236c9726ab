"""Every registered name is used by a request of a scenario that must succeed, and whose answer is compared."""

import re
import unittest

import scenario
from harness import ROOT

# The source file and the name of each table.
REGISTRIES = {
    "query": ("search/query/registry.cpp", "query_kinds"),
    "aggregation": ("search/aggregations/registry.cpp", "types"),
    "function": ("search/script/functions/function_score_query.cpp", "function_parsers"),
    "suggester": ("search/suggest/suggest.cpp", "suggester_types"),
    "field": ("index/mapping/fields/field_types.cpp", "field_factories"),
    "processor": ("actors/services/ingest/registry.cpp", "processor_table"),
    "analyzer": ("index/analysis/built_in_analyzers.cpp", "built_in_analyzers"),
    "char_filter": ("index/analysis/analysis_registry.cpp", "char_filter_types"),
    "tokenizer": ("index/analysis/analysis_registry.cpp", "tokenizer_types"),
    "filter": ("index/analysis/analysis_registry.cpp", "filter_types"),
}
STEPS = ("analyzer", "char_filter", "tokenizer", "filter")
# The members that hold a query, or a list of them.
QUERY_HOLDERS = {"query", "must", "should", "must_not", "filter", "queries", "positive", "negative", "clauses", "match",
                 "include", "exclude", "big", "little"}


def registered(file, table):
    entries = re.search(rf"\b{table}(?:\[\])? = .*?\n}}", (ROOT / file).read_text(), re.DOTALL)[0]
    return set(re.findall(r'\{"(\w+)",', entries))


def listed(value):
    return value if isinstance(value, list) else [value]


def objects(value):
    return [item for item in listed(value) if isinstance(item, dict)]


def step_types(value):
    """Of a step's name, its definition, a list of these, or definitions by their names."""
    for item in listed(value):
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict):
            yield from (definition.get("type") for definition in (item, *objects(list(item.values()))))


def uses(body):
    """The kind and the name of whatever stands in a place of that kind."""
    for holder in objects(body):
        for key, value in holder.items():
            members = [member for item in objects(value) for member in objects(list(item.values()))]
            if key in QUERY_HOLDERS:
                yield from (("query", name) for item in objects(value) for name in item)
            if key in ("function_score", "functions"):
                yield from (("function", name) for item in objects(value) for name in item)
            if key in ("aggs", "aggregations", "suggest"):
                kind = "suggester" if key == "suggest" else "aggregation"
                yield from ((kind, name) for member in members for name in member)
            if key in ("properties", "fields"):
                yield from (("field", str(member.get("type"))) for member in members)
            if key == "processors":
                yield from (("processor", name) for item in objects(value) for name in item)
            if key in STEPS:
                yield from ((key, str(name)) for name in step_types(value))
            yield from uses(value)


class RegistryTest(unittest.TestCase):
    def test_every_registered_name_is_exercised(self):
        used = set()
        for name in scenario.names():
            for step, expected in scenario.expectations(name):
                if expected != scenario.REFUSED:
                    used.update(uses(step.body))
        # The reference has neither nori nor the filters for Hangul.
        korean = "".join((ROOT / path).read_text() for path in ("tests/e2e/test_korean.py", "docs/korean.md"))
        used.update((kind, name) for kind in STEPS for name in re.findall(r'"(\w*(?:nori|hangul)\w*)"', korean))
        for kind, place in REGISTRIES.items():
            with self.subTest(kind):
                names = registered(*place)
                self.assertGreater(len(names), 2)
                self.assertEqual(sorted(name for name in names if (kind, name) not in used), [])
