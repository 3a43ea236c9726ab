"""Every type of aggregation with each of its options, over plain documents and over those with a `_doc_count`."""

import random

from scenario import indexed

from ._aggregations import aggregated, below

NAME = "aggregation_kinds"
DAY = 86_400_000
FIELDS = {
    "k": {"type": "keyword"}, "tag": {"type": "keyword"}, "n": {"type": "long"}, "x": {"type": "double"},
    "id": {"type": "long"}, "at": {"type": "date"}, "ip": {"type": "ip"}, "p": {"type": "geo_point"},
    "text": {"type": "text"},
    "o": {"type": "nested", "properties": {"size": {"type": "long"}, "color": {"type": "keyword"}}},
}
K, N, X, AT, P = ({"field": name} for name in ("k", "n", "x", "at", "p"))
FIRST = {"range": {"id": {"lt": 6}}}
SPLIT = {"low": {"range": {"n": {"lt": 5}}}, "a": {"term": {"k": "a"}}}


def documents(weighted):
    rng = random.Random(3)
    for n in range(24):
        doc = {
            "id": n, "k": "aabbc"[n % 5] if n > 5 else "rare"[n % 2], "tag": f"t{n % 3}", "n": n % 9, "x": n * 1.25,
            "at": n * DAY // 3, "ip": f"10.0.{n % 3}.{n}", "p": [rng.uniform(-170, 170), rng.uniform(-70, 70)],
            "text": "red fox" if n < 6 else "old dog",
            "o": [{"size": 36 + (n + i) % 9, "color": f"c{(n + i) % 8}"} for i in range(n % 3)],
        }
        doc |= {"_doc_count": 2 + n % 7} if weighted and n % 4 else {}
        yield {key: value for key, value in doc.items() if n != 23 or key in ("id", "tag", "_doc_count")}


def metrics():
    for kind in "sum", "avg", "min", "max", "stats", "extended_stats", "value_count", "cardinality":
        yield {kind: N}
        yield {kind: N | {"missing": 100}}
        yield {kind: N | {"script": "_value % 2"}}
    yield {"extended_stats": X | {"sigma": 1, "format": "0.0"}}
    yield {"weighted_avg": {"value": X | {"missing": 1}, "weight": N | {"missing": 2}, "format": "0.0"}}
    yield {"percentiles": N | {"percents": [0, 100], "keyed": False, "tdigest": {"compression": 200}}}
    yield {"percentiles": N | {"percents": [50], "hdr": {"number_of_significant_value_digits": 2}}}
    yield {"percentile_ranks": N | {"values": [-1, 100], "format": "0"}}
    yield {"median_absolute_deviation": N | {"compression": 500}}
    yield {"geo_bounds": P}
    yield {"geo_bounds": P | {"wrap_longitude": False}}
    yield {"geo_centroid": P | {"missing": "0,0"}}
    yield {"top_hits": {"from": 1, "size": 2, "sort": {"id": "desc"}, "_source": ["id"], "version": True}}


def by_term():
    yield {"terms": K | {"size": 2, "missing": "none", "show_term_doc_count_error": True}}
    yield {"terms": K | {"min_doc_count": 8, "order": {"_count": "asc"}}}
    yield {"terms": K | {"include": "[a-c]", "exclude": "b"}}
    yield {"terms": N | {"include": {"partition": 1, "num_partitions": 2}, "format": "00"}}
    yield {"multi_terms": {"terms": [K | {"missing": "none"}, {"field": "tag"}], "size": 4}}
    yield {"rare_terms": K | {"max_doc_count": 4, "missing": "none"}}
    yield {"composite": {"size": 4, "after": {"k": "a", "n": 0}, "sources": [
        {"k": {"terms": K | {"missing_bucket": True, "missing_order": "last"}}},
        {"n": {"histogram": N | {"interval": 4, "order": "desc"}}}]}}
    yield {"composite": {"sources": [
        {"day": {"date_histogram": AT | {"fixed_interval": "4d", "format": "MM-dd", "time_zone": "+09:00"}}},
        {"tile": {"geotile_grid": P | {"precision": 0}}}]}}
    for box in [{"top_left": "60,-100", "bottom_right": "-20,100"}, {"top_right": "60,100", "bottom_left": "-20,-100"},
                {"top": 60, "bottom": -20, "left": -100, "right": 100}, {"wkt": "BBOX (100, -100, 60, -20)"},
                {"top_left": "c", "bottom_right": "m"}]:
        yield {"composite": {"sources": [{"tile": {"geotile_grid": P | {"precision": 1, "bounds": box}}}]}}
        yield {"geohash_grid": P | {"precision": 1, "bounds": box}}
    yield {"geotile_grid": P | {"precision": 1, "size": 3}}


