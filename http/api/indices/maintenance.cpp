// Refresh, flush, force merge and clearing caches.

#include <absl/strings/str_join.h>

#include <algorithm>

#include "actors/services/search/search_service.hpp"
#include "actors/shards/shards.hpp"
#include "base/glob.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/indices/endpoints.hpp"
#include "http/api/shard_summary.hpp"
#include "http/api/task_response.hpp"

namespace troupe {
namespace {

std::vector<IndexEntry> indices_to_maintain(const Request& request, Access access) {
  return resolve_entries(*request.node().state(), request.text("index"), request.indices_options({.access = access}));
}

Response shards_response(std::span<const IndexEntry> indices, std::span<const Result<Done>> results) {
  ShardSummary summary(indices);
  summary.note(indices, results);
  return Response::json(summary.to_json(), summary.status());
}

Response refresh_indices(Request& request) {
  const auto indices = indices_to_maintain(request, Access::unchecked);
  return shards_response(indices, refresh_shards(indices));
}

Response flush_indices(Request& request) {
  const bool force = request.flag("force", false);
  if (force && !request.flag("wait_if_ongoing", true)) {
    throw validation_error("wait_if_ongoing must be true for a force flush");
  }
  const auto indices = indices_to_maintain(request, Access::unchecked);
  return shards_response(indices, flush_shards(indices, force));
}

Response force_merge_indices(Request& request) {
  const std::int64_t most = request.integer("max_num_segments").value_or(-1);
  if (most < 1 && most != -1) throw illegal_argument("[max_num_segments] must be at least 1, but was [{}]", most);
  MergeGoal goal{.only_expunge_deletes = request.flag("only_expunge_deletes", false)};
  if (most > 0 && !goal.only_expunge_deletes) goal.max_segments = most;
  const bool flush = request.flag("flush", true);
  const bool primary_only = request.flag("primary_only", false);

  const auto merge = [&node = request.node(), expression = std::string(request.text("index")),
                      options = request.indices_options({.access = Access::write_metadata}), goal, flush,
                      primary_only](TaskList::Entry& /*task*/) {
    const auto indices = resolve_entries(*node.state(), expression, options);
    auto results = force_merge_shards(indices, goal, primary_only);
    if (flush && std::ranges::all_of(results, &Result<Done>::ok)) results = flush_shards(indices, false);
    ShardSummary summary(indices, primary_only);
    summary.note(indices, results);
    return summary.to_json();
  };
  std::string description =
      fmt::format("Force-merge indices [{}], maxSegments[{}], onlyExpungeDeletes[{}], flush[{}], primaryOnly[{}]",
                  absl::StrJoin(request.list("index"), ", "), most, goal.only_expunge_deletes, flush, primary_only);
  return respond_as_task(request,
                         {.action = "indices:admin/forcemerge", .description = std::move(description), .body = merge});
}

/// The body lists the indices' UUIDs.
Json clear_own_caches(Request& request) {
  for (const std::string& uuid : split_list(request.body())) request.node().searches().clear_cache(uuid);
  return {};
}

const NodePart clear_caches_part("clear_caches", clear_own_caches);

/// The request cache is the only one to clear: fielddata lives as long as its segment.
Response clear_index_caches(Request& request) {
  const bool others = request.flag("fielddata", false) || request.flag("query", false) || request.flag("file", false) ||
                      request.param("fields");
  const auto indices = indices_to_maintain(request, Access::write_metadata);
  if (request.flag("request", false) || !others) {
    std::string uuids;
    for (const IndexEntry& index : indices) uuids += index.metadata->uuid + ',';
    clear_caches_part.gather(request, select_nodes(request.node(), ""), uuids);
  }
  return Response::json(ShardSummary(indices).to_json());
}

}  // namespace

void add_maintenance_routes(Routes& routes) {
  routes.push_back({"GET,POST", {"/_refresh", "/{index}/_refresh"}, indices_params, refresh_indices});
  routes.push_back(
      {"GET,POST", {"/_flush", "/{index}/_flush"}, indices_params + "force,wait_if_ongoing", flush_indices});
  routes.push_back({"POST",
                    {"/_forcemerge", "/{index}/_forcemerge"},
                    indices_params + "max_num_segments,only_expunge_deletes,flush,primary_only,wait_for_completion",
                    force_merge_indices});
  routes.push_back({"POST",
                    {"/_cache/clear", "/{index}/_cache/clear"},
                    indices_params + "fielddata,fields,query,request,file",
                    clear_index_caches});
}

}  // namespace troupe
