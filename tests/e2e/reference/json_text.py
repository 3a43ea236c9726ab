"""Bodies at the edge of JSON: halves of surrogate pairs, and bytes after the end."""

from scenario import REFUSED, Step

HALVES = [r"\ud83d", r"\ude00", r"a\uD83Db", r"\ud83d\ud83d\ude00", r"\ude00\ud83d", r"\ud83d\n", r"\ud83d\u0041", r"\\\ud83d"]
WHOLE = [r"\ud83d\ude00", r"\\ud83d", r"\ud7ff\ue000", r"\u0000"]


def keys(reply):
    return [bucket["key"] for bucket in reply["aggregations"]["k"]["buckets"]]


def steps():
    yield Step("PUT", "/json_text", {"mappings": {"dynamic": False, "properties": {"k": {"type": "keyword"}}}})
    for text in HALVES + WHOLE:
        document = f'{{"k": ["{text}", 1.10], "{text}": 1}}'
        for method, path, body in (("PUT", "_doc/1", document), ("POST", "_bulk", f'{{"index": {{"_id": "1"}}}}\n{document}\n')):
            yield Step(method, f"/json_text/{path}?refresh", body, lambda reply: reply.get("errors"))
            yield Step("POST", "/json_text/_search", {"aggs": {"k": {"terms": {"field": "k"}}}}, keys)
        yield Step("POST", "/json_text/_count", f'{{"query": {{"term": {{"k": "{text}"}}}}}}')
        yield Step("POST", "/json_text/_update/1", f'{{"doc": {{"other": "{text}"}}}}', lambda reply: reply["result"])
    for broken in (r"\ud83", r"\ud83d\u", r"\ud83d\ude0g"):
        yield Step("PUT", "/json_text/_doc/2", f'{{"k": "{broken}"}}')
    for tail in ("\0", "\0junk", ' \0{"k": 1}', "\n\0\n"):
        yield Step("PUT", "/json_text/_doc/2", '{"k": "a"}' + tail)
        yield Step("POST", "/json_text/_search", '{"size": 0}' + tail)
        # OpenSearch never reads past the end of a mapping.
        yield Step("PUT", "/json_text/_mapping", '{"dynamic": false}' + tail, expected=REFUSED)
        yield Step("POST", "/json_text/_bulk", '{"index": {}}\n{"k": "a"}' + tail.replace("\n", "") + "\n", lambda r: r["errors"])
