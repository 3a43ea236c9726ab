#include "search/phases/search_profile.hpp"

#include "base/error.hpp"

namespace troupe {
namespace {

/// Matching, scoring and collecting go by windows of documents and are not timed apart, so all is under `next_doc`.
void write_search(const ShardProfile& profile, JsonWriter& out) {
  out.begin_object().begin_array("query").begin_object();
  out.field("type", "Query").field("description", profile.query).field("time_in_nanos", profile.elapsed_nanos);
  out.begin_object("breakdown").field("next_doc", profile.elapsed_nanos).field("next_doc_count", profile.docs_visited);
  for (const std::string step : {"advance", "build_scorer", "compute_max_score", "create_weight", "match", "score",
                                 "set_min_competitive_score", "shallow_advance"})
    out.field(step, 0).field(step + "_count", 0);
  out.end_object().end_object().end_array().field("rewrite_time", 0).begin_array("collector").begin_object();
  out.field("name", "QueryPhase").field("reason", profile.plan).field("time_in_nanos", profile.elapsed_nanos);
  out.end_object().end_array().end_object();
}

}  // namespace

void SearchProfile::shard_ends(std::uint32_t place, const std::string& index, std::uint32_t number,
                               ShardProfile profile, std::chrono::nanoseconds waited, std::chrono::nanoseconds ran) {
  Shard& shard = shards_[place];
  shard.start += waited.count();
  shard.end = shard.start + ran.count();
  shard.id = fmt::format("[{}][{}][{}]", profile.node, index, number);
  shard.profile = std::move(profile);
}

std::string SearchProfile::finish(const Json& aggregations) const {
  JsonWriter out;
  out.begin_object().begin_array("shards");
  for (const auto& [place, shard] : shards_) {
    if (shard.id.empty()) continue;
    const ShardProfile& profile = shard.profile;
    out.begin_object().field("id", shard.id).field("start_in_nanos", shard.start).field("end_in_nanos", shard.end);
    out.field("plan", profile.plan)
        .field("docs_visited", profile.docs_visited)
        .field("blocks_skipped", profile.blocks_skipped);
    out.begin_array("bounds");
    for (const ShardProfile::Event& event : profile.events) {
      out.begin_object().field("time_in_nanos", event.nanos).field("docs_visited", event.docs_visited);
      out.field("bottom", event.bottom).field("enough_hits", event.enough_hits).end_object();
    }
    write_search(profile, out.end_array().begin_array("searches"));
    out.end_array().begin_array("aggregations").end_array().end_object();
  }
  out.end_array().begin_array("phases");
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    out.begin_object().field("name", phases_[i].first).field("start_in_nanos", phases_[i].second);
    out.field("end_in_nanos", end_of(i)).end_object();
  }
  out.end_array();
  if (!aggregations.is_null()) out.field("aggregations", aggregations);
  return out.end_object().take();
}

PhaseTimes SearchProfile::phase_times() const {
  std::map<std::string_view, std::int64_t> nanos;
  for (std::size_t i = 0; i < phases_.size(); ++i) nanos[phases_[i].first] += end_of(i) - phases_[i].second;
  constexpr std::int64_t per_milli = 1'000'000;
  const bool has_statistics = nanos.contains("dfs");
  PhaseTimes times{.dfs_pre_query = nanos["dfs"] / per_milli,
                   .fetch = nanos["fetch"] / per_milli,
                   .can_match = nanos["can_match"] / per_milli};
  (has_statistics ? times.dfs_query : times.query) = (nanos["query"] + nanos["reduce"]) / per_milli;
  return times;
}

}  // namespace troupe
