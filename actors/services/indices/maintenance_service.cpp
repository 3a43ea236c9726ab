#include "actors/services/indices/maintenance_service.hpp"

#include <algorithm>

#include "actors/services/search/search_service.hpp"
#include "actors/shards/shard_orders.hpp"

namespace troupe {
namespace {

ShardSummary summary_of(std::span<const IndexEntry> indices, std::span<const Result<Done>> results,
                        bool primaries_only = false) {
  ShardSummary summary(indices, primaries_only);
  summary.note(indices, results);
  return summary;
}

}  // namespace

std::vector<IndexEntry> MaintenanceService::resolve(const IndexChoice& choice, Access access) const {
  IndicesOptions options = choice.options;
  options.access = access;
  options.forbid_closed = true;
  return resolve_entries(*cluster_.state(), choice.expression, options);
}

ShardSummary MaintenanceService::refresh(const IndexChoice& choice) const {
  const auto indices = resolve(choice, Access::unchecked);
  return summary_of(indices, shards_.refresh(indices));
}

ShardSummary MaintenanceService::flush(const IndexChoice& choice, bool force) const {
  const auto indices = resolve(choice, Access::unchecked);
  return summary_of(indices, shards_.flush(indices, force));
}

ShardSummary MaintenanceService::force_merge(const IndexChoice& choice, const MergeGoal& goal, bool then_flush,
                                             bool primary_only) const {
  const auto indices = resolve(choice, Access::write_metadata);
  auto results = shards_.force_merge(indices, goal, primary_only);
  if (then_flush && std::ranges::all_of(results, &Result<Done>::ok)) results = shards_.flush(indices, false);
  return summary_of(indices, results, primary_only);
}

ShardSummary MaintenanceService::clear_caches(const IndexChoice& choice, bool request_cache) const {
  const auto indices = resolve(choice, Access::write_metadata);
  if (request_cache) searches_.clear_caches(indices);
  return ShardSummary(indices);
}

}  // namespace troupe
