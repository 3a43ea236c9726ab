"""Every analyzer, character filter, tokenizer, token filter and stemmer, with each of its options."""

from scenario import REFUSED, Step

from ._text_queries import tokens

INDEX = "analysis_steps"
TEXT = "The QUICK brown-fox's l'avion  ran 42km, Wi-Fi PowerShot500 the ran café ١٢٣ Ｆｕｌｌ ｶﾞｷ 노트북 東京都 O'Neil's runners"

ANALYZERS = {
    "standard": [{"max_token_length": 4, "stopwords": "_english_"}],
    "default": [],
    "cjk": [{"stopwords": ["ran"]}],
    "english": [{"stem_exclusion": ["runners"], "stopwords": ["RAN"], "stopwords_case": True}],
    "fingerprint": [{"separator": "+", "max_output_size": 200, "stopwords": ["ran"]}, {"max_output_size": 10}],
    "keyword": [],
    "pattern": [{"pattern": "[ a]+", "flags": "CASE_INSENSITIVE", "lowercase": False, "stopwords": ["the"]}],
    "simple": [],
    "snowball": [{"language": "Spanish"}, {"language": "German", "stopwords": ["ran"]}, {"language": "Porter"}],
    "stop": [{"stopwords": ["quick"]}],
    "whitespace": [],
}
CHAR_FILTERS = [
    ({"type": "html_strip"}, "<p>I&apos;m <b>so</b> happy</p>!"),
    ({"type": "html_strip", "escaped_tags": ["b"]}, "<p>I&apos;m <b>so</b> happy</p>!"),
    ({"type": "mapping", "mappings": ["ran => walked", "- => \\u0020", "42 => "]}, TEXT),
    ({"type": "pattern_replace", "pattern": "(r)A(n)", "replacement": "$2u$1", "flags": "CASE_INSENSITIVE"}, TEXT),
]
TOKENIZERS = {
    "char_group": [{"tokenize_on_chars": ["whitespace", "-", "digit"], "max_token_length": 5}],
    "edge_ngram": [{}, {"min_gram": 2, "max_gram": 4, "token_chars": ["letter", "custom"], "custom_token_chars": "-"}],
    "keyword": [{}],
    "letter": [{}],
    "lowercase": [{}],
    "ngram": [{"min_gram": 4, "max_gram": 5, "token_chars": ["digit", "letter"]}],
    "path_hierarchy": [{"delimiter": "'"}, {"delimiter": "-", "replacement": "/", "skip": 1, "reverse": True}],
    "pattern": [{}, {"pattern": "(r\\w+) ", "group": 1, "flags": "CASE_INSENSITIVE"}],
    "standard": [{}, {"max_token_length": 3}],
    "whitespace": [{}, {"max_token_length": 3}],
}
DELIMITING = [{}, {"catenate_words": True, "catenate_numbers": True}, {"catenate_all": True, "preserve_original": True},
              {"generate_word_parts": False, "catenate_words": True}, {"generate_number_parts": False, "catenate_numbers": True},
              {"generate_number_parts": False, "split_on_case_change": False},
              {"split_on_numerics": False, "stem_english_possessive": False, "protected_words": ["Wi-Fi"]}, {"type_table": ["- => ALPHA"]}]
SYNONYMS = [{"synonyms": ["ran, went by foot", "café => bar, coffee house"]}, {"synonyms": ["went, the ran"], "expand": False},
            {"synonyms": ["ran, walked", "=> x"], "lenient": True}]
