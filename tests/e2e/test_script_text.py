"""Where scripts with texts and big numbers go beyond OpenSearch, or meet a limit. Scenarios compare the rest."""

from urllib.request import urlopen

from harness import ServerTest

EXECUTE = "/_scripts/painless/_execute"


class ScriptTextTest(ServerTest):
    def test_limits_are_named_and_cannot_be_caught(self):
        for cause, source in [
            ("backtracks too much", f"'{'a' * 64}' =~ /(a+)+\\1b/"),
            ("32768 bits", "BigInteger.TEN.pow(999999999)"),
            ("32768 bits", "BigInteger.ONE.shiftLeft(Integer.MAX_VALUE)"),
            ("32768 bits", "new BigDecimal('1e999999999').add(BigDecimal.ONE)"),
            ("32768 bits", "BigDecimal.ONE.divide(new BigDecimal('3'), new MathContext(999999999))"),
            ("100000 digits", "String.format('%.999999999f', new def[] {1.0})"),
            ("too long", "String.format('%999999999s', new def[] {1})"),
            ("mb of memory", "grown(new StringBuilder())"),
        ]:
            with self.subTest(source):
                guarded = f"def grown(def b) {{ b.setLength(999999999); b }} try {{ return {source} }} catch (Exception e) {{ return 0 }}"
                self.refused(400, cause, "POST", EXECUTE, {"script": {"source": guarded}})

    def test_operators_take_an_unsigned_long_where_they_are_exact(self):
        self.ok("PUT", "/docs", {"mappings": {"properties": {"u": {"type": "unsigned_long"}}}})
        self.ok("PUT", "/docs/_doc/1?refresh", {"u": [5, 2**64 - 1]})
        source = """def low = doc['u'][0]; def high = doc['u'][1]; def next = low; next += 1; long n = low;
            [next, n, -low, low == 5, high > Long.MAX_VALUE, high <= low, high * 0.5]"""
        reply = self.ok("POST", "/docs/_search", {"script_fields": {"x": {"script": source}}})
        self.assertEqual(reply["hits"]["hits"][0]["fields"]["x"], [6, 5, -5, True, True, False, 2.0**63])
        inexact = {"script_fields": {"x": {"script": "doc['u'][1] - 1"}}}
        self.refused(400, "java.math.BigInteger", "POST", "/docs/_search", inexact)

    def test_operators_never_cut_a_big_decimal_down(self):
        half = "def half = new BigDecimal('0.5'); "
        reply = self.ok("POST", EXECUTE, {"script": {"source": half + "[half > 0, half == BigDecimal.ZERO]"}})
        self.assertEqual(reply["result"], "[true, false]")
        self.refused(400, "java.math.BigDecimal", "POST", EXECUTE, {"script": {"source": half + "half + 1"}})

    def test_an_update_stores_whole_characters_and_every_digit(self):
        self.ok("PUT", "/docs/_doc/1", {"text": "😀"})
        source = "ctx._source.text = ctx._source.text.substring(1); ctx._source.n = new BigDecimal('1.00000000000000000001')"
        self.ok("POST", "/docs/_update/1", {"script": source})
        self.assertEqual(self.ok("GET", "/docs/_source/1")["text"], "\ufffd")
        with urlopen(f"http://127.0.0.1:{self.server.port}/docs/_source/1") as reply:
            self.assertIn(b'"n":1.00000000000000000001', reply.read())
