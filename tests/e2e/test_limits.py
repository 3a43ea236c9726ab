"""One request past each limit of docs/limits.md. Others are in test_http.py and test_large_documents.py."""

import functools
import json

from harness import ServerTest


def nest(depth, wrap, core):
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), core)


def script(source):
    return {"script_fields": {"s": {"script": source}}}


def terms(count):
    return [{"term": {"tag": str(n)}} for n in range(count)]


ALL = {"match_all": {}}
SEARCHES = {
    "depth of JSON": ("256", '{"query":' + "[" * 100_000),
    "depth of queries": ("100", {"query": nest(110, lambda query: {"bool": {"must": query}}, ALL)}),
    "depth of a query string": ("100", {"query": {"query_string": {"query": "(" * 5000 + "a" + ")" * 5000}}}),
    "length of a query string": ("max_query_string_length", {"query": {"query_string": {"query": "a " * 20_000}}}),
    "clauses": ("1024", {"query": {"bool": {"should": terms(1100)}}}),
    "clauses of a match": ("1024", {"query": {"match": {"text": " ".join(map(str, range(2000)))}}}),
    "terms": ("index.max_terms_count", {"query": {"terms": {"tag": list(range(66_000))}}}),
    "length of a regexp": ("index.max_regex_length", {"query": {"regexp": {"tag": "a" * 1001}}}),
    "states of a regexp": ("10000", {"query": {"regexp": {"tag": "[ab]*a[ab]{40}"}}}),
    "depth of aggregations": ("24", nest(30, lambda aggs: {"aggs": {"a": {"filter": ALL} | aggs}}, {})),
    "buckets": ("search.max_buckets", {"aggs": {"a": {"histogram": {"field": "n", "interval": 1e-9}}}}),
    "sources of composite": (
        "1024",
        {"aggs": {"a": {"composite": {"sources": [{str(n): {"terms": {"field": "n"}}} for n in range(1025)]}}}},
    ),
    "terms of multi_terms": ("1024", {"aggs": {"a": {"multi_terms": {"terms": [{"field": "n"}] * 1025}}}}),
    "stats groups": ("1000", {"stats": ["a"] * 1001}),
    "name of a stats group": ("255", {"stats": ["a" * 256]}),
    "result window": ("index.max_result_window", {"from": 10_000}),
    "rescore window": (
        "index.max_rescore_window",
        {"rescore": {"window_size": 10_001, "query": {"rescore_query": ALL}}},
    ),
    "top hits": ("index.max_inner_result_window", {"aggs": {"a": {"top_hits": {"size": 101}}}}),
    "docvalue fields": ("index.max_docvalue_fields_search", {"docvalue_fields": ["n"] * 101}),
    "script fields": ("index.max_script_fields", {"script_fields": {str(n): {"script": "1"} for n in range(33)}}),
    "size of a script": ("65535", script("1" + " " * 70_000)),
    "depth of a script": ("nested", script("(" * 5000 + "1" + ")" * 5000)),
    "loops of a script": ("loop", script("int i = 0; while (i >= 0) { i = 1 } return i")),
    "recursion of a script": ("script_exception", script("int f(int n) { return f(n + 1) } f(0)")),
    "memory of a script": ("memory", script("String s = 'a'; for (int i = 0; i < 60; i++) { s += s } return s")),
}

DOCUMENTS = {
    "fields": ("Limit of total fields [1000]", {f"f{n}": 1 for n in range(1001)}),
    "depth of objects": ("Limit of mapping depth [20]", nest(25, lambda inner: {"o": inner}, 1)),
    "depth of arrays": ("256", '{"n":' + "[" * 100_000 + "]" * 100_000 + "}"),
    "nested objects": ("index.mapping.nested_objects.limit", {"parts": [{}] * 10_001}),
    "size of a term": ("32766", {"tag": "a" * 40_000}),
}

NESTED_FIELDS = {f"n{n}": {"type": "nested"} for n in range(51)}
OTHERS = {
    "size of an id": ("512", "PUT", "/items/_doc/" + "a" * 513, {}),
    "size of an index's name": ("255", "PUT", "/" + "a" * 256, {}),
    "shards of an index": ("1024", "PUT", "/wide", {"settings": {"number_of_shards": 1025}}),
    "shards of a node": ("maximum shards open", "PUT", "/wide", {"settings": {"number_of_shards": 1000}}),
    "nested fields": ("[50]", "PUT", "/wide", {"mappings": {"properties": NESTED_FIELDS}}),
    "tokens of _analyze": ("index.analyze.max_token_count", "POST", "/items/_analyze", {"text": "a " * 10_001}),
    "keep-alive": ("search.max_keep_alive", "POST", "/items/_search?scroll=25h", {}),
    "slices": ("index.max_slices_per_scroll", "POST", "/items/_search?scroll=1m", {"slice": {"id": 0, "max": 1025}}),
}


class LimitsTest(ServerTest):
    def setUp(self):
        self.create("items", {"tag": {"type": "keyword"}, "text": {"type": "text"}, "parts": {"type": "nested"}})
        self.load("items", [{"tag": "a", "text": "a", "n": n} for n in (0, 1000)])

    def assert_limited(self, name, text, method, path, body):
        with self.subTest(name):
            status, reply = self.send(method, path, body)
            self.assertIn(status, (400, 429), reply)
            self.assertIn(text, json.dumps(reply["error"]))
            self.assertEqual(self.ids("items"), ["0", "1"])

    def test_searches(self):
        for name, (text, body) in SEARCHES.items():
            self.assert_limited(name, text, "POST", "/items/_search", body)

    def test_documents(self):
        for name, (text, body) in DOCUMENTS.items():
            self.assert_limited(name, text, "POST", "/items/_doc?refresh", body)

    def test_other_requests(self):
        for name, request in OTHERS.items():
            self.assert_limited(name, *request)

    def limit(self, setting, value):
        self.ok("PUT", "/_cluster/settings", {"transient": {setting: value}})
        self.addCleanup(self.ok, "PUT", "/_cluster/settings", {"transient": {setting: None}})

    def test_open_contexts(self):
        for setting, path in [
            ("search.max_open_scroll_context", "/items/_search?scroll=1m"),
            ("search.max_open_pit_context", "/items/_search/point_in_time?keep_alive=1m"),
        ]:
            self.limit(setting, 1)
            self.ok("POST", path)
            self.assert_limited(setting, setting, "POST", path, None)

    def test_memory_of_requests(self):
        self.limit("indices.breaker.request.limit", "1mb")
        self.limit("search.max_buckets", 2_000_000_000)
        body = {"aggs": {"a": {"histogram": {"field": "n", "interval": 1e-5}}}}
        self.assert_limited("memory", "circuit_breaking_exception", "POST", "/items/_search", body)

    def test_no_name_or_id_becomes_a_path(self):
        for name in ("..", "..%2Fout", "%2Ftmp", "a%00b"):
            self.refused(400, "Invalid index name", "PUT", f"/{name}")
        self.ok("PUT", "/items/_doc/..%2F..%2Fout?routing=..%2Fout", {})
        self.ok("POST", "/items/_flush")
        self.assertEqual(list(self.server.folder.rglob("out*")), [])