FILTERS = {
    "apostrophe": [{}],
    "asciifolding": [{}, {"preserve_original": True}],
    "cjk_width": [{}],
    "decimal_digit": [{}],
    "edge_ngram": [{"min_gram": 4, "max_gram": 5, "preserve_original": True}, {"min_gram": 2, "max_gram": 2, "side": "back"}],
    "elision": [{"articles": ["l", "o"]}, {"articles": ["o"], "articles_case": True}],
    "fingerprint": [{"separator": "|", "max_output_size": 300}],
    "keep": [{"keep_words": ["the", "ran"]}, {"keep_words": ["the"], "keep_words_case": True}],
    "length": [{"min": 4, "max": 5}],
    "limit": [{"max_token_count": 3}, {"max_token_count": 3, "consume_all_tokens": True}],
    "lowercase": [{}],
    "ngram": [{"min_gram": 6, "max_gram": 7}, {"min_gram": 9, "max_gram": 9, "preserve_original": True}],
    "pattern_replace": [{"pattern": "N", "replacement": "[$0]", "flags": "CASE_INSENSITIVE", "all": False}],
    "porter_stem": [{}],
    "reverse": [{}],
    "shingle": [{}, {"min_shingle_size": 3, "max_shingle_size": 3, "output_unigrams": False, "token_separator": "+"}],
    "stop": [{}, {"stopwords": ["THE", "runners"], "ignore_case": True, "remove_trailing": False}],
    "synonym": SYNONYMS,
    "synonym_graph": SYNONYMS,
    "truncate": [{"length": 3}],
    "unique": [{}, {"only_on_same_position": True}],
    "uppercase": [{}],
    "word_delimiter": DELIMITING,
    "word_delimiter_graph": [*DELIMITING, {"adjust_offsets": False}, {"catenate_words": True, "catenate_all": True},
                             {"generate_word_parts": False, "catenate_all": True}],
}
CHAINS = [
    ("standard", ["cjk_bigram"]),
    ("standard", [{"type": "cjk_bigram", "ignored_scripts": ["hangul"], "output_unigrams": True}]),
    ("keyword", ["trim"]),
    ("whitespace", ["stop", {"type": "shingle", "filler_token": "?"}]),
    ("whitespace", ["keyword_repeat", "porter_stem", "remove_duplicates"]),
    ("whitespace", [{"type": "keyword_marker", "keywords": ["RUNNERS"], "ignore_case": True}, "porter_stem"]),
    ("whitespace", [{"type": "keyword_marker", "keywords": ["RUNNERS"], "keywords_case": True}, "porter_stem"]),
    ("whitespace", [{"type": "keyword_marker", "keywords_pattern": ".*-.*"}, {"type": "word_delimiter_graph", "ignore_keywords": True}]),
    ("whitespace", [{"type": "stemmer_override", "rules": ["runners, ran => runs"]}, "porter_stem"]),
    ("whitespace", [{"type": "synonym_graph", "synonyms": ["the ran, went by foot", "café, coffee house"]}, "flatten_graph"]),
    ("whitespace", [{"type": "word_delimiter_graph", "catenate_all": True}, "flatten_graph"]),
    ("whitespace", [{"type": "asciifolding", "preserve_original": True}, {"type": "synonym_graph", "synonyms": ["café, bar"]}]),
]
# The languages that both `stemmer` and `snowball` have.
LANGUAGES = {
    "armenian": "գրքերը աշխատանքներ քաղաքում",
    "basque": "etxeetan zaldiak mendiaren",
    "catalan": "cantaven llengües nacionals",
    "danish": "undersøgelserne bøgerne kærlighedens",
    "dutch": "lichamelijke boeken mogelijkheden",
    "english": "generously running ponies",
    "finnish": "taloissamme kirjoja edeltäjien",
    "french": "continuellement chevaux chantaient",
    "german": "häuser aufeinanderfolgenden straßen",
    "hungarian": "házakban könyveket babáimmal",
    "irish": "siopadóireacht bhfuil síceapatacha",
    "italian": "abbandonate nazionali cantavano",
    "lithuanian": "namuose knygomis vaikams",
    "norwegian": "havnedistriktene bøkene kjærlighetens",
    "porter": "generously running ponies",
    "portuguese": "quilométricas cantavam nações",
    "romanian": "absența copiilor lucrătorilor",
    "russian": "книгами красивейшая работали",
    "spanish": "canciones rápidamente cantábamos",
    "swedish": "klokheten böckerna jaktkarlarne",
    "turkish": "kitapları evlerinden doktoruymuşsunuz",
}
ONLY_STEMMER = {"porter2": "generously dying skies", "minimal_english": "ponies foxes glass cats", "possessive_english": "cat's cats'"}
ONLY_SNOWBALL = {"arabic": "الكتاب والمعلمون مكتبات", "greek": "ανθρώπων βιβλία γράφοντας", "hindi": "लड़कियों किताबें खाएगा",
                 "indonesian": "membacakan bukunya perjalanan", "nepali": "किताबहरू घरमा गरेको", "serbian": "knjigama gradovima radili",
                 "tamil": "புத்தகங்கள் வீட்டில் மரங்களை", "yiddish": "קינדער געגאנגען ביכער"}


