"""What aggregations answer over HTTP, on several shards. tests/search/aggregations has the property tests."""

import math
import random
import struct

from harness import ServerTest

FIELDS = {
    "shop": {"type": "keyword"},
    "price": {"type": "long"},
    "at": {"type": "date"},
    "ip": {"type": "ip"},
    "place": {"type": "geo_point"},
    "note": {"type": "text"},
    "lines": {"type": "nested", "properties": {"item": {"type": "keyword"}}},
}
HAT, BAG = {"item": "hat"}, {"item": "bag"}
SALES = [
    {"shop": "a", "price": 10, "at": "2026-01-05", "ip": "10.0.0.1", "place": "0,1", "lines": [HAT, HAT]},
    {"shop": "a", "price": 30, "at": "2026-01-20", "ip": "10.0.1.1", "place": "0,3", "lines": [HAT, BAG]},
    {"shop": "b", "price": 20, "at": "2026-03-01", "note": "late delivery", "place": "40,-100"},
    {"shop": "b", "price": 70, "at": "2026-04-01", "note": "late again"},
    {"shop": "c", "price": 5, "at": "2026-04-02", "note": "again"},
]
TOTAL = {"sum": {"field": "price"}}


def counts(result):
    return [(bucket["key"], bucket["doc_count"]) for bucket in result["buckets"]]


