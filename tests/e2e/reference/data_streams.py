"""Data streams: how they come to be, which writes they take, and what names reach them."""
from scenario import RECORDED, REFUSED, Step

P = "data_streams-"
S = P + "s-one"
FIRST, SECOND = f".ds-{S}-000001", f".ds-{S}-000002"
AT = {"@timestamp": "2027-01-05T09:00:00Z"}


def streams(reply):
    return sorted([s["name"], s["generation"], s.get("template"), s["timestamp_field"], [i["index_name"] for i in s["indices"]]]
                  for s in reply["data_streams"])


def written(reply):
    return [reply["_index"], reply["result"]]


def statuses(reply):
    return [outcome["status"] for item in reply["items"] for outcome in item.values()]


def template(name, expected=RECORDED, **more):
    return Step("PUT", f"/_index_template/{P}{name}", {"index_patterns": [f"{P}{name}-*"], "data_stream": {}, "composed_of": []} | more,
                expected=expected)


def creation():
    yield Step("PUT", f"/_data_stream/{S}")
    yield template("s", template={"settings": {"number_of_replicas": 0}, "mappings": {"properties": {"n": {"type": "long"}}}})
    yield template("t", data_stream={"timestamp_field": {"name": "at.time"}})
    # OpenSearch notices only at the first write.
    yield template("bad", REFUSED, template={"mappings": {"properties": {"@timestamp": {"type": "keyword"}}}})
    yield Step("GET", f"/_index_template/{P}t")
    yield Step("PUT", f"/{S}")
    yield Step("PUT", f"/{S}/_create/1", AT | {"n": 1}, written)
    for name in S, P + "t-one", P + "s-Upper", P + "other":
        yield Step("PUT", f"/_data_stream/{name}")
    yield Step("GET", f"/_data_stream/{P}*", None, streams)
    yield Step("GET", f"/_data_stream/{P}missing")
    yield Step("GET", f"/{P}*/_mapping")
    yield Step("DELETE", f"/_index_template/{P}s")


def writes():
    for document in AT, {}, {"@timestamp": None}, {"@timestamp": "never"}, {"@timestamp": [1, 2]}, {"@timestamp": 5}:
        yield Step("POST", f"/{S}/_doc", document, written)
    yield Step("POST", f"/{P}t-one/_doc", {"at": {"time": 7}}, written)
    yield Step("POST", f"/{P}t-one/_doc", AT, written)
    for name in S, FIRST:
        for method, path in [("PUT", "_doc/2"), ("PUT", "_create/1"), ("POST", "_doc?op_type=index"), ("POST", "_doc?routing=r"),
                             ("DELETE", "_doc/9"), ("GET", "_doc/1")]:
            yield Step(method, f"/{name}/{path}", AT if method in ("PUT", "POST") else None, lambda reply: reply["_index"])
        yield Step("POST", f"/{name}/_update/1", {"doc": {"n": 2}}, written)
    lines = [{"create": {"_id": "b"}}, AT, {"index": {}}, AT, {"create": {}}, {}, {"delete": {"_id": "b"}}]
    yield Step("POST", f"/{S}/_bulk?refresh", lines, statuses)


def rollover():
    for body in {"conditions": {"max_docs": 100}}, {"settings": {"number_of_shards": 2}}, {"conditions": {"max_docs": 1}}:
        yield Step("POST", f"/{S}/_rollover", body)
    yield Step("POST", f"/{S}/_rollover/{P}named")
    yield Step("PUT", f"/{S}/_create/1?refresh", AT | {"n": 3}, written)
    yield Step("GET", f"/_data_stream/{S}/_stats", None,
               lambda reply: [reply["backing_indices"], reply["data_streams"][0]["maximum_timestamp"]])
    yield Step("GET", f"/_resolve/index/{P}s*")
    for names in S, f"{P}s*", FIRST, f".ds-{S}*", f"{S},{SECOND}":
        yield Step("GET", f"/{names}/_count")
    yield Step("POST", f"/{S}/_count", {"query": {"term": {"_index": S}}})
    yield Step("POST", f"/{S}/_update_by_query?refresh", {"script": "ctx._source.n = 9"}, lambda reply: reply["updated"])
    yield Step("POST", f"/{S}/_delete_by_query?refresh&q=_id:1", None, lambda reply: reply["deleted"])


def removal():
    for name in SECOND, FIRST:
        yield Step("DELETE", f"/{name}")
    yield Step("DELETE", f"/{S}")
    yield Step("GET", f"/_data_stream/{S}", None, streams)
    yield Step("DELETE", f"/_data_stream/{P}*")
    yield Step("GET", f"/{SECOND}")


def steps():
    for part in creation, writes, rollover, removal:
        yield from part()