def analyze(text=TEXT, index="", **chain):
    return Step("POST", f"{index}/_analyze", chain | {"text": text}, tokens)


def analyzer_steps():
    defined = {f"{name}_{n}": {"type": name} | options for name, each in ANALYZERS.items() for n, options in enumerate(each)}
    defined["apart"] = {"tokenizer": "whitespace", "position_increment_gap": 7, "offset_gap": 5}
    yield Step("PUT", f"/{INDEX}", {"settings": {"analysis": {"analyzer": defined}}})
    yield analyze(["one two", "three"], f"/{INDEX}", analyzer="apart")
    for name in [*ANALYZERS, *defined]:
        yield analyze(index=f"/{INDEX}", analyzer=name)


def plugin_and_old_names():
    """The reference has no ICU plugin, and no longer takes the names in camel case."""
    for chain, expected in (({"char_filter": ["icu_normalizer"], "tokenizer": "whitespace"}, "file@0+1:0-3 ss@1+1:4-5"),
                            ({"tokenizer": "whitespace", "filter": ["icu_normalizer"]}, "file@0+1:0-3 ss@1+1:4-5")):
        yield Step("POST", "/_analyze", chain | {"text": "ﬁＬE ß"}, tokens, expected)
    for chain, expected in (({"tokenizer": "nGram"}, "a@0+1:0-1 ab@1+1:0-2 b@2+1:1-2"),
                            ({"tokenizer": "edgeNGram"}, "a@0+1:0-1 ab@1+1:0-2"),
                            ({"tokenizer": "keyword", "filter": ["nGram"]}, "a@0+1:0-2 ab@0+1:0-2 b@0+1:0-2"),
                            ({"tokenizer": "keyword", "filter": ["edgeNGram"]}, "a@0+1:0-2")):
        yield Step("POST", "/_analyze", chain | {"text": "ab"}, tokens, expected)


def refusals():
    """Of options that would have no effect, or only a part of it."""
    for step in ({"type": "stop", "enable_position_increments": False}, {"type": "trim", "update_offsets": True}):
        yield analyze(tokenizer="standard", filter=[step])
        yield Step("PUT", f"/{INDEX}_refused", {"settings": {"analysis": {"filter": {"f": step}}}})
    analysis = {"analyzer": {"a": {"type": "snowball", "language": "German"}}}
    yield Step("PUT", f"/{INDEX}_refused", {"settings": {"analysis": analysis}}, expected=REFUSED)


def steps():
    yield from analyzer_steps()
    for step, text in CHAR_FILTERS:
        yield analyze(text, char_filter=[step], tokenizer="whitespace")
    for name, each in TOKENIZERS.items():
        yield from (analyze(tokenizer={"type": name} | options) for options in each)
    for name, each in FILTERS.items():
        yield from (analyze(tokenizer="whitespace", filter=[{"type": name} | options if options else name]) for options in each)
    for tokenizer, filters in CHAINS:
        yield analyze(f" {TEXT} ", tokenizer=tokenizer, filter=filters)
    for language, text in (LANGUAGES | ONLY_STEMMER).items():
        yield analyze(text, tokenizer="whitespace", filter=[{"type": "stemmer", "language": language}])
    for language, text in (LANGUAGES | ONLY_SNOWBALL).items():
        yield analyze(text, tokenizer="whitespace", filter=[{"type": "snowball", "language": language.title()}])
    yield from plugin_and_old_names()
    yield from refusals()
