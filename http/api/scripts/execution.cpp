// `_scripts/painless/_execute`: tries a script out, alone or on a document that is not stored.

#include "actors/runtime/job.hpp"
#include "actors/services/search/search_service.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/scripts/endpoints.hpp"
#include "index/metadata/names.hpp"
#include "index/segment/segment_builder.hpp"
#include "search/query/query.hpp"
#include "search/script/document_script.hpp"
#include "search/script/variable_script.hpp"

namespace troupe {
namespace {

/// A shard of `index` that holds nothing but `source`. Fields that it brings are mapped for this shard alone.
ShardReader shard_of_one(Node& node, IndexMetadata index, const Json& source) {
  Document document{.id = "_id", .source = source.dump()};
  while (const auto update = index.mapping->parse_document(document)) index.mapping = index.mapping->merge(*update);
  std::vector<SegmentView> segments;
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    const std::string path = fmt::format("{}/script-{}.tmp", node.options().data_path, random_uuid());
    SegmentBuilder builder(node.files(), path);
    builder.add(document, {1, 0, 1});
    segments.push_back(SegmentView::of(builder.finish()));
    node.files().remove(path);
  });
  return {std::make_shared<IndexMetadata>(std::move(index)), 0, std::make_shared<Snapshot>(std::move(segments))};
}

Json execute_on_document(Node& node, const Script& script, ScriptUse use, const Json& setup) {
  JsonFields fields(setup, "context_setup");
  const ClusterStatePtr state = node.state();
  const IndexEntry index = resolve_for_read(*state, fields.require("index").as_string(), {}).index;
  const Json& source = fields.require("document");
  const Json* query = fields.take("query");
  fields.finish();

  ShardContext shard(shard_of_one(node, *index.metadata, source), state->settings, node.request_memory(), now_millis());
  const SegmentView& segment = shard.snapshot().segments().front();
  const DocId doc = segment.segment->doc_count() - 1;
  DocumentScript runner(script, shard);
  runner.begin_segment(segment);
  if (use == ScriptUse::filter) {
    DocWindow kept = DocWindow::of({&doc, 1});
    runner.keep(kept);
    return !kept.none();
  }
  const float score =
      query == nullptr
          ? 0
          : parse_query(*query, *node.searches().parse_context())->weigh(shard, {})->score_of(segment, doc);
  return runner.number(doc, std::max(score, 0.0F));
}

Response execute_script(Request& request) {
  const this_job::Cancellable cancellable;
  const Json body = request.require_json();
  JsonFields fields(body, "painless_execute_request");
  const std::string context = fields.take_string("context").value_or("painless_test");
  if (context != "painless_test" && context != "filter" && context != "score")
    throw illegal_argument("unsupported script context name [{}]", context);
  const ScriptUse use = script_context(context);
  const Script script = Script::parse(
      fields.require("script"),
      [](const std::string&) -> Json { throw validation_error("only inline scripts are supported"); }, use);
  const Json* setup = use == ScriptUse::variables ? nullptr : &fields.require("context_setup");
  fields.finish();
  const Json result =
      setup == nullptr ? Json(VariableScript(script).text()) : execute_on_document(request.node(), script, use, *setup);
  return Response::json(Json::object({{"result", result}}));
}

}  // namespace

void add_script_execution_routes(Routes& routes) {
  routes.push_back({"GET,POST", {"/_scripts/painless/_execute"}, "", execute_script});
}

}  // namespace troupe
