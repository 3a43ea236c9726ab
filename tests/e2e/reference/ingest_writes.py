"""Which pipelines each kind of write goes through. Each pipeline adds its name to the field `by`."""
from scenario import Step

P = "ingest_writes-"
UPDATES = [{"doc": {"d": 1}, "upsert": {"u": 1}}, {"doc": {"d": 1}, "doc_as_upsert": True}, {"doc": {"d": 1}},
           {"script": "ctx._source.s = 1", "upsert": {"u": 1}}, {"script": "ctx._source.s = 1", "upsert": {"u": 1}, "scripted_upsert": True}]
PIPELINES = {
    "default-a": [], "final-a": [], "default-b": [], "final-b": [], "own": [],
    "to-b": [{"set": {"field": "_index", "value": P + "b"}}],
    "to-new": [{"set": {"field": "_index", "value": P + "new-2"}}],
    "dated": [{"date_index_name": {"field": "at", "index_name_prefix": P + "dated-", "date_rounding": "M", "date_formats": ["ISO8601"]}}],
    "drop": [{"drop": {}}],
    "bad": [{"rename": {"field": "none", "target_field": "other"}}],
    "sees": [{"script": "ctx.seen = [ctx._index, ctx._id, ctx._routing, ctx._version, ctx._version_type].toString()"}],
    "names": [{"set": {"field": "_id", "value": "id-{{v}}"}}, {"set": {"field": "_routing", "value": "r"}}],
    "versions": [{"script": "ctx._version = ctx.v; ctx._version_type = 'external'"}],
    "calls": [{"pipeline": {"name": P + "own"}}, {"pipeline": {"name": P + "{{next}}", "on_failure": [
        {"set": {"field": "why", "value": "{{_ingest.on_failure_processor_type}}: {{_ingest.on_failure_message}}"}}]}}],
}


def chosen(default, final):
    return {"settings": {"number_of_replicas": 0, "default_pipeline": P + default, "final_pipeline": P + final}}


def written():
    """Shows all documents, and deletes them."""
    yield Step("POST", f"/{P}*/_refresh")
    yield Step("GET", f"/{P}*/_search?size=100", None,
               lambda reply: {f"{hit['_index']}/{hit['_id']}/{hit.get('_routing')}": hit["_source"] for hit in reply["hits"]["hits"]})
    yield Step("POST", f"/{P}*/_delete_by_query?refresh", {"query": {"match_all": {}}}, lambda reply: reply["deleted"])


def statuses(reply):
    return [[outcome["status"], outcome.get("result")] for item in reply["items"] for outcome in item.values()]


def single_writes():
    for number, name in enumerate([None, "_none", *(P + name for name in ["own", "to-b", "to-new", "dated", "drop", "bad", "sees", "names", "missing"])]):
        for index in "a", "alias", "c", "d", "new-1":
            source = {"v": f"{number}{index}", "at": "2024-03-05T14:00:00Z"}
            yield Step("PUT", f"/{P}{index}/_doc/{number}{index}" + (f"?pipeline={name}" if name else ""), source)
        yield from written()
    yield Step("PUT", f"/{P}a/_create/1?pipeline={P}sees&routing=r", {})
    yield Step("PUT", f"/{P}a/_doc/2?pipeline={P}sees&version=7&version_type=external", {})
    yield Step("PUT", f"/{P}a/_doc/3?pipeline=", {})
    for version in 5, 4, 9:
        yield Step("PUT", f"/{P}a/_doc/4?pipeline={P}versions", {"v": version})
    for called in "default-b", "bad", "drop", "to-b":
        yield Step("PUT", f"/{P}a/_doc/{called}?pipeline={P}calls", {"next": called})
    yield from written()


def bulks():
    for name in "own", "drop", "bad", "missing":
        lines = [{"index": {"_id": "1"}}, {}, {"create": {"_id": "2", "pipeline": P + name}}, {}, {"index": {"_id": "3", "pipeline": "_none"}}, {}]
        yield Step("POST", f"/{P}a/_bulk?pipeline={P}to-b", lines, lambda reply: sorted(statuses(reply), key=str))
        yield from written()


def updates():
    for way in "_update", "_bulk", f"_bulk?pipeline={P}own", f"_bulk?pipeline={P}to-b":
        for number, update in enumerate(UPDATES):
            yield Step("PUT", f"/{P}a/_doc/old{number}?pipeline=_none", {"o": 1}, lambda reply: reply["result"])
            for name in f"old{number}", f"new{number}":
                if way == "_update":
                    yield Step("POST", f"/{P}a/_update/{name}", update, lambda reply: reply["result"])
                else:
                    yield Step("POST", f"/{P}a/{way}", [{"update": {"_id": name}}, update], statuses)
        yield from written()


def rewrites():
    def counts(reply):
        return [reply["total"], reply["updated"], reply.get("created")]

    yield Step("PUT", f"/{P}a/_doc/copied?refresh", {})
    for params in "", f"&pipeline={P}own", f"&pipeline={P}bad":
        yield Step("POST", f"/{P}a/_update_by_query?refresh{params}", None, counts)
    yield Step("POST", "/_reindex", {"source": {"index": P + "a"}, "dest": {"index": P + "b"}}, counts)
    yield Step("POST", "/_reindex", {"source": {"index": P + "a"}, "dest": {"index": P + "new-1", "pipeline": P + "own"}}, counts)
    yield from written()


def definitions():
    yield Step("GET", f"/_ingest/pipeline/{P}default-*,{P}own,{P}missing")
    yield Step("GET", f"/_ingest/pipeline/{P}missing")
    yield Step("DELETE", f"/_ingest/pipeline/{P}missing")
    for verbose in "false", "true":
        yield Step("POST", f"/_ingest/pipeline/{P}calls/_simulate?verbose={verbose}&filter_path=-**._ingest", {"docs": [{"_source": {"next": "to-b"}}]})
    for processors in [None, [{"nothing": {}}], [{"set": {"field": "a"}}], [{"trim": {"field": "a", "other": 1}}], [{"script": "ctx."}],
                       [{"grok": {"field": "a", "patterns": ["%{NOTHING}"]}}], [{"drop": {"on_failure": []}}], [{"drop": {"if": "("}}]]:
        yield Step("PUT", f"/_ingest/pipeline/{P}refused", {"processors": processors})


def steps():
    for name, processors in PIPELINES.items():
        yield Step("PUT", f"/_ingest/pipeline/{P}{name}", {"version": 2, "processors": [{"append": {"field": "by", "value": name}}, *processors]})
    mapped = {"mappings": {"properties": {"v": {"type": "keyword"}}}}
    yield Step("PUT", f"/{P}a", chosen("default-a", "final-a") | mapped | {"aliases": {P + "alias": {}}})
    yield Step("PUT", f"/{P}b", chosen("default-b", "final-b"))
    yield Step("PUT", f"/{P}c", chosen("to-b", "final-a"))
    yield Step("PUT", f"/{P}d", chosen("default-a", "to-b"))
    yield Step("PUT", f"/_index_template/{P}new", {"index_patterns": [P + "new-*"], "template": chosen("default-b", "final-b")})
    for part in single_writes, bulks, updates, rewrites, definitions:
        yield from part()
    yield Step("DELETE", f"/_ingest/pipeline/{P}*")
