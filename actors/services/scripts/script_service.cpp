#include "actors/services/scripts/script_service.hpp"

#include "actors/cluster/cluster.hpp"
#include "actors/services/search/search_service.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"
#include "index/segment/segment_builder.hpp"
#include "search/query/query.hpp"
#include "search/script/document_script.hpp"

namespace troupe {
namespace {

/// A shard of `index` that holds nothing but `source`. Fields that it brings are mapped for this shard alone.
ShardReader shard_of_one(FileSystem& files, const std::string& data_path, IndexMetadata index, const Json& source) {
  Document document{.id = "_id", .source = source.dump()};
  while (const auto update = index.mapping->parse_document(document)) index.mapping = index.mapping->merge(*update);
  std::vector<SegmentView> segments;
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    const std::string path = fmt::format("{}/script-{}.tmp", data_path, random_uuid());
    SegmentBuilder builder(files, path);
    builder.add(document, {1, 0, 1});
    segments.push_back(SegmentView::of(builder.finish()));
    files.remove(path);
  });
  return {std::make_shared<IndexMetadata>(std::move(index)), 0, std::make_shared<Snapshot>(std::move(segments))};
}

}  // namespace

void ScriptService::put(const std::string& id, const Json& script, std::optional<ScriptUse> use) {
  if (use) Script::parse(script, nullptr, *use);
  cluster_.update([&](ClusterState& state) { state.custom[stored_scripts_kind][id] = script; });
}

void ScriptService::remove(const std::string& id) {
  cluster_.update([&](ClusterState& state) {
    if (state.custom[stored_scripts_kind].erase(id) == 0)
      throw resource_not_found("stored script [{}] does not exist and cannot be deleted", id);
  });
}

Json ScriptService::execute(const Script& script, ScriptUse use, const TrialDocument& trial) const {
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry index = resolve_for_read(*state, trial.index, {}).index;
  ShardContext shard(shard_of_one(files_, cluster_.self().data_path, *index.metadata, trial.source), state->settings,
                     now_millis());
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
      trial.query.is_null()
          ? 0
          : parse_query(trial.query, *searches_.parse_context())->weigh(shard, {})->score_of(segment, doc);
  return runner.number(doc, std::max(score, 0.0F));
}

}  // namespace troupe