def by_range():
    yield {"histogram": N | {"interval": 4, "offset": 1, "keyed": True, "extended_bounds": {"min": -6, "max": 14}}}
    yield {"histogram": N | {"interval": 2, "min_doc_count": 6, "hard_bounds": {"min": 2, "max": 7}}}
    yield {"date_histogram": AT | {"calendar_interval": "week", "time_zone": "-05:00", "order": {"_count": "desc"}}}
    yield {"date_histogram": AT | {"fixed_interval": "3d", "offset": "+6h", "missing": "1970-01-02"}}
    yield {"auto_date_histogram": AT | {"buckets": 3, "minimum_interval": "day", "format": "MM-dd"}}
    yield {"range": N | {"ranges": [{"to": 3}, {"from": 2, "key": "rest"}], "keyed": True, "missing": 0}}
    yield {"date_range": AT | {"ranges": [{"to": "01-03"}, {"from": "01-03"}], "format": "MM-dd", "time_zone": "+09:00"}}
    yield {"ip_range": {"field": "ip", "ranges": [{"mask": "10.0.1.0/24"}, {"from": "10.0.2.0"}], "keyed": True}}
    yield {"geo_distance": P | {"origin": "0,0", "unit": "km", "ranges": [{"to": 9000}, {"from": 9000}]}}


def by_query():
    yield {"filter": FIRST}
    yield {"filters": {"filters": SPLIT, "other_bucket_key": "rest"}}
    yield {"adjacency_matrix": {"filters": SPLIT, "separator": "+"}}
    yield {"missing": K}
    yield {"global": {}}
    yield below({"nested": {"path": "o"}}, c=below({"terms": {"field": "o.color"}}, up={"reverse_nested": {}}))
    yield below({"sampler": {"shard_size": 5}}, n={"sum": N})
    yield below({"diversified_sampler": {"field": "tag", "shard_size": 20, "max_docs_per_value": 2}}, n={"sum": N})


def pipelines():
    days = {"date_histogram": AT | {"fixed_interval": "2d"}}
    for path in "n", "_count":
        for kind in "avg", "sum", "min", "max", "stats", "extended_stats", "percentiles":
            sibling = {f"{kind}_bucket": {"buckets_path": f"days>{path}", "format": "0.0"}}
            yield below({"global": {}}, days=below(days, n={"sum": N}), p=sibling)
        given = {"buckets_path": path}
        for pipeline in [{"derivative": given | {"unit": "day"}}, {"cumulative_sum": given | {"format": "0"}},
                         {"serial_diff": given | {"lag": 2}}, {"bucket_script": given | {"script": "params._value * 2"}},
                         {"moving_fn": given | {"window": 2, "shift": 1, "script": "MovingFunctions.sum(values)"}},
                         {"bucket_selector": given | {"script": "params._value > 20"}},
                         {"bucket_sort": {"sort": [{path: "desc"}, "_key"], "from": 1, "size": 2}}]:
            yield below(days, n={"sum": N}, p=pipeline)


def significance():
    for heuristic in [{}, {"percentage": {}}, {"chi_square": {}}, {"gnd": {}}, {"mutual_information": {}},
                      {"script_heuristic": {"script": "params._subset_freq * 100.0 + params._superset_freq"}},
                      {"background_filter": {"range": {"id": {"lt": 12}}}}]:
        yield {"significant_terms": K | {"min_doc_count": 1} | heuristic}
    yield {"significant_terms": N | {"min_doc_count": 1, "include": [1]}}
    yield {"significant_text": {"field": "text", "exclude": ["red"]}}


def empty_buckets():
    empty = {"min_doc_count": 0, "size": 20}
    yield {"terms": empty | {"script": "doc['tag'].empty ? null : doc['tag'].value + doc['id'].value % 7"}}
    yield {"multi_terms": empty | {"terms": [K, {"field": "tag"}]}}
    for source in [{"field": "o.size"}, {"field": "o.size", "script": "_value + 1"}, {"field": "o.color"},
                   {"field": "o.color", "execution_hint": "map"}, {"field": "o.color", "script": "_value + '!'"},
                   {"script": "doc['o.color'].empty ? null : doc['o.color'].value"}]:
        yield below({"nested": {"path": "o"}}, t={"terms": empty | source})
    yield below({"nested": {"path": "o"}}, t={"multi_terms": empty | {"terms": [{"field": "o.size"}, {"field": "o.color"}]}})


def steps():
    for index, weighted in (f"{NAME}_plain", False), (f"{NAME}_weighted", True):
        yield from indexed(index, documents(weighted), FIELDS)
        for part in metrics, by_term, by_range, by_query, pipelines:
            for aggregation in part():
                yield aggregated(index, aggregation)
        for aggregation in empty_buckets():
            yield aggregated(index, aggregation, query=FIRST)
    halves = {"variable_width_histogram": N | {"script": "_value % 2", "buckets": 2}}
    for aggregation in *significance(), halves:
        yield aggregated(f"{NAME}_plain", aggregation, query=FIRST)

    # OpenSearch weighs only some of the counts of these by `_doc_count`.
    def weight(test):
        return sum(doc.get("_doc_count", 1) for doc in documents(True) if test(doc))

    yield aggregated(f"{NAME}_weighted", halves, [weight(lambda doc, n=n: "n" in doc and doc["n"] % 2 == n) for n in (0, 1)],
                     lambda result: [bucket["doc_count"] for bucket in result["buckets"]])
    yield aggregated(f"{NAME}_weighted", {"significant_terms": K | {"include": ["a"]}},
                     [weight(lambda doc: doc["id"] < 6), weight(bool), weight(lambda doc: doc.get("k") == "a")],
                     lambda result: [result["doc_count"], result["bg_count"], result["buckets"][0]["bg_count"]],
                     query=FIRST)
