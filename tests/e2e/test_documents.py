"""Single documents, bulks and updates."""

from concurrent.futures import ThreadPoolExecutor

from harness import ServerTest


def outcomes(reply):
    return [(body["status"], body.get("result") or body["error"]["type"]) for i in reply["items"] for body in i.values()]


class Documents(ServerTest):
    def test_a_document_is_read_back_before_and_after_a_refresh(self):
        self.create("shop", shards=3, refresh_interval=-1)
        written = self.ok("PUT", "/shop/_doc/%ED%95%9C%20a?routing=x", {"price": 5})
        self.assertEqual([written[key] for key in ("_id", "_version", "_seq_no", "result")], ["한 a", 1, 0, "created"])
        self.assertEqual(self.send("GET", "/shop/_doc/%ED%95%9C%20a?routing=x&realtime=false")[0], 404)
        for params in ("", "&realtime=false&refresh=true"):
            got = self.ok("GET", f"/shop/_doc/%ED%95%9C%20a?routing=x{params}")
            self.assertEqual((got["_source"], got["_routing"]), ({"price": 5}, "x"))

    def test_versions_go_on_after_a_delete(self):
        self.ok("PUT", "/shop/_doc/1", {})
        self.refused(409, "document already exists (current version [1])", "PUT", "/shop/_create/1", {})
        self.refused(409, "current document has seqNo [0]", "DELETE", "/shop/_doc/1?if_seq_no=3&if_primary_term=1")
        self.ok("DELETE", "/shop/_doc/1?if_seq_no=0&if_primary_term=1&refresh=true")
        self.assertEqual(self.ok("PUT", "/shop/_create/1", {})["_version"], 3)
        self.refused(409, "higher or equal", "PUT", "/shop/_doc/1?version=3&version_type=external", {})
        self.ok("PUT", f"/shop/_doc/1?version={2**63 - 1}&version_type=external", {})
        self.refused(409, "is the highest there is", "PUT", "/shop/_doc/1", {})

    def test_bulk_items_fail_alone_and_those_of_one_id_keep_their_order(self):
        self.create("shop", {"n": {"type": "long"}}, shards=2)
        self.ok("PUT", "/shop/_alias/store")
        lines = [{"index": {"_id": "a"}}, {"n": 1}, {"index": {"_id": "b"}}, {"n": "many"}]
        lines += [{"update": {"_id": "a", "_index": "store"}}, {"doc": {"fresh": True}}, {"create": {"_id": "a"}}, {}]
        lines += [{"update": {"_id": "a"}}, {"doc": {"n": 1}}, {"delete": {"_id": "a"}}, {"update": {"_id": "a"}}]
        lines += [{"doc": {}}, {"delete": {"_id": "a", "_index": "nowhere"}}, {"create": {}}, {"n": 2}]
        self.assertEqual(
            outcomes(self.ok("POST", "/shop/_bulk", lines)),
            [
                (201, "created"),
                (400, "mapper_parsing_exception"),
                (200, "updated"),
                (409, "version_conflict_engine_exception"),
                (200, "noop"),
                (200, "deleted"),
                (404, "document_missing_exception"),
                (404, "index_not_found_exception"),
                (201, "created"),
            ],
        )

    def test_a_bad_action_refuses_the_whole_bulk(self):
        for action, text in [({"upsert": {}}, "line [3], expected one of"), ({"index": {"_id": "x" * 513}}, "too long")]:
            self.refused(400, text, "POST", "/shop/_bulk", [{"index": {}}, {}, action, {}])
        self.assertEqual(self.send("HEAD", "/shop")[0], 404)

    def test_the_bulk_response_has_the_text_that_log_shippers_look_for(self):
        reply = self.ok("PUT", "/shop/_bulk", '{"index":{}}\n{}')
        self.assertEqual(list(reply), ["took", "errors", "items"])
        self.assertEqual(len(reply["items"][0]["index"]["_id"]), 20)

    def test_writers_that_race_to_add_fields_all_succeed(self):
        self.create("shop", shards=4)

        def write(writer):
            lines = [line for n in range(30) for line in ({"index": {}}, {f"f{n % 10}": n, f"own{writer}": "x"})]
            return self.ok("POST", "/shop/_bulk?refresh=true", lines)["errors"]

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(write, range(4))), [False] * 4)
        self.assertEqual(len(self.ok("GET", "/shop/_mapping")["shop"]["mappings"]["properties"]), 14)
        self.assertEqual(self.ok("GET", "/shop/_count?q=f3:13")["count"], 4)

    def test_an_alias_routes_writes_to_its_write_index(self):
        self.ok("PUT", "/old", {"aliases": {"all": {}}})
        self.ok("PUT", "/new", {"aliases": {"all": {"is_write_index": True, "routing": "7"}}})
        self.assertEqual(self.ok("PUT", "/all/_doc/1", {})["_index"], "new")
        self.assertEqual(self.ok("GET", "/new/_doc/1")["_routing"], "7")
        self.refused(400, "routing", "PUT", "/all/_doc/1?routing=8", {})

    def test_a_write_that_needs_replicas_is_refused(self):
        self.refused(503, "Not enough active copies", "PUT", "/shop/_doc/1?wait_for_active_shards=2", {})
        self.assertEqual(self.send("GET", "/shop/_doc/1")[0], 404)

    def test_mget_answers_each_document_by_itself(self):
        self.ok("PUT", "/shop/_doc/1", {"a": 1, "b": 2})
        wanted = [{"_id": "1", "_source": "b"}, {"_id": "2"}, {"_id": "1", "_index": "nowhere"}]
        docs = self.ok("POST", "/shop/_mget", {"docs": wanted})["docs"]
        self.assertEqual((docs[0]["_source"], docs[1]["found"]), ({"b": 2}, False))
        self.assertEqual(docs[2]["error"]["type"], "index_not_found_exception")


