"""What a script sees where it runs: fields, the source, term statistics, nested objects, windows and intervals."""

from scenario import Step, indexed, scores

INDEX = "script_contexts"
SEARCH = f"/{INDEX}/_search"
FIELDS = {
    "text": {"type": "text"}, "tag": {"type": "keyword", "store": True}, "n": {"type": "long"}, "at": {"type": "date"},
    "bytes": {"type": "binary", "doc_values": True}, "place": {"type": "geo_point"}, "huge": {"type": "unsigned_long"},
    "offers": {"type": "nested", "properties": {"price": {"type": "long", "store": True}, "seller": {"type": "keyword"}}},
}
DOCS = [
    {"text": "red red hat", "tag": ["b", "a"], "n": 3, "at": "2024-01-03", "bytes": "aGk=", "place": ["1,2", "3,4"], "huge": 5,
     "offers": [{"price": 5, "seller": "ann"}, {"price": 3, "seller": "bo"}]},
    {"text": "blue hat of red", "tag": "a", "n": 8, "at": "2024-02-01", "bytes": "7ZWcAA==", "place": "50,10",
     "huge": 2**64 - 1, "offers": {"price": 9, "seller": "bo"}},
    {"text": "sock", "tag": "c", "n": -1, "at": "2023-12-30", "bytes": "/w==", "place": "-5,100", "huge": 2**63},
]
# Enough to be planned in blocks.
MANY = [{"text": "red " * (n % 4) + "hat", "tag": "abc"[n % 3], "n": n} for n in range(40)]


def computed(hits):
    return {f"{hit['_id']}.{hit.get('_nested', {}).get('offset', '')}": hit.get("fields") for hit in hits["hits"]["hits"]}


def fields():
    for source in [
        "doc['_index']", "doc['_index'].value + doc['_index'].size()", "doc.get('_in' + 'dex')[0]", "doc.containsKey('_index')",
        "doc.containsKey('absent')", "doc['absent']", "doc['_id'].value", "doc['tag']", "doc['tag'].getValue()", "'' + doc['tag']",
        "doc['tag'].stream().map(x -> x + '!').collect(Collectors.toList())", "doc['tag'].indexOf('a')", "doc['tag'].add('z')",
        "doc['tag'] == ['a']", "new HashSet(doc['tag'])", "doc['tag'].toArray()", "new int[] {1, 2}", "[new int[] {1, 2}]", "[]",
        "null", "[1: 2]", "doc['bytes'].value", "'' + doc['bytes'].value", "doc['bytes'].value.length + doc['bytes'].value.offset",
        "doc['bytes'].value.bytes[0]", "doc['n'].value < 0 ? '' : doc['bytes'].value.utf8ToString()",
        "doc['bytes'].value.bytesEquals(doc['bytes'][0])", "doc['place'].getLats()", "doc['place'].getLons()",
        "[doc['place'].getLat(), doc['place'].getLon(), doc['place'].value.getLat(), doc['place'][0].getLon()]",
        "[doc['place'].arcDistance(1, 1), doc['place'].arcDistanceWithDefault(1, 1, 0)]",
        "[doc['place'].planeDistance(1, 1), doc['place'].planeDistanceWithDefault(1, 1, 0)]",
        "[doc['place'].geohashDistance('u33'), doc['place'].geohashDistanceWithDefault('s', 0)]",
        "doc['huge'].value", "'' + doc['huge'].value", "doc['huge'].value + 1.0",
        "params._source.offers", "params._source.keySet()", "params._source.x = 1; params._source.x",
        "def p = params; p._source.n", "params.get('_source').n",
        "params._source.getByPath('n', -1)", "params._fields['tag'].values", "params._fields['_id'].value",
        "def f = params._fields.tag; [f.getValue(), new ArrayList(f.getValues()), f.isEmpty()]", "Debug.explain(doc['n'])",
    ]:
        yield Step("POST", SEARCH, {"script_fields": {"x": {"script": source}}}, computed)


def nested():
    for source in ["params._source", "params._source.price", "params._source.containsKey('offers')", "params['_source'].size()",
                   "doc['offers.price'].value", "doc['n'].size()", "doc['_index'].value", "params._fields['offers.price'].value"]:
        query = {"path": "offers", "query": {"match_all": {}}, "inner_hits": {"script_fields": {"x": {"script": source}}}}
        yield Step("POST", SEARCH, {"query": {"nested": query}},
                   lambda reply: [computed(hit["inner_hits"]["offers"]) for hit in reply["hits"]["hits"]])
    script = {"source": "params._source.size() + doc['offers.price'].value"}
    aggs = {"a": {"nested": {"path": "offers"}, "aggs": {"s": {"sum": {"script": script}}}}}
    yield Step("POST", SEARCH, {"size": 0, "aggs": aggs}, lambda reply: reply["aggregations"])
    query = {"script_score": {"query": {"match_all": {}}, "script": script}}
    yield Step("POST", SEARCH, {"query": {"nested": {"path": "offers", "query": query}}}, scores)


