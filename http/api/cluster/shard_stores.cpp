#include <algorithm>
#include <map>

#include "actors/services/allocation/allocation_service.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"

namespace troupe {
namespace {

std::vector<Health::Status> read_store_statuses(const Request& request) {
  using enum Health::Status;
  if (!request.param("status")) return {yellow, red};
  std::vector<Health::Status> statuses;
  for (const std::string& name : request.list("status")) {
    if (name == "all") return {green, yellow, red};
    statuses.push_back(parse_health_name(name));
  }
  return statuses;
}

/// The primary's first, then those of replicas, then those that no copy uses; and the damaged after the sound.
Json stores_json(const ClusterView& cluster, const ShardPlacement& placement, std::vector<const ShardStore*> stores) {
  constexpr std::string_view uses[] = {"primary", "replica", "unused"};
  const auto use_of = [&](const ShardStore& store) {
    const bool is_used = placement.is_led() && placement.copy_on(store.node) != nullptr;
    return !is_used ? 2 : store.node == placement.primary ? 0 : 1;
  };
  std::ranges::stable_sort(
      stores, {}, [&](const ShardStore* store) { return std::pair(store->damage.has_value(), use_of(*store)); });
  Json listed = Json::array();
  for (const ShardStore* store : stores) {
    Json json = Json::object({{store->node, node_summary(cluster, store->node)}, {"allocation", uses[use_of(*store)]}});
    add_store_members(*store, placement, json);
    listed.push_back(std::move(json));
  }
  return listed;
}

Response get_shard_stores(Request& request) {
  const ClusterStatePtr state = request.state();
  const auto indices = resolve_entries(
      *state, request.text("index"),
      request.indices_options({.expand_closed = true, .forbid_closed = false, .access = Access::read_metadata}));
  const ShardStores found = request.services().allocation.stores(indices, read_store_statuses(request));

  std::map<std::pair<std::string_view, std::uint32_t>, std::vector<const ShardStore*>> by_shard;
  Json json = Json::object();
  for (const auto& [node, reply] : found.by_node) {
    if (!reply.ok()) json["failures"].push_back(node_failure(node, *reply.error));
    for (const ShardStore& store : reply.value) by_shard[{store.shard.index, store.shard.shard}].push_back(&store);
  }
  Json& listed = json["indices"] = Json::object();
  for (const ShardAddress& shard : found.shards) {
    const ShardPlacement& placement = (*state->indices.at(shard.index).placement)[shard.shard];
    listed[shard.index]["shards"][std::to_string(shard.shard)]["stores"] =
        stores_json(request.cluster(), placement, by_shard[{shard.index, shard.shard}]);
  }
  return Response::json(json);
}

}  // namespace

void add_shard_stores_routes(Routes& routes) {
  routes.push_back({"GET", {"/_shard_stores", "/{index}/_shard_stores"}, indices_params + "status", get_shard_stores});
}

}  // namespace troupe
