"""What is seen of a document whose mapping keeps a part of its source, or none."""

from scenario import Step

FIELDS = {
    "title": {"type": "text", "copy_to": "words"}, "words": {"type": "text", "store": True},
    "secret": {"type": "keyword"}, "body": {"type": "text"},
    "kept": {"type": "keyword", "store": True}, "link": {"type": "keyword"},
    "user": {"properties": {"name": {"type": "keyword"}, "pin": {"type": "text", "fields": {"raw": {"type": "keyword", "store": True}}}}},
    "offers": {"type": "nested", "properties": {"cost": {"type": "long"}, "seller": {"type": "keyword", "store": True}}},
}
DOC = {
    "title": "red kettle", "secret": "s1", "body": "hidden words here", "kept": ["k1", "k2"], "unmapped": {"a": 1},
    "user": [{"name": "mina", "pin": "p1"}, {"pin": "p2"}], "offers": [{"cost": 3}, {"cost": 5, "seller": "bo"}],
}
RULES = [
    {"excludes": ["secret", "body", "kept"]}, {"excludes": ["*.pin", "unmapped", "title"]}, {"excludes": ["user", "secret"]},
    {"includes": ["title", "offers"]}, {"includes": ["user.*", "offers.*"], "excludes": ["*.name"]}, {"enabled": False},
]


def hits(reply):
    return [{key: value for key, value in hit.items() if key != "_score"} for hit in reply["hits"]["hits"]]


def reads(index):
    yield Step("GET", f"/{index}/_doc/1?stored_fields=kept,words,user.pin.raw&_source=true")
    yield Step("GET", f"/{index}/_source/1")
    for body in ({}, {"stored_fields": "*"}, {"fields": ["secret", "kept", "user.name", "title"]},
                 {"docvalue_fields": ["secret"]},
                 {"query": {"multi_match": {"query": "kettle hidden", "fields": ["body", "words", "title"]}},
                  "highlight": {"fields": {"body": {}, "words": {}, "title": {}}}}):
        yield Step("POST", f"/{index}/_search", body, hits)
    inner = {"nested": {"path": "offers", "query": {"term": {"offers.cost": 5}},
                        "inner_hits": {"_source": False, "stored_fields": ["offers.seller"]}}}
    yield Step("POST", f"/{index}/_search", {"query": inner, "_source": False},
               lambda reply: hits(reply["hits"]["hits"][0]["inner_hits"]["offers"]))
    yield Step("POST", f"/{index}/_explain/1?_source=true", {"query": {"match_all": {}}}, lambda r: r["get"].get("_source"))
    for path, store in (("secret", False), ("kept", False), ("kept", True), ("user.pin", False)):
        lookup = {"index": index, "id": "1", "path": path, "store": store}
        yield Step("POST", "/hidden_source_links/_count", {"query": {"terms": {"link": lookup}}})


def steps():
    yield Step("PUT", "/hidden_source_links", {"mappings": {"properties": FIELDS}})
    for n, link in enumerate(["s1", "k1", "k2", "p1", "p2"]):
        yield Step("PUT", f"/hidden_source_links/_doc/{n}?refresh", {"link": link})
    for n, rules in enumerate(RULES):
        index = f"hidden_source{n}"
        yield Step("PUT", f"/{index}", {"mappings": {"_source": rules, "dynamic": False, "properties": FIELDS}})
        yield Step("PUT", f"/{index}/_doc/1?refresh", DOC)
        yield from reads(index)
        yield Step("POST", f"/{index}/_forcemerge?max_num_segments=1")
        yield from reads(index)
        yield Step("PUT", f"/{index}/_mapping", {"_source": {"excludes": ["link"]}})
        script = "ctx._source.link = [ctx._source.secret, ctx._source.kept?.get(0), ctx._source.user?.get(0)?.pin]"
        yield Step("POST", f"/{index}/_update/1?refresh", {"script": script})
        yield Step("POST", f"/{index}/_search", {"docvalue_fields": ["link"]}, hits)
        yield Step("POST", f"/{index}/_update/1?refresh", {"doc": {"body": "new"}})
        yield Step("GET", f"/{index}/_count?q=secret:s1")
    yield Step("PUT", "/hidden_source_open", {"mappings": {"dynamic": False}})
    yield Step("PUT", "/hidden_source_open/_mapping", {"_source": {"excludes": ["a"]}})
