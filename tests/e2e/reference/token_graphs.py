"""Full-text queries where an analyzer stacks tokens or makes a graph of them: tokens, hits, scores and highlights."""

from random import Random

from scenario import Step, indexed, scores

from . import _text_queries as make
from ._text_queries import ENGLISH, KOREAN

LOWER = ["lowercase"]
# The words, the filters at index time and at search time, and the tokenizer if it is not `standard`.
SETUPS = {
    "pairs_graph": (KOREAN, ["cjk_bigram"], ["cjk_bigram", "pairs_graph"]),
    "pairs": (KOREAN, ["cjk_bigram", "pairs"], ["cjk_bigram", "pairs"]),
    "pairs_flat": (KOREAN, ["cjk_bigram", "pairs_graph", "flatten_graph"], ["cjk_bigram"]),
    "korean_words": (KOREAN, [], ["pairs_graph"]),
    "unigrams": (KOREAN, ["unigrams"], ["unigrams"]),
    "unigrams_written": (KOREAN, ["unigrams"], ["cjk_bigram", "pairs_graph"]),
    "graph_then_pairs": (KOREAN, ["cjk_bigram"], ["pairs_graph", "cjk_bigram"]),
    "words": (ENGLISH, [*LOWER, "words"], [*LOWER, "words"]),
    "phrases": (ENGLISH, [*LOWER, "phrases"], [*LOWER, "phrases"]),
    "graph": (ENGLISH, LOWER, [*LOWER, "graph"]),
    "graph_both": (ENGLISH, [*LOWER, "graph", "flatten_graph"], [*LOWER, "graph"]),
    "graph_stems": (ENGLISH, [*LOWER, "porter_stem"], [*LOWER, "porter_stem", "replacing"]),
    "graph_stop": (ENGLISH, [*LOWER, "stop"], [*LOWER, "graph", "stop"]),
    "graph_shingles": (ENGLISH, [*LOWER, "shingle"], [*LOWER, "graph", "shingle"]),
    "shingles": (ENGLISH, [*LOWER, "joined"], [*LOWER, "joined"]),
    "shingles_stop": (ENGLISH, [*LOWER, "stop", "triples"], [*LOWER, "stop", "triples"]),
    "only_shingles": (ENGLISH, [*LOWER, "shingle"], [*LOWER, "only_shingles"]),
    "parts": (ENGLISH, ["parts", *LOWER], ["parts", *LOWER], "whitespace"),
    "parts_graph": (ENGLISH, ["parts_graph", "flatten_graph", *LOWER], ["parts_graph", *LOWER], "whitespace"),
    "grams": (ENGLISH, [*LOWER, "grams"], [*LOWER, "grams"]),
    "starts": (ENGLISH, [*LOWER, "starts"], [*LOWER, "graph"]),
    "repeats": (ENGLISH, [*LOWER, "keyword_repeat", "porter_stem"], [*LOWER, "keyword_repeat", "porter_stem"]),
    "repeats_written": (ENGLISH, [*LOWER, "keyword_repeat", "porter_stem"], [*LOWER, "porter_stem"]),
    "repeats_graph": (ENGLISH, [*LOWER, "porter_stem"], [*LOWER, "graph", "keyword_repeat", "porter_stem", "remove_duplicates"]),
    "folded": (ENGLISH, [*LOWER, "folded", "stop"], [*LOWER, "folded", "stop"]),
}


def steps_of_setup(name, random, rounds):
    words, writing, reading, *tokenizer = SETUPS[name]
    index = f"token_graphs_{name}"
    field = {"type": "text", "analyzer": "writing", "search_analyzer": "reading"}
    docs = [{"t": make.text(random, words, 1, 7), "u": make.text(random, words, 1, 3)} for _ in range(16)]
    yield from indexed(index, docs, {"t": field, "u": field}, analysis=make.analysis(writing, reading, *tokenizer))

    # OpenSearch reads the text before a star position by position, and so mixes the readings of a graph.
    is_graph = any(make.FILTERS.get(step, {}).get("type", "").endswith("_graph") for step in reading)
    kinds = [kind for kind in make.KINDS if not (is_graph and kind is make.starred)]
    if name == "shingles":
        # It also finds nothing for an interval of shingles.
        kinds.remove(make.intervals)

    def typed():
        held = random.choice(docs)["t"].split()
        first = random.randrange(len(held))
        return " ".join(held[first:first + random.randint(1, 3)]) if random.random() < 0.7 else make.text(random, words, 1, 3)

    for _ in range(rounds):
        for analyzer in ("writing", "reading"):
            yield Step("POST", f"/{index}/_analyze", {"analyzer": analyzer, "text": make.text(random, words, 2, 4)}, make.tokens)
        for kind in kinds:
            yield make.scored(index, kind(random, typed()))
        # Of a character and the pair that it starts, OpenSearch marks now one and now the other as a prefix's.
        marked = [make.match, make.phrase] + [make.phrase_prefix] * (name != "unigrams")
        yield make.highlighted(index, random.choice(marked)(random, typed()))


def whole_readings():
    """Where OpenSearch is wrong: each reading finds its documents, and half of one finds nothing."""
    index = "token_graphs_whole"
    texts = ["휴대폰 가방", "핸드폰 케이스", "휴대 전화 가방", "폰 케이스", "휴대 가방", "핸드 가방", "휴대폰"]
    field = {"type": "text", "analyzer": "writing", "search_analyzer": "reading"}
    yield from indexed(index, [{"t": text} for text in texts], {"t": field}, analysis=make.analysis(["cjk_bigram"], ["cjk_bigram", "pairs_graph"]))
    for typed, expected in (("핸드폰", ["0", "1", "2", "3", "6"]), ("휴대폰-가방", ["0", "1", "2", "3"])):
        starred = {"query": f"{typed}*", "fields": ["t"], "analyze_wildcard": True, "default_operator": "and"}
        for query in ({"query_string": starred}, {"simple_query_string": starred},
                      {"combined_fields": {"query": typed, "fields": ["t"], "operator": "and"}},
                      {"intervals": {"t": {"match": {"query": typed}}}}):
            yield Step("POST", f"/{index}/_search", {"query": query}, lambda reply: sorted(scores(reply)), expected)


def steps(seed=1, rounds=2):
    yield from whole_readings()
    for name in SETUPS:
        yield from steps_of_setup(name, Random(f"{name}{seed}"), rounds)
