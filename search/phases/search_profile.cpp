#include "search/phases/search_profile.hpp"

#include "base/error.hpp"

namespace troupe {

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
    out.end_array().begin_array("searches").begin_object().begin_array("query").begin_object();
    out.field("type", "Query").field("description", profile.query).field("time_in_nanos", profile.elapsed_nanos);
    out.end_object().end_array().end_object().end_array().end_object();
  }
  out.end_array().begin_array("phases");
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    out.begin_object().field("name", phases_[i].first).field("start_in_nanos", phases_[i].second);
    out.field("end_in_nanos", i + 1 < phases_.size() ? phases_[i + 1].second : elapsed()).end_object();
  }
  out.end_array();
  if (!aggregations.is_null()) out.field("aggregations", aggregations);
  return out.end_object().take();
}

}  // namespace troupe
