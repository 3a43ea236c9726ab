#include "actors/shards/shard_orders.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "actors/net/peers.hpp"
#include "actors/node/node.hpp"
#include "base/msgpack.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

struct OrderCall {
  static constexpr const char* procedure = "shards/order";

  ShardOrder order;
  /// Names by UUID.
  std::map<std::string, std::string> indices;
  TROUPE_FIELDS(order, indices)
};

/// By UUID, then by shard.
using OrderResults = std::map<std::string, std::vector<Result<Done>>>;

/// The index as if this node held no replicas of it.
IndexEntry without_replicas(const Node& node, IndexEntry index) {
  const auto shards = std::make_shared<IndexShards>(*index.shards);
  for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
    if ((*index.placement)[shard].primary != node.id()) shards->actors[shard] = nullptr;
  }
  index.shards = shards;
  return index;
}

OrderResults obey_order(const Node& node, const OrderCall& call) {
  const ClusterStatePtr state = node.state();
  std::vector<IndexEntry> indices;
  for (const auto& [uuid, name] : call.indices) {
    const auto found = state->indices.find(name);
    if (found != state->indices.end() && found->second.metadata->uuid == uuid && found->second.shards)
      indices.push_back(call.order.primary_only ? without_replicas(node, found->second) : found->second);
  }
  const std::vector<Result<Done>> all = order_local_copies(indices, call.order);
  OrderResults results;
  auto next = all.begin();
  for (const IndexEntry& index : indices) {
    results[index.metadata->uuid].assign(next, next + index.metadata->shard_count);
    next += index.metadata->shard_count;
  }
  return results;
}

Result<Done> result_of_shard(const IndexEntry& index, std::uint32_t shard,
                             const std::map<std::string, OrderResults>& by_node) {
  const ShardPlacement& placement = (*index.placement)[shard];
  Result<Done> result = unavailable_shards("[{}][{}] primary shard is not active", index.metadata->name, shard);
  for (const ShardCopy& copy : placement.copies) {
    const auto node = by_node.find(copy.node);
    if (copy.state != ShardCopy::State::in_sync || node == by_node.end() ||
        !node->second.contains(index.metadata->uuid))
      continue;
    const Result<Done>& own = node->second.at(index.metadata->uuid).at(shard);
    if (!own.ok() && own.error->status != 503) return own;
    if (copy.node == placement.primary) result = own;
  }
  return result;
}

}  // namespace

std::vector<Result<Done>> order_all_copies(Node& node, std::span<const IndexEntry> indices, const ShardOrder& order) {
  OrderCall call{order, {}};
  std::set<std::string> nodes;
  for (const IndexEntry& index : indices) {
    call.indices[index.metadata->uuid] = index.metadata->name;
    for (const ShardPlacement& shard : *index.placement) {
      // A recovering copy may be in sync by the time that the order returns.
      for (const ShardCopy& copy : shard.copies) {
        if (copy.state != ShardCopy::State::absent) nodes.insert(copy.node);
      }
    }
  }
  std::vector<Peers::Call> calls;
  calls.reserve(nodes.size());
  for (const std::string& id : nodes) calls.push_back({id, OrderCall::procedure, pack(call)});
  std::map<std::string, OrderResults> by_node;
  auto id = nodes.begin();
  for (const Result<std::string>& reply : node.peers()->call_all(std::move(calls))) {
    if (reply.ok()) by_node[*id] = unpack<OrderResults>(reply.value);
    ++id;
  }
  std::vector<Result<Done>> results;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard)
      results.push_back(result_of_shard(index, shard, by_node));
  }
  return results;
}

void serve_shard_orders(Node& node) {
  node.peers()->serve(OrderCall::procedure,
                      [&node](std::string_view request) { return pack(obey_order(node, unpack<OrderCall>(request))); });
}

}  // namespace troupe