def scored(index, source, view=scores, **more):
    query = {"script_score": {"query": {"match": {"text": "hat"}}, "script": {"source": source, "params": {"word": "red"}}}}
    return Step("POST", f"/{index}/_search", {"query": query, "size": 50} | more, view)


def score_functions():
    for index in (INDEX, f"{INDEX}_many"):
        for source in ["termFreq('text', params.word)", "termFreq('text', 'Red')", "termFreq('tag', 'a') + termFreq('text', 'hat')",
                       "termFreq('tag', doc['tag'].value)", "termFreq('n', '3')", "termFreq('absent', 'a')", "termFreq('_id', '0')",
                       "totalTermFreq('text', 'red')", "totalTermFreq('tag', doc['tag'].value)", "totalTermFreq('text', 'no')",
                       "termFreq('text', 'red') / (double) sumTotalTermFreq('text')", "sumTotalTermFreq('tag')",
                       "sumTotalTermFreq('n') + sumTotalTermFreq('absent')", "termFreq('text', null)",
                       "doc['_index'].value.endsWith('many') ? doc['n'].value : 0.5",
                       "doc['_index'].value == doc['tag'].value ? 1 : 2", "doc['_index'].value.length()",
                       "def x = doc['n'].value > 4 ? 1 : 0.5; return x / 2", "def x = 1; x += doc['n'].value / 2.0; x",
                       "explanation == null ? doc['n'].value : 0"]:
            yield scored(index, source)
    for source in ["saturation(doc['n'].value, 2) + sigmoid(doc['n'].value, 2, 3)",
                   "randomScore(1) < 1 && randomScore(1, 'n') >= 0 ? 1 : 0"]:
        yield scored(INDEX, source)
    for shape in ("Linear", "Exp", "Gauss"):
        yield scored(INDEX, f"decayNumeric{shape}(1, 6, 1, 0.3, doc['n'].value)")
        yield scored(INDEX, f"decayDate{shape}('2024-01-01', '30d', '1d', 0.4, doc['at'].value)")
        yield scored(INDEX, f"decayGeo{shape}('0,0', '5000km', '10km', 0.5, doc['place'].value)")
    for result in ("2", "_score * 2"):
        source = f"if (explanation != null) {{ explanation.set('of ' + doc['n'].value) }} return {result}"
        yield scored(f"{INDEX}_many", source, lambda reply: {hit["_id"]: hit["_explanation"]["description"] for hit in reply["hits"]["hits"]},
                     explain=True)


def others():
    terms = {"terms": {"script": "doc['_index'].value"}}
    yield Step("POST", f"/{INDEX}*/_search", {"size": 0, "aggs": {"a": terms}}, lambda reply: reply["aggregations"])
    for call in ["max(values)", "min(values)", "sum(values)", "unweightedAvg(values)", "stdDev(values, 3)", "ewma(values, 0.3)",
                 "linearWeightedAvg(values)", "holt(values, 0.3, 0.1)", "holtWinters(values, 0.3, 0.1, 0.2, 2, true)"]:
        moving = {"buckets_path": "s", "window": 5, "script": f"values.length < 4 ? 0 : MovingFunctions.{call}"}
        aggs = {"h": {"histogram": {"field": "n", "interval": 5}, "aggs": {"s": {"sum": {"field": "n"}}, "m": {"moving_fn": moving}}}}
        yield Step("POST", f"/{INDEX}_many/_search", {"size": 0, "aggs": aggs},
                   lambda reply: [bucket["m"] for bucket in reply["aggregations"]["h"]["buckets"]])
    for source in ("interval.getStart() > 0", "interval.getEnd() == 2", "interval.getGaps() == 1"):
        match = {"query": "red hat", "filter": {"script": {"source": source}}}
        yield Step("POST", SEARCH, {"query": {"intervals": {"text": {"match": match}}}}, lambda reply: sorted(scores(reply)))
    for source in ["ctx._source.tag.subList(1, 2).clear()", "ctx._source.n += 1.5", "ctx._source.n += 'x'",
                   "ctx._source.offers.sort(Comparator.comparing(o -> o.price))", "ctx._source.keySet().retainAll(['n'])",
                   "ctx._source.tag = new TreeSet(); ctx._source.tag.addAll(['z', 'k'])", "ctx._source.absent += 1",
                   "ctx._source.tag = ctx._source.offers.stream().map(o -> o.seller).toArray()",
                   "ctx._source.offers.removeIf(o -> o.price > 4)", "ctx._source.values().removeIf(v -> v instanceof List)"]:
        yield Step("PUT", f"/{INDEX}/_doc/changed", {"n": 3, "tag": ["b", "a"], "offers": DOCS[0]["offers"]}, lambda reply: None)
        yield Step("POST", f"/{INDEX}/_update/changed?_source", {"script": source}, lambda reply: reply["get"]["_source"])


def steps():
    yield from indexed(INDEX, DOCS, FIELDS)
    yield from indexed(f"{INDEX}_many", MANY, {name: FIELDS[name] for name in MANY[0]})
    for part in (fields, nested, score_functions, others):
        yield from part()
