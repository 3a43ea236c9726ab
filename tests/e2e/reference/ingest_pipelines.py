"""Random pipelines on random documents, through `_simulate`. `steps(seed)` gives others."""
from random import Random

from scenario import Step

TEXTS = ["", " ", "a", "Hello World", "  padded\t", "ÄÖ straße İ", "삼성 전자", "a,b,,c,,", "a=1 b=2 a=3", "k=[v] q='w' z=\"x y\"",
         "12", "-7", "+3", "0x1F", "1.5", "1e3", "3000000000", "true", "FALSE", "10.0.0.1", "::1", "2kb", "15 MB", "7b",
         "a%20b+c%C3%A9", "100%", "<p>x &amp; <b>y</b></p>", "1 < 2", '{"a": {"b": [1, 2.5, null]}}', "[1, 2]", "null", "{bad",
         'x,"y ""z""", w ', "a;b|c", "one two  three", 'q"b\\c']
DATES = ["2024-03-05T14:00:00Z", "2024-03-05T14:00:00.123+09:00", "2024-03-05", "2024-03-31T02:30:00", "1709647200", "1709647200.5",
         1709647200123, "05/Mar/2024:14:00:00 -0700", "2024-03-05 14:00:00,250", "5 Mar 2024", "2024-02-30", "@4000000050d506482dbdf024"]
FORMATS = ["ISO8601", "UNIX", "UNIX_MS", "TAI64N", "yyyy-MM-dd HH:mm:ss,SSS", "d MMM yyyy", "yyyy-MM-dd"]
# With a `timezone`, OpenSearch disregards the offsets that these read.
WITH_OFFSETS = ["dd/MMM/yyyy:HH:mm:ss Z", "strict_date_optional_time"]
JSON = ['{"a": {"b": [1, 2.5, null]}}', '{"s": "\\u00e9", "_id": "j"}', "[1, 2]", "null", "{bad", "1e3", '"text"', "", 7]
FIELDS = ["s", "s", "s", "t", "t", "n", "list", "list.0", "o", "o.a", "o.b.c", "none", "nil"]
TARGETS = ["s", "t", "x", "x", "y.z", "o.a", "o.n", "list.1", "n.m", "nil"]
TEMPLATES = ["{{s}}", "{{{s}}}", "<{{o.a}}|{{none}}>", "{{o.b.c}}", "{{n}}", "{{_index}}-{{_id}}", "{{_source.t}}", "{{o}}", "{{list}}"]
CONDITIONS = ["ctx.n instanceof Integer", "ctx.s != null && ctx.s instanceof String && ctx.s.length() > 4", "ctx.o?.a != null",
              "ctx.containsKey('x')", "ctx.none.length() > 0", "ctx._id == '1'"]
SCRIPTS = ["ctx.x = ctx.n * 2", "ctx.remove('s'); ctx._routing = params.r", "ctx.list.add(ctx._index)", "ctx.x = [1, 'a']; ctx.y = ctx.t.length()",
           "ctx._index = 'other'"]


def scalar(random):
    return random.choice(TEXTS if random.random() < 0.8 else [0, 5, -2, 2.5, 10**10, True, None])


def document(random, number, dotted):
    source = {"s": random.choice(TEXTS), "t": scalar(random), "n": random.choice([1, 42, 2.5, "7"]), "when": random.choice(DATES),
              "list": [scalar(random) for _ in range(random.randrange(4))], "o": {"a": scalar(random), "b": {"c": scalar(random)}},
              "nil": None, "json": random.choice(JSON)}
    if dotted:
        source[random.choice(["o.a", "o.b.d", "y.z", "s.u"])] = scalar(random)
    return {"_index": "logs", "_id": str(number), "_source": {key: value for key, value in source.items() if random.random() < 0.93}}


