"""`disable_objects`. OpenSearch 3.5 refuses or misplaces most of these documents, so its answers are not recorded."""

from harness import ServerTest

FLAT = {"type": "object", "disable_objects": True}
LABELS = [
    {"app": "shop", "app.tier": "web"},
    {"app": {"tier": "db", "zone": {"name": "north"}}},
    {"app.zone.name": "south", "size": 3, "size.max": [4, 5]},
    {"app": ["shop", {"tier": "db"}], "owner.name": None},
]


class FlatFields(ServerTest):
    def check_labels(self, prefix, properties):
        self.assertEqual(list(properties), ["app", "app.tier", "app.zone.name", "size", "size.max"])
        for field, value, matching, holding in (
            ("app", "shop", "03", "03"),
            ("app.tier", "db", "13", "013"),
            ("app.zone.name.keyword", "north", "1", "12"),
            ("size.max", 5, "2", "2"),
        ):
            self.assertCountEqual(self.ids("pods", {"query": {"match": {prefix + field: value}}}), matching)
            self.assertCountEqual(self.ids("pods", {"query": {"exists": {"field": prefix + field}}}), holding)
        tier = f"{prefix}app.tier"
        shown = self.ok("GET", f"/pods/_mapping/field/{tier}*")["pods"]["mappings"]
        self.assertEqual([list(field["mapping"]) for field in shown.values()], [["app.tier"], ["keyword"]])
        reply = self.search(
            "pods", {"sort": "_id", "fields": [tier], "aggs": {"a": {"terms": {"field": f"{tier}.keyword"}}}}
        )
        self.assertEqual(
            [hit.get("fields", {}).get(tier) for hit in reply["hits"]["hits"]], [["web"], ["db"], None, ["db"]]
        )
        self.assertEqual(
            [(b["key"], b["doc_count"]) for b in reply["aggregations"]["a"]["buckets"]], [("db", 2), ("web", 1)]
        )

    def mapping(self):
        return self.ok("GET", "/pods/_mapping")["pods"]["mappings"]

    def test_a_label_and_a_dotted_label_live_together(self):
        self.create("pods", {"labels": FLAT})
        self.load("pods", [{"labels": labels} for labels in LABELS])
        self.check_labels("labels.", self.mapping()["properties"]["labels"]["properties"])

    def test_the_root_may_be_flat_and_stays_so_after_a_restart(self):
        self.ok("PUT", "/pods", {"mappings": {"disable_objects": True}})
        self.load("pods", LABELS)
        self.server.restart()
        self.check_labels("", self.mapping()["properties"])

    def test_templates_keep_dotted_names_as_they_are_composed(self):
        word = {"type": "keyword"}
        lower = {"properties": {"labels": FLAT | {"properties": {"a": word, "a.b": word}}}}
        upper = {"properties": {"labels": {"properties": {"a.c": word}}, "labels.a.d": word}}
        self.ok("PUT", "/_component_template/labels", {"template": {"mappings": lower}})
        self.ok(
            "PUT",
            "/_index_template/pods",
            {"index_patterns": "pods", "composed_of": ["labels"], "template": {"mappings": upper}},
        )
        self.addCleanup(self.ok, "DELETE", "/_index_template/pods")
        self.ok("PUT", "/pods")
        self.assertEqual(
            self.mapping()["properties"]["labels"]["properties"], dict.fromkeys(["a", "a.b", "a.c", "a.d"], word)
        )

    def test_a_field_that_takes_an_object_keeps_it(self):
        self.create("pods", {"labels": FLAT | {"properties": {"site.at": {"type": "geo_point"}}}})
        self.load("pods", [{"labels": {"site": {"at": {"lat": 1, "lon": 2}}}}, {"labels.site.at": "50,2"}])
        self.assertEqual(
            self.ids("pods", {"query": {"geo_distance": {"labels.site.at": "1,2", "distance": "1km"}}}), ["0"]
        )

    def test_what_would_make_an_object_or_two_fields_of_one_name_is_refused(self):
        self.create("pods", {"labels": FLAT | {"dynamic": "strict"}})
        for update, text in (
            ({"disable_objects": False}, "can't be updated"),
            ({"properties": {"a": {"type": "nested"}}}, "Cannot add the object [labels.a]"),
            (
                {"properties": {"a": {"type": "text", "fields": {"b": {"type": "keyword"}}}, "a.b": {"type": "long"}}},
                "labels.a.b",
            ),
        ):
            self.refused(400, text, "PUT", "/pods/_mapping", {"properties": {"labels": FLAT | update}})
        self.refused(400, "strict_dynamic_mapping_exception", "PUT", "/pods/_doc/1", {"labels": {"a": {"b": 1}}})