class Updates(ServerTest):
    def update(self, body, params=""):
        reply = self.ok("POST", f"/shop/_update/1?_source=true&{params}", body)
        return reply["result"], reply["get"].get("_source")

    def test_objects_merge_and_all_else_is_replaced(self):
        self.ok("PUT", "/shop/_doc/1", {"o": {"a": 1, "list": [1, 2]}, "n": 1})
        merged = {"o": {"a": 1, "list": [3], "b": 2}, "n": None}
        self.assertEqual(self.update({"doc": {"o": {"list": [3], "b": 2}, "n": None}}), ("updated", merged))
        self.assertEqual(self.update({"doc": {"o": {"b": 2}}}), ("noop", merged))

    def test_a_script_chooses_what_happens(self):
        count = {"script": "ctx._source.n += 1", "upsert": {"n": 10}}
        self.assertEqual(self.update(count), ("created", {"n": 10}))
        self.assertEqual(self.update(count), ("updated", {"n": 11}))
        self.assertEqual(self.update({"script": "ctx.op = 'none'"}), ("noop", {"n": 11}))
        self.assertEqual(self.update({"script": "ctx.op = 'delete'"}), ("deleted", None))
        self.assertEqual(self.update(count | {"scripted_upsert": True}), ("created", {"n": 11}))
        self.refused(400, "failed to execute script", "POST", "/shop/_update/1", {"script": "ctx._source.a.b = 1"})

    def test_racing_updates_lose_no_increment(self):
        count = {"script": "ctx._source.n += 1", "upsert": {"n": 1}}
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: self.update(count, "retry_on_conflict=200"), range(200)))
        self.assertEqual(self.ok("GET", "/shop/_source/1"), {"n": 200})

    def test_an_update_loses_the_fields_that_the_mapping_does_not_keep(self):
        self.ok("PUT", "/shop", {"mappings": {"_source": {"excludes": ["secret"]}}})
        self.ok("PUT", "/shop/_doc/1", {"secret": "x"})
        self.assertEqual(self.update({"doc": {"n": 1}}, "refresh=true"), ("updated", {"n": 1}))
        self.assertEqual(self.ids("shop", params="q=secret:x"), [])
