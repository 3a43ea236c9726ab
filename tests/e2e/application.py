"""An application's definitions and generated documents, for the tests of `troupe migrate`. All names start with `app`."""

import random

WORDS = ["red", "green", "wireless", "keyboard", "keyboards", "running", "shoes", "무선", "키보드", "café", "tv", "stand"]
PRODUCTS = 3000
SHOP = {
    "settings": {"number_of_shards": 3, "number_of_replicas": 0, "final_pipeline": "app-count", "analysis": {
        "analyzer": {"folded": {"tokenizer": "standard", "filter": ["lowercase", "asciifolding", "porter_stem"]}}}},
    "mappings": {"properties": {
        "name": {"type": "text", "analyzer": "folded", "fields": {"raw": {"type": "keyword"}}}, "brand": {"type": "keyword"},
        "price": {"type": "scaled_float", "scaling_factor": 100}, "added": {"type": "date"}, "n": {"type": "long"},
        "offers": {"type": "nested", "properties": {"stock": {"type": "integer"}}}}},
    "aliases": {"app-shop": {"is_write_index": True}, "app-cheap": {"filter": {"range": {"price": {"lt": 20}}}}},
}
DEFINITIONS = [
    ("/_ingest/pipeline/app-count", {"processors": [{"script": {"source": "ctx.passes = (ctx.passes ?: 0) + 1"}}]}),
    ("/_scripts/app-boost", {"script": {"lang": "painless", "source": "doc['price'].value * params.by"}}),
    ("/_scripts/app-find", {"script": {"lang": "mustache", "source": {"query": {"term": {"brand": "{{b}}"}}, "sort": "n"}}}),
    ("/_component_template/app-base", {"template": {"settings": {"number_of_replicas": 0, "default_pipeline": "app-count"}}}),
    ("/_index_template/app-logs", {"index_patterns": ["app-logs*"], "data_stream": {}, "composed_of": ["app-base"]}),
    ("/app-shop-1", SHOP),
    ("/app-orders", {"settings": {"number_of_shards": 2, "number_of_replicas": 0, "max_result_window": 50},
                     "mappings": {"_routing": {"required": True}}}),
    # It came later, so the index that it matches has nothing of it.
    ("/_template/app-late", {"index_patterns": ["app-orders*"], "mappings": {"properties": {"late": {"type": "ip"}}}}),
]


def products(numbers):
    for n in numbers:
        dice = random.Random(n)
        yield {"index": {"_id": f"p/{n}"}}
        yield {"n": n, "name": " ".join(dice.choices(WORDS, k=dice.randint(1, 6))), "brand": f"b{dice.randrange(20)}",
               "price": dice.randrange(10000) / 100, "added": 1_700_000_000_000 + dice.randrange(10**10),
               "offers": [{"stock": dice.randrange(9)} for _ in range(dice.randrange(3))]}


def bulk(client, index, lines):
    assert not client.ok("POST", f"/{index}/_bulk?refresh", list(lines))["errors"]


def install(client):
    for path, body in DEFINITIONS:
        client.ok("PUT", path, body)
    bulk(client, "app-shop", products(range(PRODUCTS)))
    bulk(client, "app-orders", (line for n in range(300) for line in (
        {"index": {"_id": str(n), "routing": f"u{n % 7}", "version": n + 5, "version_type": "external"}}, {"n": n})))
    client.ok("PUT", "/app-orders/_doc/spelt?routing=u1&refresh", '{\n  "n": 1000,\n  "exact": 1.10\n}')
    client.ok("PUT", "/app-orders/_settings", {"blocks.write": True})
    for generation in range(3):
        bulk(client, "app-logs", (line for n in range(40) for line in ({"create": {}}, {"@timestamp": generation * 100 + n})))
        client.ok("POST", "/app-logs/_rollover")


def remove(client):
    client.send("DELETE", "/_data_stream/app*")
    client.send("DELETE", "/app*,.ds-app*?expand_wildcards=all")
    for path, _ in reversed(DEFINITIONS):
        client.send("DELETE", path)


def searches():
    dice = random.Random(1)
    for _ in range(20):
        words = " ".join(dice.sample(WORDS, 2))
        for query in {"match": {"name": words}}, {"match_phrase": {"name": words}}:
            yield "/app-shop/_search", {"query": query, "sort": ["_score", "n"], "version": True}
    yield "/app-cheap/_search", {"sort": "n", "aggs": {"brands": {"terms": {"field": "brand", "size": 30}}}}
    yield "/app-shop/_search", {"query": {"nested": {"path": "offers", "query": {"term": {"offers.stock": 3}}}}, "sort": "n"}
    yield "/app-shop/_search", {"sort": [{"_script": {"type": "number", "script": {"id": "app-boost", "params": {"by": -1}}}}, "n"]}
    yield "/app-shop/_search/template", {"id": "app-find", "params": {"b": "b3"}}
    yield "/app-orders/_search?routing=u1", {"sort": {"n": "desc"}, "version": True, "size": 50}
    yield "/app-logs/_search", {"sort": "@timestamp", "size": 200}
