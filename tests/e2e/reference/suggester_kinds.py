"""Every suggester, with each of its options."""

from random import Random

from scenario import Step, indexed

from . import _text_queries as make

INDEX = "suggester_kinds"
LONG = "x" * 300
WORDS = ["noble", "nobel", "novel", "prize", "price", "pride", "winner", "winter", "of"]
FIELDS = {"t": {"type": "text"}, "pairs": {"type": "text", "analyzer": "pairs"}, "back": {"type": "text", "analyzer": "back"},
          "k": {"type": "keyword"}, "name": {"type": "completion"},
          "shop": {"type": "completion", "contexts": [{"name": "kind", "type": "category", "path": "k"}]}}
ANALYSIS = {"filter": {"pairs": {"type": "shingle", "max_shingle_size": 3}},
            "analyzer": {name: {"tokenizer": "standard", "filter": [step]} for name, step in (("pairs", "pairs"), ("back", "reverse"))}}

TERM = [
    {}, {"size": 1}, {"max_edits": 1}, {"sort": "frequency"}, {"prefix_length": 0}, {"prefix_length": 3}, {"min_word_length": 6},
    {"accuracy": 0.7}, {"min_doc_freq": 12}, {"min_doc_freq": 0.4}, {"analyzer": "keyword"}, {"max_inspections": 1, "size": 2},
    *({"suggest_mode": mode, "max_term_freq": 100} for mode in ("popular", "always")),
    *({"string_distance": name} for name in ("internal", "damerau_levenshtein", "levenshtein", "jaro_winkler", "ngram")),
]
PHRASE = [
    {}, {"size": 2}, {"gram_size": 1}, {"max_errors": 3}, {"confidence": 0}, {"confidence": 50}, {"token_limit": 2},
    {"real_word_error_likelihood": 0.5}, {"separator": "_"}, {"highlight": {"pre_tag": "[", "post_tag": "]"}},
    {"smoothing": {"laplace": {"alpha": 0.7}}}, {"smoothing": {"stupid_backoff": {"discount": 0.1}}},
    {"smoothing": {"linear": {"trigram_lambda": 0.6, "bigram_lambda": 0.3, "unigram_lambda": 0.1}}},
    {"direct_generator": [{"field": "t", "suggest_mode": "always", "max_term_freq": 100}]},
    {"direct_generator": [{"field": "back", "pre_filter": "back", "post_filter": "back"}]},
    *({"collate": {"query": {"source": {"match_phrase": {"{{field}}": {"query": "{{suggestion}}", "slop": 2}}}}, "params": {"field": "t"},
                   "prune": prune}, "max_errors": 2} for prune in (False, True)),
]
COMPLETION = [
    ({"prefix": "no"}, {}), ({"prefix": "Pri"}, {"size": 2}), ({"prefix": "win"}, {"skip_duplicates": True}),
    ({"prefix": "nobl"}, {"fuzzy": True}), ({"prefix": "pirz"}, {"fuzzy": {"fuzziness": 1, "transpositions": False}}),
    ({"prefix": "movel"}, {"fuzzy": {"prefix_length": 0, "unicode_aware": True}}), ({"prefix": "nox"}, {"fuzzy": {"min_length": 4}}),
    ({"regex": "pri[cz]"}, {}), ({"regex": "n.*&.*l"}, {"regex": {"flags": "INTERSECTION"}}),
    ({"regex": "[no]*o[no]{6}|nov"}, {"regex": {"max_determinized_states": 5}}),
    ({"prefix": "p"}, {"field": "shop", "contexts": {"kind": ["a", {"context": "b", "boost": 100}]}}),
]


def suggested(text, kind, options):
    def view(reply):
        shown = ("text", "freq", "score", "_score", "highlighted", "collate_match")
        return [[[option[key] for key in shown if key in option] for option in entry["options"]] for entry in reply["suggest"]["s"]]

    return Step("POST", f"/{INDEX}/_search", {"suggest": {"s": text | {kind: options}}}, view, tolerance=1e-5)


def steps():
    random = Random(1)
    docs = [dict.fromkeys(["t", "pairs", "back"], make.text(random, WORDS, 2, 6)) | {"k": random.choice("abc")}
            | {"name": (typed := {"input": make.text(random, WORDS, 1, 2), "weight": 50 + n}), "shop": typed} for n in range(30)]
    yield from indexed(INDEX, [*docs, {"k": LONG + "y"}], FIELDS, analysis=ANALYSIS)
    for options in TERM:
        yield suggested({"text": "nobek prise winner movel"}, "term", {"field": "t"} | options)
    yield suggested({"text": LONG + "z"}, "term", {"field": "k"})
    for options in PHRASE:
        yield suggested({"text": "nobek prise winner"}, "phrase", {"field": "pairs"} | options)
    for text, options in COMPLETION:
        yield suggested(text, "completion", {"field": "name"} | options)