def options(random, kind, field, depth):
    """What a processor needs, and what it may have."""
    pick = random.choice
    value = pick([scalar(random) or "", pick(TEMPLATES), [pick(TEMPLATES), 1], {"k": pick(TEMPLATES)}])
    target = {"target_field": pick(TARGETS)}
    lenient = {"ignore_missing": True}
    usual = target | lenient
    zone = pick([{}, {"timezone": pick(["UTC", "Asia/Seoul", "Europe/Berlin", "-03:00"])}])
    formats = random.sample(FORMATS + ([] if zone else WITH_OFFSETS), 5)
    if kind == "foreach":
        # On anything but a list, it fails OpenSearch's whole request.
        return {"field": "list", "if": "ctx.list instanceof List", "processor": processor(random, depth + 1, "_ingest._value")}, lenient
    on = {"field": field}
    return {
        "set": ({"field": pick([*TARGETS, "_id", "_routing"]) if isinstance(value, str) and value else pick(TARGETS), "value": value},
                {"override": False, "ignore_empty_value": True}),
        "append": ({"field": pick([*TARGETS, "list"]), "value": value}, {"allow_duplicates": False}),
        "remove": (pick([on, {"field": [field, pick(FIELDS)]}, {"exclude_field": ["s", "o"]}]), lenient),
        "rename": (on | target, lenient | {"override_target": True}),
        "copy": ({"source_field": field} | target, lenient | {"remove_source": True, "override_target": True}),
        "convert": (on | {"type": pick(["integer", "long", "float", "double", "boolean", "string", "ip", "auto"])}, usual),
        "date": ({"field": "when", "formats": formats} | zone, target | {"output_format": pick(["yyyy/MM/dd HH:mm XXX", "epoch_second"])}),
        "date_index_name": ({"field": "when", "date_formats": formats, "date_rounding": pick("yMwdh")} | zone,
                            {"index_name_prefix": "{{_index}}-", "index_name_format": "yyyy.MM"}),
        "grok": (on | {"patterns": random.sample(["%{WORD:x} %{WORD:y.z}", "^%{NUMBER:x:float}$", "%{INT:x:int}", "%{IP:ip}", "(?<x>[a-z]+)=%{DATA:y}$",
                                                  "%{QS:q}", "%{WORD:w},%{WORD:w}", "%{OWN:own}"], pick([1, 3, 5])),
                       "pattern_definitions": {"OWN": r"\p{Lu}\w+"}}, lenient | {"trace_match": True, "capture_all_matches": True}),
        "dissect": (on | {"pattern": pick(["%{x} %{y}", "%{x},%{+x},%{?no},%{y}", "%{*k}=%{&k} %{rest}", "%{x->} %{+y/2} %{+y/1}", "<%{x}>%{}", "%{x}"])},
                    lenient | {"append_separator": "-"}),
        "json": ({"field": pick(["json", "json", "n", "nil", "none"])}, pick([target, {"add_to_root": True}])),
        "kv": (on | {"field_split": pick([" ", ",+"]), "value_split": "="},
               usual | {"prefix": "p_", "trim_key": " a", "trim_value": "1\"", "strip_brackets": True, pick(["include_keys", "exclude_keys"]): ["a", "k"]}),
        "csv": (on | {"target_fields": ["x", "y.z", "w"]}, lenient | {"separator": pick(";| "), "quote": "'", "trim": True, "empty_value": "-"}),
        "split": (on | {"separator": pick([",", r"\s+", "", "[;|]"])}, usual | {"preserve_trailing": True}),
        "join": ({"field": pick(["list", "list", field]), "separator": "-"}, target),
        "gsub": (on | {"pattern": pick([r"(\w)(\w)", r"(\s*)", "(?i)(a|ö)"]), "replacement": pick(["", "[$1]", "_"])}, usual),
        "dot_expander": ({"field": pick(["o.a", "o.b.d", "y.z", "s.u"])}, {}),
        "fingerprint": (pick([{}, {"fields": [field, "o"]}, {"exclude_fields": ["o", "s"]}]),
                        usual | {"hash_method": pick(["MD5", "SHA-256", "SHA3-256"]) + "@2.16.0"}),
        "script": ({"source": pick(SCRIPTS), "params": {"r": "route"}}, {}),
        "drop": ({"if": pick(CONDITIONS)}, {}),
        "fail": ({"message": "no {{s}}", "if": pick(CONDITIONS)}, {}),
    }.get(kind, (on, usual))


KINDS = ["set", "append", "remove", "rename", "copy", "convert", "date", "date_index_name", "grok", "dissect", "json", "kv", "csv", "split", "join",
         "gsub", "trim", "lowercase", "uppercase", "urldecode", "html_strip", "bytes", "dot_expander", "foreach", "fingerprint", "script", "drop", "fail"]
BLAME = {"append": {"field": "failed", "value": "{{_ingest.on_failure_processor_type}}/{{_ingest.on_failure_processor_tag}}"}}


def processor(random, depth=0, field=None):
    kind = random.choice([kind for kind in KINDS if depth == 0 or kind != "foreach"])
    needed, optional = options(random, kind, field or random.choice(FIELDS), depth)
    optional = optional | {"tag": f"t{depth}"}
    given = needed | {key: value for key, value in optional.items() if random.random() < 0.35}
    if "if" not in given and random.random() < 0.15:
        given["if"] = random.choice(CONDITIONS)
    if (chance := random.random()) < 0.3:
        given["ignore_failure"] = True
    elif chance < 0.55 and depth == 0:
        given["on_failure"] = [BLAME, processor(random, depth + 1)][: random.randint(1, 2)]
    return {kind: given}


def outcome(result):
    """Errors are told by their presence, since many of OpenSearch's are worded by Java."""
    if result is None or "processor_results" in result:
        return result and [outcome(each) for each in result["processor_results"]]
    shown = {key: key in ("error", "ignored_error") or value for key, value in result.items()}
    if "doc" in result:
        shown["doc"] = result["doc"] | {"_ingest": {key: value for key, value in result["doc"]["_ingest"].items()
                                                    if key not in ("timestamp", "on_failure_message")}}
    return shown


def simulated(pipeline, docs, verbose=False):
    return Step("POST", "/_ingest/pipeline/_simulate" + "?verbose" * verbose, {"pipeline": pipeline, "docs": docs},
                lambda reply: [outcome(result) for result in reply["docs"]], labels=[f"{pipeline} {doc}" for doc in docs])


def steps(seed=1, count=250):
    random = Random(seed)
    for _ in range(count):
        pipeline = {"processors": [processor(random) for _ in range(random.randint(1, 3))]}
        if random.random() < 0.2:
            pipeline["on_failure"] = [BLAME]
        # So does a condition that fails in a verbose simulation.
        verbose = random.random() < 0.2 and "ctx.none" not in str(pipeline)
        # Its `exclude_field` fails on a name with a dot.
        dotted = "'exclude_field'" not in str(pipeline)
        yield simulated(pipeline, [document(random, n, dotted) for n in range(3)], verbose)
