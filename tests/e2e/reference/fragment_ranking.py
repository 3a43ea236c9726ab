"""Which fragments each highlighter shows, and in what order, when the clauses of a query have boosts."""

from random import Random

from scenario import indexed

from . import _text_queries as make

INDEX = "fragment_ranking"
SOUGHT = ["amber", "birch", "cedar", "delta", "ember"]
OTHERS = ["over", "under", "beside", "near", "past", "along", "behind"] * 3


def clause(random, word):
    boost = random.choice([1, 2.5, 7, 0.3])
    return random.choice([
        {"match": {"t": {"query": word, "boost": boost}}},
        {"term": {"t": {"value": word, "boost": boost}}},
        {"prefix": {"t": {"value": word[:3], "boost": boost}}},
        {"match_phrase": {"t": {"query": f"{word} {random.choice(OTHERS)}", "boost": boost}}},
        {"constant_score": {"filter": {"term": {"t": word}}, "boost": boost}},
        {"query_string": {"query": f"t:{word}^{boost}"}},
    ])


def steps(seed=1, rounds=12):
    random = Random(seed)
    docs = [{"t": make.text(random, SOUGHT + OTHERS, 30, 50)} for _ in range(4)]
    yield from indexed(INDEX, docs, {"t": {"type": "text", "term_vector": "with_positions_offsets"}})
    for kind in ["plain", "fvh", "unified"] * rounds:
        query = {"bool": {"should": [clause(random, word) for word in random.sample(SOUGHT, 3)]}}
        yield make.highlighted(INDEX, query, type=kind, fragment_size=30, number_of_fragments=2, order="score")
