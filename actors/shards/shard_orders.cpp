#include "actors/shards/shard_orders.hpp"

#include <set>

#include "actors/net/peers.hpp"
#include "actors/shards/ask_copies.hpp"

namespace troupe {
namespace {

std::vector<std::optional<Result<Done>>> carry_out(std::span<const ShardActor> actors, const ShardOrder& order) {
  if (order.kind == ShardOrder::Kind::refresh) return ask_copies<Done>(actors, Refresh());
  if (order.kind == ShardOrder::Kind::flush) return ask_copies<Done>(actors, Flush{order.force});
  if (order.kind == ShardOrder::Kind::merge) return ask_copies<Done>(actors, ForceMerge{order.goal});
  if (order.kind == ShardOrder::Kind::await_writes) return ask_copies<Done>(actors, AwaitBulks());
  return ask_copies<Done>(actors, AwaitOpen());
}

Result<Done> result_of_shard(const IndexEntry& index, std::uint32_t shard,
                             std::span<const NodeReply<OrderResults>> replies) {
  const ShardPlacement& placement = (*index.placement)[shard];
  std::optional<Result<Done>> of_primary;
  for (const auto& [node, reply] : replies) {
    const auto reported = reply.value.find(index.metadata->uuid);
    if (reported == reply.value.end() || !placement.is_in_sync_on(node)) continue;
    const std::optional<Result<Done>>& own = reported->second.at(shard);
    if (own && !own->ok() && own->error->status != 503) return *own;
    if (node == placement.primary) of_primary = own;
  }
  return of_primary ? *of_primary
                    : unavailable_shards("[{}][{}] primary shard is not active", index.metadata->name, shard);
}

}  // namespace

ShardOrders::ShardOrders(const ShardHost& host, Peers& peers) : host_(host), peers_(peers) {
  peers.serve(procedures::order, std::bind_front(&ShardOrders::obey, this));
}

ShardOrders::Results ShardOrders::await_open(std::span<const IndexEntry> indices) const {
  return send(indices, {ShardOrder::Kind::await});
}

ShardOrders::Results ShardOrders::await_writes(std::span<const IndexEntry> indices) const {
  return send(indices, {ShardOrder::Kind::await_writes});
}

ShardOrders::Results ShardOrders::refresh(std::span<const IndexEntry> indices) const {
  return send(indices, {ShardOrder::Kind::refresh});
}

void ShardOrders::refresh_or_throw(std::span<const IndexEntry> indices) const {
  for (const Result<Done>& result : refresh(indices)) result.throw_if_failed();
}

ShardOrders::Results ShardOrders::flush(std::span<const IndexEntry> indices, bool force) const {
  return send(indices, {ShardOrder::Kind::flush, force});
}

ShardOrders::Results ShardOrders::force_merge(std::span<const IndexEntry> indices, const MergeGoal& goal,
                                              bool primary_only) const {
  return send(indices, {ShardOrder::Kind::merge, false, goal, primary_only});
}

ShardOrders::Results ShardOrders::send(std::span<const IndexEntry> indices, ShardOrder order) const {
  std::set<std::string> nodes;
  for (const IndexEntry& index : indices) {
    order.uuids.push_back(index.metadata->uuid);
    for (const ShardPlacement& shard : *index.placement) {
      // A recovering copy may be in sync by the time that the order returns.
      for (const ShardCopy& copy : shard.copies) {
        if (copy.state != ShardCopy::State::absent) nodes.insert(copy.node);
      }
    }
  }
  const auto replies =
      peers_.call_each(procedures::order, {nodes.begin(), nodes.end()}, order,
                       order.kind == ShardOrder::Kind::merge ? deadlines::lengthy : std::chrono::hours(0));
  Results results;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard)
      results.push_back(result_of_shard(index, shard, replies));
  }
  return results;
}

OrderResults ShardOrders::obey(const ShardOrder& order) const {
  std::vector<std::shared_ptr<const LocalIndex>> indices;
  std::vector<ShardActor> actors;
  for (const std::string& uuid : order.uuids) {
    auto index = host_.find(uuid);
    if (!index) continue;
    for (const LocalCopy& copy : index->copies)
      actors.push_back(order.primary_only && copy.leading_term == 0 ? ShardActor() : copy.actor);
    indices.push_back(std::move(index));
  }
  const auto all = carry_out(actors, order);
  OrderResults results;
  auto next = all.begin();
  for (const auto& index : indices) {
    results[index->entry.metadata->uuid].assign(next, next + std::ssize(index->copies));
    next += std::ssize(index->copies);
  }
  return results;
}

}  // namespace troupe
