"""Makes analyzers, texts and full-text queries at random."""

from scenario import Step, scores

ENGLISH = ["new", "york", "ny", "city", "hotel", "sofa", "couch", "cover", "the", "of", "wi-fi", "wifi", "router", "running",
           "runs", "usa", "united", "states", "café", "cafe", "PowerShot500", "new york", "united states", "sofa cover"]
KOREAN = ["노트북", "랩탑", "데스노트", "노트", "가방", "휴대폰", "핸드폰", "폰", "휴대", "전화", "케이스", "노트북가방", "휴대 전화", "책", "lg"]
SINGLE_WORDS = ["sofa, couch", "wifi, router", "hotel => inn, hotel"]
PHRASES = ["sofa, couch", "ny, new york", "usa, united states", "hotel, city cover"]
PAIRS = ["노트북, 랩탑", "휴대폰, 핸드폰, 폰, 휴대 전화", "가방, 케이스"]

FILTERS = {
    "words": {"type": "synonym", "synonyms": SINGLE_WORDS},
    "phrases": {"type": "synonym", "synonyms": PHRASES},
    "graph": {"type": "synonym_graph", "synonyms": PHRASES},
    "replacing": {"type": "synonym_graph", "synonyms": ["ny => new york, york", "united states => usa"]},
    "pairs": {"type": "synonym", "synonyms": PAIRS},
    "pairs_graph": {"type": "synonym_graph", "synonyms": PAIRS},
    "unigrams": {"type": "cjk_bigram", "output_unigrams": True},
    "joined": {"type": "shingle", "token_separator": ""},
    "triples": {"type": "shingle", "max_shingle_size": 3, "output_unigrams": False},
    "only_shingles": {"type": "shingle", "output_unigrams": False, "output_unigrams_if_no_shingles": True},
    "parts": {"type": "word_delimiter", "catenate_words": True, "preserve_original": True},
    "parts_graph": {"type": "word_delimiter_graph", "catenate_all": True, "preserve_original": True},
    "grams": {"type": "ngram", "min_gram": 2, "max_gram": 3},
    "starts": {"type": "edge_ngram", "min_gram": 2, "max_gram": 4, "preserve_original": True},
    "folded": {"type": "asciifolding", "preserve_original": True},
}


def text(random, words, least, most):
    return " ".join(random.choices(words, k=random.randint(least, most)))


def analysis(index_filters, search_filters, tokenizer="standard"):
    """The settings of an index with the analyzers `writing` and `reading`."""
    chains = {"writing": index_filters, "reading": search_filters}
    return {"filter": {name: FILTERS[name] for name in index_filters + search_filters if name in FILTERS},
            "analyzer": {name: {"tokenizer": tokenizer, "filter": filters} for name, filters in chains.items()}}


def some(random, **choices):
    """Each option with the chance of one in three."""
    return {name: random.choice(values) for name, values in choices.items() if random.random() < 1 / 3}


def word_options(random, operator="operator"):
    return some(random, **{operator: ["and"]}, minimum_should_match=[1, 2, "75%"], auto_generate_synonyms_phrase_query=[False])


def unfinished(random, typed):
    return typed[:len(typed) - random.randint(0, min(2, len(typed.split()[-1]) - 1))]


def match(random, typed):
    return {"match": {"t": {"query": typed} | word_options(random)}}


def fuzzy_match(random, typed):
    # One expansion, for OpenSearch's scores vary where those of several words overlap.
    return {"match": {"t": {"query": typed, "fuzziness": 1, "max_expansions": 1} | word_options(random)}}


def phrase(random, typed):
    return {"match_phrase": {"t": {"query": typed, "slop": random.choice([0, 0, 1, 3])}}}


def phrase_prefix(random, typed):
    return {"match_phrase_prefix": {"t": {"query": unfinished(random, typed)} | some(random, slop=[1, 2], max_expansions=[1, 3])}}


def bool_prefix(random, typed):
    return {"match_bool_prefix": {"t": {"query": unfinished(random, typed)} | some(random, operator=["and"], minimum_should_match=[2])}}


def multi_match(random, typed):
    kind = random.choice(["best_fields", "most_fields", "cross_fields", "phrase", "phrase_prefix", "bool_prefix"])
    options = some(random, slop=[2]) if kind.startswith("phrase") else word_options(random)
    return {"multi_match": {"query": typed, "type": kind, "fields": ["t^2", "u"]} | options | some(random, tie_breaker=[0.3])}


def combined_fields(random, typed):
    return {"combined_fields": {"query": typed, "fields": ["t^2", "u"]} | some(random, operator=["and"], minimum_should_match=[2])}


def query_string(random, typed):
    form = random.choice(["{}", '"{}"', '"{}"~2', "({}) -cover", "{} +hotel"])
    return {random.choice(["query_string", "simple_query_string"]): {
        "query": form.format(typed), "fields": random.choice([["t"], ["t", "u"]])} | word_options(random, "default_operator")}


def starred(random, typed):
    return {random.choice(["query_string", "simple_query_string"]): {
        "query": unfinished(random, typed) + "*", "fields": ["t"], "analyze_wildcard": True} | some(random, default_operator=["and"])}


def intervals(random, typed):
    return {"intervals": {"t": {"match": {"query": typed} | some(random, ordered=[True], max_gaps=[0, 1, 3])}}}


KINDS = [match, fuzzy_match, phrase, phrase_prefix, bool_prefix, multi_match, combined_fields, query_string, starred, intervals]


def scored(index, query, path="", **more):
    return Step("POST", f"/{index}/_search{path}", {"query": query, "size": 100, "_source": False}, rounded_scores, tolerance=2e-5, **more)


def rounded_scores(reply):
    return {doc: float(f"{score:.6g}") for doc, score in scores(reply).items()}


def highlights(reply):
    return {hit["_id"]: hit.get("highlight") for hit in reply["hits"]["hits"]}


def highlighted(index, query, **options):
    body = {"query": query, "size": 100, "_source": False, "highlight": {"pre_tags": ["["], "post_tags": ["]"], "fields": {"t": options}}}
    return Step("POST", f"/{index}/_search", body, highlights)


def tokens(reply):
    return " ".join(f"{t['token']}@{t['position']}+{t.get('positionLength', 1)}:{t['start_offset']}-{t['end_offset']}"
                    for t in reply["tokens"])
