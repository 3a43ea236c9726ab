"""Spans, intervals and sloppy phrases over a few letters, so that their parts repeat and overlap."""

from random import Random

from scenario import indexed

from . import _text_queries as make

INDEX = "position_queries"
LETTERS = list("abcd")


def span(random, depth):
    if depth == 0:
        return {"span_term": {"t": random.choice(LETTERS)}}

    def part():
        return span(random, random.choice([0, depth - 1]))

    def parts():
        return [part() for _ in range(random.randint(2, 3))]

    return random.choice([
        lambda: {"span_near": {"clauses": parts(), "slop": random.randint(0, 3), "in_order": True}},
        lambda: {"span_near": {"clauses": parts(), "slop": random.randint(0, 3), "in_order": False}},
        lambda: {"span_or": {"clauses": parts()}},
        lambda: {"span_first": {"match": part(), "end": random.randint(1, 6)}},
        lambda: {"span_not": {"include": part(), "exclude": part()} | make.some(random, pre=[1], post=[2])},
        lambda: {"span_containing": {"big": part(), "little": part()}},
        lambda: {"span_within": {"big": part(), "little": part()}},
        lambda: {"field_masking_span": {"query": part(), "field": "t"}},
    ])()


def interval(random, depth):
    layout = make.some(random, max_gaps=[0, 1, 3]) | {"mode": random.choice(["ordered", "unordered", "unordered_no_overlap"])}
    if depth == 0:
        return {"match": {"query": make.text(random, LETTERS, 1, 3)} | layout}
    parts = [interval(random, random.choice([0, depth - 1])) for _ in range(2)]
    if random.random() < 0.2:
        parts.append(parts[-1])
    rule = {"intervals": parts}
    if random.random() < 0.3:
        relation = random.choice(["containing", "not_containing", "contained_by", "not_contained_by", "overlapping", "not_overlapping",
                                  "before", "after"])
        rule["filter"] = {relation: interval(random, 0)}
    return {"any_of": rule} if random.random() < 0.3 else {"all_of": rule | layout}


def steps(seed=1, rounds=40):
    random = Random(seed)
    docs = [{"t": make.text(random, LETTERS, 1, 12)} for _ in range(14)]
    yield from indexed(INDEX, docs, {"t": {"type": "text"}})
    for _ in range(rounds):
        yield make.scored(INDEX, span(random, random.randint(1, 2)))
        yield make.scored(INDEX, {"intervals": {"t": interval(random, random.randint(0, 1))}})
        yield make.scored(INDEX, make.phrase(random, make.text(random, LETTERS, 2, 5)))
        yield make.highlighted(INDEX, span(random, 1), type="plain")
