"""What becomes of a script's result in each context, what `params` and `ctx` hold, and scripts on long inputs."""

from reference._calls import batched
from scenario import Step, indexed, scores

INDEX = "script_results"
SEARCH = f"/{INDEX}/_search"
FIELDS = {"n": {"type": "long"}, "tags": {"type": "keyword"}, "key": {"type": "keyword"}, "text": {"type": "text"},
          "real": {"type": "float"}, "at": {"type": "date"}, "ip": {"type": "ip"}, "on": {"type": "boolean"},
          "place": {"type": "geo_point"}, "huge": {"type": "unsigned_long"}, "bytes": {"type": "binary", "doc_values": True}}
# Enough to be planned in blocks.
DOCS = [{"n": n, "tags": ["red", "blue", "green"][:n % 4], "key": ["a", "b", "_source"][n % 3], "text": "x " * (n % 3) + "red hat"}
        | ({"opt": "y"} if n % 2 else {}) for n in range(24)]


def aggregated(aggs):
    return Step("POST", SEARCH, {"size": 0, "aggs": {"a": aggs}}, lambda reply: reply["aggregations"])


def queried(query):
    return Step("POST", SEARCH, {"size": 50, "query": query}, scores)


def field(source, params=None):
    body = {"query": {"ids": {"values": ["2"]}}, "script_fields": {"x": {"script": {"source": source, "params": params or {}}}}}
    return Step("POST", SEARCH, body, lambda reply: reply["hits"]["hits"][0].get("fields"))


def sorted_by(kind, source):
    return Step("POST", SEARCH, {"size": 50, "sort": [{"_script": {"type": kind, "script": source}}, "n"]},
                lambda reply: [hit["sort"] for hit in reply["hits"]["hits"]])


def without_return():
    for form in ["for (t in doc['tags']) { if (t == 'blue') { return @; } }", "if (doc['n'].value > 9) { return @; }",
                 "if (doc['key'].value.startsWith('a')) { @ }", "int x = 1;", "def x; if (doc['n'].value > 9) { x = @; } return x;",
                 "if (doc['n'].value < 3) { return @; } else if (doc['n'].value < 9) { int y; } else if (doc['key'].value == 'b') { return @; }",
                 "try { if (6 / doc['n'].value > 1) { return @; } } catch (ArithmeticException e) { int y; }"]:
        number = form.replace("@", "2")
        yield queried({"script": {"script": form.replace("@", "true")}})
        yield queried({"script_score": {"query": {"match_all": {}}, "script": {"source": number}}})
        yield queried({"function_score": {"script_score": {"script": {"source": number}}}})
        yield queried({"terms_set": {"tags": {"terms": ["red", "blue"], "minimum_should_match_script": {"source": number}}}})
        yield sorted_by("number", number)
        yield sorted_by("string", form.replace("@", "'s'"))
        yield aggregated({"stats": {"script": number}})
        yield aggregated({"stats": {"field": "n", "script": number}})
        yield aggregated({"terms": {"field": "key", "script": number}})
        yield field(number)
    path = {"buckets_path": {"s": "s"}}
    for pipeline in [{"bucket_selector": path | {"script": "if (params.s > 40) { return true; }"}},
                     {"bucket_script": path | {"script": "if (params.s > 40) { return 1; }"}},
                     {"moving_fn": {"buckets_path": "s", "window": 2, "script": "if (values.length > 1) { return values[0]; }"}}]:
        yield aggregated({"histogram": {"field": "n", "interval": 5}, "aggs": {"s": {"sum": {"field": "n"}}, "p": pipeline}})
    match = {"query": "red hat", "filter": {"script": {"source": "if (interval.start > 0) { return true; }"}}}
    yield Step("POST", SEARCH, {"size": 50, "query": {"intervals": {"text": {"match": match}}}}, lambda reply: sorted(scores(reply)))


def nulls_in_lists():
    for source in ("[params._source.opt, 'z']", "new def[] {params._source.opt}", "params._source.opt"):
        for kind in ("terms", "cardinality", "value_count"):
            yield aggregated({kind: {"script": source}})
        yield aggregated({"composite": {"sources": [{"k": {"terms": {"script": {"source": source}}}}]}})


def written():
    for value in ["new byte[] {1, 2}", "[new byte[] {-1}, new byte[0]]", "['k': Base64.getDecoder().decode('YWJj')]", "(byte) 1",
                  "new short[] {1}", "new float[] {1.1f}", "new String[] {'a'}", "new byte[2][1]", "new BigDecimal('1.50')",
                  "new BigInteger('12')", "[DayOfWeek.MONDAY, Month.MAY, ChronoUnit.DAYS, RoundingMode.UP, Locale.US]",
                  "[new Date(0), Instant.ofEpochMilli(0), LocalDate.of(2020, 1, 2), Duration.ofHours(1)]", "new HashSet([2, 1])",
                  "new ArrayDeque([1])", "['a': 1].values()", "['a': 1].entrySet()", "Optional.of(1)", "UUID.fromString('0-0-0-0-0')"]:
        yield field(value)
        yield Step("PUT", f"/{INDEX}_written/_doc/0", {}, lambda reply: None)
        yield Step("POST", f"/{INDEX}_written/_update/0?_source", {"script": f"ctx._source.x = {value}"}, lambda reply: reply["get"]["_source"])


