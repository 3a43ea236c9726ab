#include "actors/shards/shards.hpp"

#include <caf/actor_system.hpp>
#include <utility>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/node/node.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/shards/replication.hpp"
#include "actors/shards/shard_actor.hpp"
#include "actors/shards/shard_orders.hpp"

namespace troupe {
namespace {

/// What all shards' write buffers hold together.
constexpr std::size_t write_buffer_bytes = std::size_t{160} << 20;

Error no_local_copy(const IndexMetadata& index, std::uint32_t shard) {
  return {503, "no_shard_available_action_exception",
          fmt::format("this node has no copy of [{}][{}]", index.name, shard)};
}

template <class T, class Message>
std::vector<Result<T>> ask_shards(std::span<const IndexEntry> indices, const Message& message) {
  std::vector<std::pair<ShardActor, Message>> requests;
  for (const IndexEntry& index : indices) {
    for (const ShardActor& actor : index.shards->actors) {
      if (actor) requests.emplace_back(actor, message);
    }
  }
  std::vector<Result<T>> replies = ask_all<T>(std::move(requests));
  std::vector<Result<T>> results;
  auto reply = replies.begin();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.shards->actors.size(); ++shard) {
      results.push_back(index.shards->actors[shard] ? std::move(*reply++) : no_local_copy(*index.metadata, shard));
    }
  }
  return results;
}

std::vector<Result<Done>> order_shards(std::span<const IndexEntry> indices, const ShardOrder& order) {
  if (indices.empty() || !indices.front().placement) return order_local_copies(indices, order);
  return order_all_copies(indices.front().shards->replication->node, indices, order);
}

}  // namespace

ShardHost::ShardHost(Runtime& runtime, FileSystem& files, MemoryBudget& request_memory, const DataFolder& data)
    : runtime_(runtime),
      files_(files),
      request_memory_(request_memory),
      data_(data),
      node_id_(data.node_id()),
      buffers_(std::make_shared<BufferPool>(write_buffer_bytes)) {}

std::shared_ptr<const IndexShards> ShardHost::start(const IndexMetadataPtr& index, const std::string& folder) const {
  auto shards = std::make_shared<IndexShards>();
  shards->actors.resize(index->shard_count);
  shards->statuses.resize(index->shard_count);
  for (std::uint32_t shard = 0; shard < index->shard_count; ++shard) start_copy(index, shard, folder, nullptr, *shards);
  return shards;
}

void ShardHost::start_copy(const IndexMetadataPtr& index, std::uint32_t shard, const std::string& folder,
                           const UseRole* role, IndexShards& shards) const {
  shards.statuses[shard] = std::make_shared<ShardStatus>();
  shards.actors[shard] = runtime_.system().spawn<ShardActorImpl>(
      ShardActorImpl::Setup{index, shard, ShardFolder(files_, folder, shard), &data_, buffers_, shards.statuses[shard],
                            &request_memory_, node_id_, role != nullptr ? std::optional(*role) : std::nullopt});
}

bool shard_is_open(const IndexShards& shards, std::uint32_t shard) {
  return shards.statuses[shard] && shards.statuses[shard]->state == ShardStatus::State::open;
}

bool shard_has_failed(const IndexShards& shards, std::uint32_t shard) {
  return shards.statuses[shard] && shards.statuses[shard]->state == ShardStatus::State::failed;
}

std::vector<Result<Done>> order_local_copies(std::span<const IndexEntry> indices, const ShardOrder& order) {
  if (order.kind == ShardOrder::Kind::refresh) return ask_shards<Done>(indices, Refresh());
  if (order.kind == ShardOrder::Kind::flush) return ask_shards<Done>(indices, Flush{order.force});
  if (order.kind == ShardOrder::Kind::merge) return ask_shards<Done>(indices, ForceMerge{order.goal});
  return ask_shards<Done>(indices, AwaitOpen());
}

void stop_shards(std::span<const IndexEntry> indices, StopMode mode) { ask_shards<Done>(indices, StopShard{mode}); }

void update_shards(const IndexShards& shards, const IndexMetadataPtr& index) {
  std::vector<std::pair<ShardActor, UseMetadata>> requests;
  for (const ShardActor& actor : shards.actors) {
    if (actor) requests.emplace_back(actor, UseMetadata{index});
  }
  ask_all<Done>(std::move(requests));
}

std::vector<Result<Done>> await_shards(std::span<const IndexEntry> indices) {
  return order_shards(indices, {ShardOrder::Kind::await});
}

std::vector<Result<Done>> refresh_shards(std::span<const IndexEntry> indices) {
  return order_shards(indices, {ShardOrder::Kind::refresh});
}

std::vector<Result<Done>> flush_shards(std::span<const IndexEntry> indices, bool force) {
  return order_shards(indices, {ShardOrder::Kind::flush, force});
}

std::vector<Result<Done>> force_merge_shards(std::span<const IndexEntry> indices, const MergeGoal& goal,
                                             bool primary_only) {
  return order_shards(indices, {ShardOrder::Kind::merge, false, goal, primary_only});
}

std::vector<Result<ShardStats>> shard_stats(std::span<const IndexEntry> indices) {
  return ask_shards<ShardStats>(indices, AskStats());
}

bool has_in_sync_copy(const Node& node, const IndexEntry& index, std::uint32_t shard) {
  if (!index.shards || !index.placement) return index.shards != nullptr;
  const ShardCopy* copy = (*index.placement)[shard].copy_on(node.id());
  return copy != nullptr && copy->state == ShardCopy::State::in_sync;
}

ShardReader in_sync_reader(const Node& node, const IndexEntry& index, std::uint32_t shard) {
  if (!index.shards) throw index_closed(*index.metadata);
  if (!has_in_sync_copy(node, index, shard)) throw no_local_copy(*index.metadata, shard);
  return ask<ShardReader>(index.shards->actors[shard], AskReader());
}

}  // namespace troupe
