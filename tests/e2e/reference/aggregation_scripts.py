"""`expression` scripts, `moving_avg` and `scripted_metric`."""
from random import Random

from scenario import Step, indexed, scores

INDEX = "aggregation_scripts"
FIELDS = {"n": {"type": "long"}, "x": {"type": "double"}, "many": {"type": "integer"}, "at": {"type": "date"}, "ok": {"type": "boolean"},
          "place": {"type": "geo_point"}, "tag": {"type": "keyword"}}
OPERANDS = ["doc['n']", "doc['x'].value", "doc['ok'].value", "doc['x'].empty", "doc['place'].lat", "doc['place'].lon", "factor", "2", "0.5", "1e2", "0x10",
            *(f"doc['many'].{member}" for member in ["value", "length", "min()", "max()", "sum()", "avg()", "median()"]),
            *(f"doc['at'].date.{member}" for member in ["year", "monthOfYear", "dayOfWeek", "hourOfDay", "dayOfYear"]), "doc['at'].getMonth()"]
OPERATORS = ["+", "-", "*", "/", "%", "<", "<=", "==", "!=", ">", "&&", "||", "&", "|", "^", "<<", ">>"]
METRICS = [
    ("state.sum = 0", "state.sum += doc['n'].value * params.factor", "return state.sum", "long all = 0; for (s in states) if (s != null) all += s; return all"),
    (None, "state[doc['tag'].value] = state.getOrDefault(doc['tag'].value, 0) + 1", "return state",
     "def all = [:]; for (s in states) if (s != null) for (e in s.entrySet()) all[e.key] = all.getOrDefault(e.key, 0) + e.value; return all"),
    ("state.seen = new HashSet()", "state.seen.addAll(doc['many'])", "return state.seen",
     "def all = new TreeSet(); for (s in states) if (s != null) all.addAll(s); return new ArrayList(all)"),
]


def document(random, day):
    doc = {"n": random.randrange(50), "x": random.uniform(-5, 5), "many": random.sample(range(9), random.randrange(5)), "ok": random.random() < 0.5,
           "at": f"2024-03-{day:02}T{random.randrange(24):02}:00:00Z", "place": {"lat": random.randrange(80), "lon": -random.randrange(170)},
           "tag": random.choice("abc")}
    return {key: value for key, value in doc.items() if key != "x" or random.random() < 0.8}


def formula(random, depth):
    if depth == 0:
        return random.choice(OPERANDS)
    a, b, c = (formula(random, random.randrange(depth)) for _ in range(3))
    return random.choice([f"{a} {random.choice(OPERATORS)} {b}", f"({a} {random.choice(OPERATORS)} {b})", f"({a} ? {b} : {c})", f"{random.choice('-!~')}({a})",
                          f"{random.choice(['abs', 'sqrt', 'ln', 'floor', 'tanh', 'asinh'])}({a})", f"{random.choice(['min', 'max', 'logn', 'atan2'])}({a}, {b})"])


def expression(source):
    return {"lang": "expression", "source": source, "params": {"factor": 3}}


def search(body, view=lambda reply: reply["aggregations"]):
    return Step("POST", f"/{INDEX}/_search", {"size": 0} | body, view)


def expressions(random):
    for _ in range(10):
        fields = {f"f{n}": {"script": expression(formula(random, 3))} for n in range(4)}
        yield search({"size": 8, "sort": "at", "script_fields": fields}, lambda reply: [hit["fields"] for hit in reply["hits"]["hits"]])
    yield search({"size": 50, "query": {"script_score": {"query": {"match_all": {}}, "script": expression("_score + ln(1 + doc['n']) * factor")}}}, scores)
    yield search({"size": 50, "query": {"script": {"script": expression("doc['n'] > 10 * factor")}}}, lambda reply: sorted(scores(reply)))
    yield search({"size": 5, "sort": {"_script": {"type": "number", "script": expression("-doc['at'].value")}}}, lambda reply: list(scores(reply)))
    yield search({"aggs": {"a": {"sum": {"field": "n", "script": expression("_value * factor")}}, "b": {"stats": {"script": expression("doc['x'] + 1")}}}})
    paths = {"buckets_path": {"count": "_count"}}
    yield search({"aggs": {"tags": {"terms": {"field": "tag"}, "aggs": {"twice": {"bucket_script": paths | {"script": expression("count * factor")}},
                                                                       "few": {"bucket_selector": paths | {"script": {"lang": "expression", "source": "count > 7"}}}}}}})
    for source in ["doc['tag']", "doc['none']", "unknown", "1 +", "sqrt(1, 2)", "doc['n'].lat"]:
        yield search({"size": 1, "script_fields": {"f": {"script": expression(source)}}})


def averages(random):
    models = [("simple", {}), ("linear", {}), ("ewma", {"alpha": 0.6}), ("holt", {"alpha": 0.5, "beta": 0.4}),
              ("holt_winters", {"period": 2, "gamma": 0.2}), ("holt_winters", {"period": 2, "type": "mult", "pad": True})]
    for model, settings in models * 3:
        average = {"buckets_path": random.choice(["sum", "mean", "_count"]), "model": model, "settings": settings, "window": random.randint(4, 7), "minimize": False}
        average |= random.choice([{}, {"predict": 3}]) | random.choice([{}, {"gap_policy": "insert_zeros"}])
        buckets = random.choice([{"date_histogram": {"field": "at", "calendar_interval": "day"}}, {"histogram": {"field": "n", "interval": 4}}])
        yield search({"aggs": {"h": buckets | {"aggs": {"sum": {"sum": {"field": "n"}}, "mean": {"avg": {"field": "n"}}, "smooth": {"moving_avg": average}}}}})
    for bad in [{"window": 0}, {"model": "none"}, {"minimize": True}, {"model": "ewma", "settings": {"alpha": 2}}]:
        yield search({"aggs": {"h": {"histogram": {"field": "n", "interval": 4}, "aggs": {"smooth": {"moving_avg": {"buckets_path": "_count"} | bad}}}}})


def metrics():
    for scripts in METRICS:
        given = {f"{name}_script": script for name, script in zip(["init", "map", "combine", "reduce"], scripts) if script}
        metric = {"m": {"scripted_metric": given | {"params": {"factor": 3}}}}
        yield search({"aggs": metric})
        yield search({"aggs": metric, "query": {"term": {"tag": "none"}}})
        yield search({"aggs": {"tags": {"terms": {"field": "tag"}, "aggs": metric}}})
        yield search({"aggs": {"days": {"date_histogram": {"field": "at", "calendar_interval": "day"}, "aggs": metric}}})
    yield search({"aggs": {"m": {"scripted_metric": {"map_script": "state.a = 1"}}}})


def steps(seed=1):
    random = Random(seed)
    yield from indexed(INDEX, [document(random, day) for day in range(1, 29) if day not in (9, 17, 18)], FIELDS, shards=2)
    yield from expressions(random)
    yield from averages(random)
    yield from metrics()