def rewritten():
    source, copy = f"{INDEX}_written", f"{INDEX}_copy"
    script = {"source": "ctx._source.seen = ctx._version + ' ' + ctx._source"}
    yield Step("PUT", f"/{source}/_doc/0?refresh&version=70&version_type=external", {"n": 1, "o": {"z": 1, "b": 2, "id": 3}, "a": 2})
    for version_type in ("internal", "external"):
        body = {"source": {"index": source}, "dest": {"index": copy, "version_type": version_type}, "script": script}
        yield Step("POST", "/_reindex", body, lambda reply: reply["total"])
        yield Step("GET", f"/{copy}/_source/0", view=str)
    yield Step("POST", f"/{source}/_update_by_query", {"script": script}, lambda reply: reply["updated"])
    yield Step("GET", f"/{source}/_source/0", view=str)


def whole_params():
    given = {"a": 1, "b": 2}
    for source in ["params.size()", "new ArrayList(params.keySet())", "def k = '_sou'; params[k + 'rce'].n", "params[doc['key'].value].n",
                   "params.containsKey('_fields')", "new HashMap(params)._source.n", "def f(Map p) { p.doc['n'].value } f(params)",
                   "params.getOrDefault('_source', 1).key", "params.c = 5; def p = params; p.c + p._source.n", "params.isEmpty()"]:
        yield field(source, given)
        yield field(source)
    for source in ["params[doc['key'].value] instanceof Map ? 1 : 0", "def p = params; p._source.n", "params.size()",
                   "def v = params[doc['key'].value]; v instanceof Map ? v.n : v"]:
        yield aggregated({"sum": {"script": {"source": source, "params": given}}})
    yield queried({"script": {"script": {"source": "params.size() == 2", "params": given}}})


def field_classes():
    kinds = ("Strings", "Longs", "UnsignedLongs", "Doubles", "Booleans", "Dates", "GeoPoints", "BytesRefs")
    tests = ", ".join(f"f instanceof ScriptDocValues.{kind}" for kind in kinds)
    yield field(f"params.names.collect(name -> {{ def f = doc[name]; return [{tests}].indexOf(true); }})",
                {"names": [name for name in FIELDS if name != "text"]})
    yield field("ScriptDocValues.Strings s = doc['tags']; [s.value, s.get(1)]")
    yield field("long f(ScriptDocValues.Longs l) { l.value / 2 } f((ScriptDocValues.Longs) doc['n'])")
    yield field("ScriptDocValues.Longs s = doc['tags']; 1")


def long_inputs():
    words = {"w": [f"word{n}" for n in range(5000)]}
    for body in ["s += w + ',';", "s = s + w.toUpperCase() + ',';", "s += w + ','; t += w.length() + ';';",
                 "t = s; s += w + ',';", "s = s.concat(w + '한');"]:
        yield field(f"String s = ''; String t = ''; for (w in params.w) {{ {body} }} [s.hashCode(), t.hashCode()]", words)
    for piece in ("plain text", "한글 a😀é"):
        text = f"String s = String.join('', Collections.nCopies(15000, '{piece}')); int h = 0; "
        yield field(text + "for (int i = 0; i < s.length(); i++) { h = 31 * h + s.charAt(i); } h")
        yield field(text + "for (int i = s.length() - 3; i > 0; i -= 11) { h = 31 * h + s.substring(i, i + 3).hashCode() "
                           "+ s.codePointBefore(i) + s.codePointAt(i) + s.indexOf(' ', i) + (s.startsWith(' ', i) ? 1 : 0); } h")
    yield field("long n = doc['n'].value + 590; " + " else ".join(f"if (n == {n}) {{ return {n * 2}; }}" for n in range(600)))
    yield field("long n = doc['n'].value + 590; " + " || ".join(f"n == {n}" for n in range(600)))


def snippets():
    boxes = ["Long.valueOf(1)", "Integer.valueOf(1)", "Double.valueOf(1)", "Short.valueOf((short) 1)", "d(1)"]
    yield from (f"{a} {op} {b}" for a in boxes for b in boxes for op in ("==", "!="))
    for tag in ("und", "en", "en-US", "ko-KR", "de-CH", "zh-Hant-TW", "sr-Latn", "und-FR", "fil-PH", "he-IL", "es-419", "xx-YY"):
        for method in ("getISO3Language", "getISO3Country", "getDisplayName", "hashCode"):
            yield f"Locale.forLanguageTag('{tag}').{method}()"
    yield from ["new Locale('en', 'US', 'POSIX').hashCode()", "Locale.forLanguageTag('zh-Hant-TW-posix').hashCode()"]


def steps():
    yield from indexed(INDEX, DOCS, FIELDS)
    yield Step("PUT", f"/{INDEX}_written", {"mappings": {"dynamic": False}})
    for part in (without_return, nulls_in_lists, written, rewritten, whole_params, field_classes, long_inputs):
        yield from part()
    yield from batched(snippets())
