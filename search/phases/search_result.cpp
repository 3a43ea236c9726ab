#include "search/phases/search_result.hpp"

#include <algorithm>
#include <cmath>

#include "base/json_writer.hpp"

namespace troupe {
namespace {

/// One failure for each index and cause, as OpenSearch groups them.
std::vector<const ShardFailure*> distinct_failures(const std::vector<ShardFailure>& failures) {
  std::vector<const ShardFailure*> distinct;
  for (const ShardFailure& failure : failures) {
    const auto alike = [&](const ShardFailure* other) {
      return other->index == failure.index && other->error.reason == failure.error.reason;
    };
    if (std::ranges::none_of(distinct, alike)) distinct.push_back(&failure);
  }
  return distinct;
}

Json failures_json(const std::vector<ShardFailure>& failures) {
  Json list = Json::array();
  for (const ShardFailure* failure : distinct_failures(failures)) list.push_back(failure->to_json());
  return list;
}

}  // namespace

Json ShardFailure::to_json() const {
  JsonWriter reason;
  error.write_members(reason.begin_object());
  return Json::object({{"shard", shard},
                       {"index", index},
                       {"node", node.empty() ? Json() : Json(node)},
                       {"reason", Json::parse(reason.end_object().text())}});
}

Error search_phase_error(std::string_view phase, std::string reason, const std::vector<ShardFailure>& failures,
                         Error cause) {
  Error error(cause.status, std::string(search_phase_failure.type), std::move(reason));
  for (const ShardFailure* failure : distinct_failures(failures)) {
    error.status = std::max(error.status, failure->error.status >= 500 ? failure->error.status : 0);
    error.root_causes.push_back(failure->error);
  }
  if (failures.empty()) error.root_causes.push_back(cause);
  return std::move(error)
      .with("phase", phase)
      .with("grouped", true)
      .with("failed_shards", failures_json(failures))
      .caused_by(std::move(cause));
}

void SearchResult::write_shards(JsonWriter& out) const {
  out.begin_object("_shards").field("total", shard_count).field("successful", shard_count - failures.size());
  out.field("skipped", skipped_shards).field("failed", failures.size());
  if (!failures.empty()) out.field("failures", failures_json(failures));
  out.end_object();
}

void SearchResult::write_hits(JsonWriter& out, bool total_as_number) const {
  out.begin_object("hits");
  if (total_as_number) {
    out.field("total", total ? static_cast<std::int64_t>(total->value) : -1);
  } else if (total) {
    out.begin_object("total").field("value", total->value).field("relation", total->exact ? "eq" : "gte").end_object();
  }
  std::isnan(max_score) ? out.field("max_score", nullptr) : out.field("max_score", max_score);
  out.begin_array("hits");
  for (const FetchedHit& hit : hits) out.begin_object().raw(hit.members).end_object();
  out.end_array().end_object();
}

void SearchResult::write_members(JsonWriter& out, bool total_as_number) const {
  out.reserve(out.text().size() + size_bytes());
  if (!scroll_id.empty()) out.field("_scroll_id", scroll_id);
  if (!pit_id.empty()) out.field("pit_id", pit_id);
  out.field("took", took_millis);
  if (const auto& times = phase_times) {
    out.begin_object("phase_took").field("dfs_pre_query", times->dfs_pre_query).field("query", times->query);
    out.field("fetch", times->fetch).field("dfs_query", times->dfs_query).field("expand", times->expand);
    out.field("can_match", times->can_match).end_object();
  }
  out.field("timed_out", timed_out);
  if (terminated_early) out.field("terminated_early", *terminated_early);
  if (reduce_phases != 1) out.field("num_reduce_phases", reduce_phases);
  write_shards(out);
  write_hits(out, total_as_number);
  if (!aggregations.empty()) out.key("aggregations").raw(aggregations);
  if (!suggestions.empty()) out.key("suggest").raw(suggestions);
  if (!profile.empty()) out.key("profile").raw(profile);
}

std::size_t SearchResult::size_bytes() const {
  std::size_t bytes = sizeof *this + aggregations.size() + suggestions.size() + profile.size();
  for (const FetchedHit& hit : hits) bytes += sizeof hit + hit.members.size();
  return bytes;
}

}  // namespace troupe