class Aggregations(ServerTest):
    def setUp(self):
        self.create("sales", FIELDS, shards=3)
        self.load("sales", SALES)

    def result(self, aggregation, index="sales", **body):
        return self.search(index, {"size": 0, "aggs": {"x": aggregation}} | body)["aggregations"]["x"]

    def monthly(self, pipeline):
        months = {"date_histogram": {"field": "at", "calendar_interval": "month"}}
        buckets = self.result(months | {"aggs": {"step": pipeline, "total": TOTAL}})["buckets"]
        return [bucket.get("step", {}).get("value") for bucket in buckets], [b["total"]["value"] for b in buckets]

    def test_metrics(self):
        price = {"field": "price"}
        self.assertEqual(self.result({"percentiles": price | {"percents": [50]}}), {"values": {"50.0": 20.0}})
        self.assertEqual(self.result({"percentile_ranks": price | {"values": [25]}}), {"values": {"25.0": 60.0}})
        self.assertEqual(self.result({"median_absolute_deviation": price}), {"value": 10.0})
        self.assertEqual(self.result({"cardinality": {"field": "shop"}}), {"value": 3})
        self.assertEqual(self.result({"weighted_avg": {"value": price, "weight": price}}), {"value": 6325 / 135})
        self.assertEqual(self.result({"max": {"field": "at", "format": "MM-dd"}})["value_as_string"], "04-02")
        self.assertAlmostEqual(self.result({"geo_centroid": {"field": "place"}})["location"]["lon"], -32, 5)

    def test_buckets(self):
        ip_ranges = {"field": "ip", "ranges": [{"mask": "10.0.0.0/24"}]}
        self.assertEqual(counts(self.result({"ip_range": ip_ranges})), [("10.0.0.0/24", 1)])
        near = {"field": "place", "origin": "0,0", "unit": "km", "ranges": [{"to": 200}]}
        self.assertEqual(counts(self.result({"geo_distance": near})), [("*-200.0", 1)])
        self.assertEqual(
            counts(self.result({"geohash_grid": {"field": "place", "precision": 1}})), [("s", 2), ("9", 1)]
        )
        self.assertEqual(counts(self.result({"rare_terms": {"field": "shop"}})), [("c", 1)])
        filters = {"cheap": {"range": {"price": {"lt": 25}}}, "b": {"term": {"shop": "b"}}}
        pairs = self.result({"adjacency_matrix": {"filters": filters}})
        self.assertEqual(counts(pairs), [("b", 2), ("b&cheap", 1), ("cheap", 3)])
        self.assertEqual(self.result({"missing": {"field": "ip"}}), {"doc_count": 3})
        self.assertEqual(self.result({"global": {}}, query={"term": {"shop": "c"}}), {"doc_count": 5})
        self.assertEqual(self.result({"filter": {"term": {"unmapped": 1}}}), {"meta": {}, "doc_count": 0})

    def test_many_overlapping_ranges_each_get_their_documents(self):
        self.create("pairs", {"n": {"type": "long"}, "id": {"type": "long"}})
        self.load("pairs", [{"n": [n, n + 1], "id": n} for n in range(1000)])
        ranges = {"range": {"field": "n", "ranges": [{"from": n} for n in range(1, 201)]}}
        reply = self.search("pairs", {"size": 0, "aggs": {"a": ranges | {"aggs": {"ids": {"sum": {"field": "id"}}}}}})
        found = [(bucket["doc_count"], bucket["ids"]["value"]) for bucket in reply["aggregations"]["a"]["buckets"]]
        self.assertEqual(found, [(1000 - n, sum(range(n, 1000))) for n in range(200)])

    def test_terms_are_the_same_by_ordinals_text_or_script(self):
        for source in {"field": "shop"}, {"field": "shop", "execution_hint": "map"}, {"script": "doc['shop'].value"}:
            self.assertEqual(counts(self.result({"terms": source | {"exclude": "a.*"}})), [("b", 2), ("c", 1)])

    def test_min_doc_count_zero_shows_terms_that_did_not_match(self):
        shops = self.result({"terms": {"field": "shop", "min_doc_count": 0}}, query={"term": {"shop": "c"}})
        self.assertEqual(counts(shops), [("c", 1), ("a", 0), ("b", 0)])

    def test_a_long_meets_its_equal_double_in_another_index(self):
        self.create("more", {"price": {"type": "double"}})
        self.load("more", [{"price": 70}, {"price": 0.5}])
        self.assertEqual(
            counts(self.result({"terms": {"field": "price", "size": 2}}, "sales,more")), [(70, 2), (0.5, 1)]
        )

    def test_a_parent_counts_once_however_many_children_lead_back_to_it(self):
        items = {"terms": {"field": "lines.item"}, "aggs": {"up": {"reverse_nested": {}, "aggs": {"total": TOTAL}}}}
        hats = self.result({"nested": {"path": "lines"}, "aggs": {"items": items}})["items"]["buckets"][0]
        self.assertEqual(hats, {"key": "hat", "doc_count": 3, "up": {"doc_count": 2, "total": {"value": 40.0}}})

    def test_top_hits_of_each_winner(self):
        best = {"top_hits": {"size": 1, "sort": [{"price": "desc"}], "_source": ["price"]}}
        shops = self.result({"terms": {"field": "shop", "size": 2}, "aggs": {"best": best}})["buckets"]
        self.assertEqual([shop["best"]["hits"]["hits"][0]["_source"] for shop in shops], [{"price": 30}, {"price": 70}])

    def test_significant_text_takes_its_background_from_every_shard(self):
        words = self.result({"significant_text": {"field": "note", "min_doc_count": 1}}, query={"term": {"price": 70}})
        self.assertEqual([(word["key"], word["bg_count"]) for word in words["buckets"]], [("again", 2), ("late", 2)])

    def test_a_diversified_sample_has_one_document_of_each_key(self):
        self.create("one", FIELDS)
        self.load("one", SALES)
        sample = self.result(
            {"diversified_sampler": {"field": "shop", "shard_size": 2}, "aggs": {"total": TOTAL}}, "one"
        )
        self.assertEqual(sample, {"doc_count": 2, "total": {"value": 30.0}})

    def test_pipelines_over_a_series_with_a_gap(self):
        path = {"buckets_path": "total"}
        moving = {"window": 2, "script": "MovingFunctions.sum(values)"}
        for pipeline, steps in (
            ({"cumulative_sum": path}, [40, 40, 60, 135]),
            ({"derivative": path}, [None, None, None, 55]),
            ({"derivative": path | {"gap_policy": "insert_zeros"}}, [None, -40, 20, 55]),
            ({"serial_diff": path | {"lag": 2}}, [None, None, -20, None]),
            ({"moving_fn": path | moving}, [0, None, 40, 60]),
            ({"bucket_script": path | {"script": "params._value / 5"}}, [8, None, 4, 15]),
        ):
            self.assertEqual(self.monthly(pipeline)[0], steps, pipeline)
        self.assertEqual(self.monthly({"bucket_selector": path | {"script": "params._value > 30"}})[1], [40, 75])
        self.assertEqual(self.monthly({"bucket_sort": {"sort": [{"total": "desc"}], "from": 1}})[1], [40, 20])

    def test_the_profile_shows_the_rounds(self):
        body = {"size": 0, "profile": True, "aggs": {"top": {"terms": {"field": "shop"}, "aggs": {"total": TOTAL}}}}
        (top,) = self.search("sales", body)["profile"]["aggregations"]
        self.assertEqual((top["name"], top["rounds"], top["merged_in_key_order"]), ("top", 2, False))

    def test_the_bounds_of_ranges_are_rounded_as_values_are(self):
        rng = random.Random(1)
        fractions = [round(rng.uniform(-30, 30), 2) for _ in range(30)]
        kinds = {
            "float": (fractions, lambda value: struct.unpack("f", struct.pack("f", value))),
            "half_float": (fractions, lambda value: struct.unpack("e", struct.pack("e", value))),
            "scaled_float": (fractions, lambda value: math.floor(value * 10 + 0.5)),
            "double": (fractions, float), "long": (range(2**62, 2**62 + 30), int),
            "unsigned_long": (range(2**64 - 30, 2**64), int),
        }
        for kind, (values, stored) in kinds.items():
            self.create(kind, {"v": {"type": kind} | ({"scaling_factor": 10} if kind == "scaled_float" else {})}, shards=2)
            self.load(kind, [{"v": value, "g": 1} for value in values] + [{"g": 1}])
            # Few ranges are answered by the column, and many, or `missing`, value by value.
            for count, missing in (3, {}), (20, {}), (20, {"missing": values[0]}):
                ends = {str(n): sorted(rng.sample(values, 2)) for n in range(count)}
                wanted = {key: sum(stored(low) <= stored(value) < stored(high) for value in [*values, *missing.values()])
                          for key, (low, high) in ends.items()}
                ranges = [{"from": low, "to": high, "key": key} for key, (low, high) in ends.items()]
                ranged = {"range": {"field": "v", "ranges": ranges} | missing}
                below = self.result({"terms": {"field": "g"}, "aggs": {"r": ranged}}, kind)["buckets"][0]["r"]
                for found in self.result(ranged, kind), below:
                    self.assertEqual(dict(counts(found)), wanted, (kind, count))

    def test_an_infinite_value_fills_no_histogram(self):
        """OpenSearch has no answer to compare with: it runs out of memory."""
        infinite = {"script": "doc['price'].value / (doc['price'].value - 70.0)"}
        for aggregation, words in [({"histogram": infinite | {"interval": 1}}, "too_many_buckets"),
                                   ({"auto_date_histogram": infinite}, "not finite"),
                                   ({"variable_width_histogram": infinite}, "infinite"),
                                   ({"percentiles": {"script": "1.0 / 0", "hdr": {}}}, "infinite")]:
            self.refused(400, words, "POST", "/sales/_search", {"aggs": {"x": aggregation}})
        sparse = self.result({"histogram": infinite | {"interval": 1, "min_doc_count": 1}})
        self.assertEqual(counts(sparse), [(-1, 4), ("Infinity", 1)])
        self.assertEqual(self.result({"percentiles": infinite | {"percents": [0, 100]}})["values"],
                         {"0.0": -0.75, "100.0": "Infinity"})

    def test_faulty_requests_are_refused(self):
        shops = {"field": "shop"}
        failing = {"sum": {"field": "price", "script": "doc['unmapped'].value"}}
        for aggregation, text in (
            ({"term": shops}, "did you mean [terms]"),
            ({"terms": shops | {"sise": 1}}, "unknown field [sise]"),
            ({"terms": shops | {"order": {"absent": "asc"}}}, "Invalid aggregation order path [absent]"),
            ({"terms": shops, "aggs": {"late": failing}}, "script_exception"),
            ({"sum": {"script": "doc['shop'].value"}}, "Unsupported script value"),
            ({"sum": shops}, "Field [shop] of type [keyword] is not supported"),
            ({"histogram": {"field": "price", "interval": 1e-4}}, "too_many_buckets_exception"),
            ({"avg_bucket": {"buckets_path": "x>y"}}, "Cyclical dependency"),
        ):
            self.refused(400, text, "POST", "/sales/_search", {"aggs": {"x": aggregation}})
