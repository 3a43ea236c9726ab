"""Java's patterns in character filters, tokenizers, token filters and dynamic templates."""

import random
import re

from reference import _patterns
from scenario import Step, indexed

FLAGS = ["", "", "", "CASE_INSENSITIVE", "CASE_INSENSITIVE|UNICODE_CASE", "multiline|dotall", "UNIX_LINES", "LITERAL",
         "UNICODE_CHARACTER_CLASS", "COMMENTS"]
COMMON = [r"\W+", r"(\d+)\b", r"(?U)\w", r"\s+$", r"([^\p{L}\d]+)|(?<=\D)(?=\d)|(?<=[\p{L}&&[^\p{Lu}]])(?=\p{Lu})",
          r"(\d+)-(?=\d)", r'"((?:\\"|[^"]|\\")+)"', "[[:alpha:]]", r"[\w-.]+", r"\p{InCJKUnifiedIdeographs}", r"[😀-🙏]",
          r"\uD83D\uDE00", r"(?i)STRASSE|É", r"(?<=^|\s)#\w+", r"(.)\1+", r"(?x) a  b # both", r"(?<=\d+)px", r"\b{g}é|\h\X"]
TEXTS = ["15인치 MooseX::FTPClass2_beta  ", '123-456-789 "a \\"b\\"" a.b-c', "Straße É é 漢字 😀 #tag aab 12px\r\n"]
ICU_ONLY = [r"\y", r"\U0001F600", "(?#note)a", "(?w)a", r"[.-\s]"]
ROUNDS = 300


def terms(reply):
    return [token["token"] for token in reply["tokens"]]


def analyzed(texts, **chain):
    return Step("POST", "/_analyze", {"tokenizer": "keyword", "text": texts} | chain, terms)


def replacing(pattern, flags="", replacement=None):
    groups = "" if flags == "LITERAL" else "".join(f"|${{{name}}}" for name in re.findall(r"\(\?<(g\d+)>", pattern))
    return {"type": "pattern_replace", "pattern": pattern, "flags": flags, "replacement": replacement or f"<$0{groups}>"}


def steps():
    for pattern in COMMON:
        yield analyzed(TEXTS, char_filter=[replacing(pattern)])
        yield analyzed(TEXTS, filter=[replacing(pattern) | {"all": False}])
        for group in (-1, 0, 1):
            yield analyzed(TEXTS, tokenizer={"type": "pattern", "pattern": pattern, "group": group})
    for replacement in ["$1$2", "$21", "${x}", "\\$1", "$3", "$", "${y}", "${x", "$a"]:
        yield analyzed(["ab a"], char_filter=[replacing("(a)(?<x>b)?", replacement=replacement)])
    marker = {"type": "keyword_marker", "keywords_pattern": r"(?i)RUN\w+|\p{Lu}.*"}
    yield analyzed(["running jumping Walking"], tokenizer="whitespace", filter=[marker, "porter_stem"])

    rng = random.Random(1)
    for _ in range(ROUNDS):
        texts = [_patterns.text(rng) for _ in range(5)]
        yield analyzed(texts, char_filter=[replacing(_patterns.pattern(rng), rng.choice(FLAGS))])
    for _ in range(ROUNDS // 2):
        yield analyzed(["ab-1,2 [a]{1}\n#&"], char_filter=[replacing(_patterns.scrambled(rng))])

    for pattern in ICU_ONLY:
        yield analyzed(["a"], char_filter=[replacing(pattern)])
        yield Step("PUT", "/analysis_patterns", {"settings": {"analysis": {"char_filter": {"c": replacing(pattern)}}}})
    template = {"match_pattern": "regex", "match": r"(?i)[\w&&[^\d]]+_É\b.*", "mapping": {"type": "keyword"}}
    yield from indexed("analysis_patterns", [{}])
    yield Step("PUT", "/analysis_patterns/_mapping", {"dynamic_templates": [{"t": template}]})
    yield Step("PUT", "/analysis_patterns/_doc/1", dict.fromkeys(["A_Éx", "a_éx", "1_Éx", "a_É"], 1), lambda _: None)
    yield Step("GET", "/analysis_patterns/_mapping", view=lambda r: r["analysis_patterns"]["mappings"]["properties"])
