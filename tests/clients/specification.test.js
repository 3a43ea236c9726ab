// Replies have every member that the specification requires, and of its type. The server at TROUPE_URL has a `path.repo`.

import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";

import { replyFaults } from "./reply_types.js";

const properties = {
  title: { type: "text", fielddata: true },
  shelf: { type: "keyword" },
  n: { type: "long" },
  at: { type: "date" },
  hint: { type: "completion" },
  parts: { type: "nested", properties: { name: { type: "keyword" } } },
};
const book = { title: "garden almanac", shelf: "a", n: 1, at: "2026-01-01", hint: "garden", parts: [{ name: "cover" }] };
const query = { match: { title: "garden" } };
const search = {
  query: { bool: { must: query, should: { nested: { path: "parts", query: { match_all: {} }, inner_hits: {} } } } },
  highlight: { fields: { title: {} } },
  sort: ["n", "_score"],
  aggs: { shelves: { terms: { field: "shelf" }, aggs: { n: { stats: { field: "n" } } } } },
  suggest: {
    term: { text: "gardn", term: { field: "title" } },
    phrase: { text: "gardn almanac", phrase: { field: "title" } },
    completion: { prefix: "gar", completion: { field: "hint" } },
  },
  stats: ["group"],
  explain: true,
  profile: true,
};
const template = { source: { query } };
const ratings = [{ _index: "books", _id: "1", rating: 1 }];
const pivot = {
  description: "books by shelf",
  source_index: "books",
  target_index: "books-shelves",
  page_size: 10,
  schedule: { interval: { period: 1, unit: "Minutes", start_time: 1 } },
  groups: [{ terms: { source_field: "shelf", target_field: "shelf" } }],
};
const tables = {
  Aliases: "aliases", Allocation: "allocation", AllPitSegments: "pit_segments/_all", ClusterManager: "cluster_manager",
  Count: "count", Fielddata: "fielddata", Health: "health", Indices: "indices", Nodeattrs: "nodeattrs", Nodes: "nodes",
  PendingTasks: "pending_tasks", Plugins: "plugins", Recovery: "recovery", Repositories: "repositories",
  Segments: "segments", Shards: "shards", Snapshots: "snapshots/books", Tasks: "tasks", Templates: "templates",
  ThreadPool: "thread_pool",
};

