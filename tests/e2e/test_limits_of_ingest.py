"""A pipeline that meets a limit fails one document, and no more."""

from harness import ServerTest


class IngestLimitsTest(ServerTest):
    server_args = ("--set", "indices.breaker.request.limit=50mb")

    def fails_alone(self, status, text, processors, **source):
        """The processors run on the second of three documents."""
        self.ok("PUT", "/_ingest/pipeline/p", {"processors": processors})
        lines = [{"index": {}}, {}, {"index": {"pipeline": "p"}}, source, {"index": {}}, {}]
        items = [item["index"] for item in self.ok("POST", "/a/_bulk", lines)["items"]]
        self.assertEqual([item["status"] for item in items], [201, status, 201], items[1])
        self.assertIn(text, str(items[1]["error"]))

    def test_calls_that_multiply_are_cut_off_even_if_failures_are_ignored(self):
        self.ok("PUT", "/_ingest/pipeline/p0", {"processors": []})
        for n in range(40):
            twice = [{"pipeline": {"name": f"p{n}", "ignore_failure": True}}] * 2
            self.ok("PUT", f"/_ingest/pipeline/p{n + 1}", {"processors": twice})
        self.fails_alone(400, "steps for one document", twice)

    def test_calls_and_values_may_not_nest_without_end(self):
        for n in range(101):
            self.ok("PUT", f"/_ingest/pipeline/d{n}", {"processors": [{"pipeline": {"name": f"d{n + 1}"}}]})
        self.fails_alone(400, "[100] levels", [{"pipeline": {"name": "d0"}}])
        wraps = [{"rename": {"field": "x", "target_field": "y.x"}}, {"rename": {"field": "y", "target_field": "x"}}]
        self.fails_alone(400, "[256] levels", wraps * 300, x=1)

    def test_a_path_that_a_document_gives_is_bounded(self):
        for name, text in ("a" * 65537, "[65536] bytes"), ("a." * 257, "[256] parts"):
            self.fails_alone(400, text, [{"set": {"field": "{{name}}", "value": 1}}], name=name)

    def test_a_value_that_doubles_meets_the_budget(self):
        self.fails_alone(429, "circuit_breaking", [{"copy": {"source_field": "o", "target_field": f"o.c{n}"}} for n in range(60)], o={})
        self.fails_alone(429, "circuit_breaking", [{"gsub": {"field": "x", "pattern": ".+", "replacement": "$0" * 100}}] * 9, x="a")

    def test_a_pattern_or_a_script_that_does_not_end_is_cut_off(self):
        pattern = r"^(?<x>a+)+\k<x>b"
        self.fails_alone(400, "backtrack too much", [{"grok": {"field": "x", "patterns": [pattern]}}], x="a" * 60)
        self.fails_alone(400, "script_exception", [{"script": "for (ctx.n = 0; ctx.n >= 0; ctx.n *= 2) {}"}])