// In order. A list is sent as NDJSON, and `{name}` stands for the last member of that name in a reply.
const requests = [
  ["Info", "GET /"],
  ["Indices_Create", "PUT /books", { mappings: { properties }, aliases: { "books-all": {} } }],
  ["Index", "PUT /books/_doc/1", book],
  ["Create", "PUT /books/_create/2", book],
  ["Update", "POST /books/_update/2?_source", { doc: { n: 2 } }],
  ["Bulk", "POST /books/_bulk", [{ index: { _id: "3" } }, book, { create: { _id: "1" } }, book, { delete: { _id: "9" } }]],
  ["Delete", "DELETE /books/_doc/3"],
  ["Indices_Refresh", "POST /books/_refresh"],
  ["Get", "GET /books/_doc/1"],
  ["Mget", "POST /books/_mget", { docs: [{ _id: "1" }, { _id: "9" }, { _index: "books-none", _id: "1" }] }],
  ["Search", "POST /books/_search?phase_took&typed_keys", search],
  ["Search", "POST /books/_search?scroll=1m", { size: 1 }],
  ["Scroll", "POST /_search/scroll", { scroll_id: "{_scroll_id}", scroll: "1m" }],
  ["ClearScroll", "DELETE /_search/scroll", { scroll_id: "{_scroll_id}" }],
  ["Msearch", "POST /books/_msearch", [{}, { query }, { index: "books-none" }, {}]],
  ["Count", "POST /books/_count", { query }],
  ["Explain", "POST /books/_explain/1", { query }],
  ["FieldCaps", "GET /books/_field_caps?fields=*"],
  ["Termvectors", "GET /books/_termvectors/1?fields=title&term_statistics"],
  ["Mtermvectors", "POST /books/_mtermvectors?fields=title", { ids: ["1", "9"] }],
  ["RankEval", "POST /books/_rank_eval", { requests: [{ id: "a", request: { query }, ratings }], metric: { dcg: {} } }],
  ["SearchShards", "GET /books-all/_search_shards"],
  ["SearchTemplate", "POST /books/_search/template", template],
  ["MsearchTemplate", "POST /books/_msearch/template", [{}, template]],
  ["RenderSearchTemplate", "POST /_render/template", template],
  ["PutScript", "PUT /_scripts/books", { script: { lang: "painless", source: "1" } }],
  ["GetScript", "GET /_scripts/books"],
  ["DeleteScript", "DELETE /_scripts/books"],
  ["GetScriptContext", "GET /_script_context"],
  ["GetScriptLanguages", "GET /_script_language"],
  ["ScriptsPainlessExecute", "POST /_scripts/painless/_execute", { script: { source: "1" } }],
  ["UpdateByQuery", "POST /books/_update_by_query?refresh"],
  ["Reindex", "POST /_reindex?refresh", { source: { index: "books" }, dest: { index: "books-1" } }],
  ["DeleteByQuery", "POST /books-1/_delete_by_query?wait_for_completion=false", { query }],
  ["Tasks_Get", "GET /_tasks/{task}?wait_for_completion"],
  ["Tasks_List", "GET /_tasks?detailed"],
  ["Tasks_List", "GET /_tasks?group_by=parents"],
  ["Tasks_Cancel", "POST /_tasks/_cancel?actions=none"],

  ["Indices_Get", "GET /books"],
  ["Indices_Analyze", "POST /books/_analyze", { text: "a b" }],
  ["Indices_Analyze", "POST /_analyze", { text: "a b", analyzer: "standard", explain: true }],
  ["Indices_Analyze", "POST /_analyze", { text: "a", char_filter: ["html_strip"], tokenizer: "standard", filter: ["porter_stem"], explain: true }],
  ["Indices_ValidateQuery", "POST /books/_validate/query?explain", { query }],
  ["Indices_GetMapping", "GET /books/_mapping"],
  ["Indices_GetFieldMapping", "GET /books/_mapping/field/title"],
  ["Indices_GetSettings", "GET /books/_settings?include_defaults"],
  ["Indices_PutAlias", "PUT /books-1/_alias/books-new"],
  ["Indices_GetAlias", "GET /books*/_alias"],
  ["Indices_Rollover", "POST /books-new/_rollover", { conditions: { max_docs: 0 } }],
  ["Indices_ResolveIndex", "GET /_resolve/index/books*"],
  ["Indices_AddBlock", "PUT /books-1/_block/write"],
  ["Indices_Close", "POST /books-1/_close"],
  ["Indices_Open", "POST /books-1/_open"],
  ["Indices_Flush", "POST /books/_flush"],
  ["Indices_Forcemerge", "POST /books/_forcemerge"],
  ["Indices_Stats", "GET /books/_stats?level=shards&groups=*&fields=*&include_segment_file_sizes&human"],
  ["Indices_Segments", "GET /books/_segments"],
  ["Indices_Recovery", "GET /books/_recovery?human"],
  ["Indices_ShardStores", "GET /books/_shard_stores?status=all"],
  ["Cluster_PutComponentTemplate", "PUT /_component_template/books", { template: { mappings: { properties } } }],
  ["Cluster_GetComponentTemplate", "GET /_component_template/books"],
  ["Indices_PutIndexTemplate", "PUT /_index_template/books", { index_patterns: ["books-later*"], composed_of: ["books"] }],
  ["Indices_GetIndexTemplate", "GET /_index_template/books"],
  ["Indices_SimulateTemplate", "POST /_index_template/_simulate/books"],
  ["Indices_SimulateIndexTemplate", "POST /_index_template/_simulate_index/books-later"],
  ["Indices_PutTemplate", "PUT /_template/books", { index_patterns: ["books-older*"] }],
  ["Indices_GetTemplate", "GET /_template/books"],

  ["Snapshot_CreateRepository", "PUT /_snapshot/books", { type: "fs", settings: { location: "books" } }],
  ["Snapshot_GetRepository", "GET /_snapshot/books"],
  ["Snapshot_VerifyRepository", "POST /_snapshot/books/_verify"],
  ["Snapshot_Create", "PUT /_snapshot/books/first?wait_for_completion", { indices: "books" }],
  ["Snapshot_Get", "GET /_snapshot/books/first"],
  ["Snapshot_Status", "GET /_snapshot/books/first/_status"],
  ["Snapshot_Restore", "POST /_snapshot/books/first/_restore?wait_for_completion",
    { rename_pattern: "books", rename_replacement: "books-back", include_aliases: false }],
  ["Indices_Recovery", "GET /books-back/_recovery"],
  ["Snapshot_CleanupRepository", "POST /_snapshot/books/_cleanup"],
  ["Transforms_Preview", "POST /_plugins/_transform/_preview", { transform: pivot }],
  ["Transforms_Put", "PUT /_plugins/_transform/books", { transform: pivot }],
  ["Transforms_Get", "GET /_plugins/_transform/books"],
  ["Transforms_Search", "GET /_plugins/_transform"],
  ["Transforms_Explain", "GET /_plugins/_transform/books/_explain"],

  ["Ingest_PutPipeline", "PUT /_ingest/pipeline/books", { processors: [{ lowercase: { field: "a", ignore_missing: true } }] }],
  ["Ingest_GetPipeline", "GET /_ingest/pipeline/books"],
  ["Ingest_Simulate", "POST /_ingest/pipeline/books/_simulate", { docs: [{ _source: {} }] }],
  ["Ingest_Simulate", "POST /_ingest/pipeline/books/_simulate?verbose", { docs: [{ _source: {} }] }],
  ["Indices_PutIndexTemplate", "PUT /_index_template/loans", { index_patterns: ["loans"], data_stream: {} }],
  ["Indices_CreateDataStream", "PUT /_data_stream/loans"],
  ["Indices_GetDataStream", "GET /_data_stream"],
  ["Indices_DataStreamsStats", "GET /_data_stream/_stats?human"],
  ["Indices_ResolveIndex", "GET /_resolve/index/*?expand_wildcards=all"],
  ["Ism_PutPolicy", "PUT /_plugins/_ism/policies/books", { policy: { default_state: "a", states: [{ name: "a", actions: [{ read_write: {} }] }] } }],
  ["Ism_GetPolicy", "GET /_plugins/_ism/policies/books"],
  ["Ism_GetPolicies", "GET /_plugins/_ism/policies"],
  ["Ism_AddPolicy", "POST /_plugins/_ism/add/loans", { policy_id: "books" }],
  ["Ism_ExplainPolicy", "GET /_plugins/_ism/explain/loans"],
  ["Ism_DeletePolicy", "DELETE /_plugins/_ism/policies/books"],
  ["Sm_CreatePolicy", "POST /_plugins/_sm/policies/books",
    { creation: { schedule: { cron: { expression: "0 0 29 2 *", timezone: "UTC" } } }, snapshot_config: { repository: "books" } }],
  ["Sm_GetPolicies", "GET /_plugins/_sm/policies"],
  ["Sm_ExplainPolicy", "GET /_plugins/_sm/policies/books/_explain"],
  ["Sm_DeletePolicy", "DELETE /_plugins/_sm/policies/books"],

  ["CreatePit", "POST /books/_search/point_in_time?keep_alive=1m"],
  ["GetAllPits", "GET /_search/point_in_time/_all"],
  ...Object.entries(tables).map(([name, path]) => [`Cat_${name}`, `GET /_cat/${path}?format=json&h=*`]),
  ["DeletePit", "DELETE /_search/point_in_time", { pit_id: ["{pit_id}"] }],
  ["Cluster_Health", "GET /_cluster/health?level=shards"],
  ["Cluster_State", "GET /_cluster/state"],
  ["Cluster_Stats", "GET /_cluster/stats?human"],
  ["Cluster_GetSettings", "GET /_cluster/settings?include_defaults"],
  ["Cluster_PutSettings", "PUT /_cluster/settings", { transient: { "cluster.metadata.books": null } }],
  ["Cluster_PendingTasks", "GET /_cluster/pending_tasks"],
  ["Cluster_AllocationExplain", "POST /_cluster/allocation/explain?include_disk_info", { index: "books", shard: 0, primary: true }],
  ["Cluster_AllocationExplain", "POST /_cluster/allocation/explain", { index: "books", shard: 0, primary: false }],
  ["Cluster_Reroute", "POST /_cluster/reroute?dry_run&explain"],
  ["Nodes_Info", "GET /_nodes"],
  ["Nodes_Stats", "GET /_nodes/stats?human"],
  ["Nodes_Stats", "GET /_nodes/stats/indices?level=indices"],
  ["Nodes_Stats", "GET /_nodes/stats/indices?level=shards"],
];

test("a missing member and a wrong type are noticed", () => {
  assert.deepEqual(replyFaults("Count", { count: "1", _shards: { total: 1, successful: 1 } }), [
    "Count.count is of another type",
    "Count._shards.failed is missing",
  ]);
});

test("replies are as the specification says", async () => {
  const latest = {};
  const filled = (text) => text?.replace(/\{(\w+)\}/g, (_, name) => latest[name]);
  const found = [];
  for (const [operation, line, body] of requests) {
    const [method, path] = filled(line).split(" ");
    const text = Array.isArray(body) ? body.map((item) => `${JSON.stringify(item)}\n`).join("") : JSON.stringify(body);
    const headers = { "content-type": "application/json" };
    const response = await globalThis.fetch(process.env.TROUPE_URL + path, { method, headers, body: filled(text) });
    const reply = await response.json();
    assert.ok(response.ok, `${line}: ${JSON.stringify(reply)}`);
    Object.assign(latest, reply);
    found.push(...replyFaults(operation, reply));
  }
  assert.deepEqual(found, []);
});
