#include "actors/shards/shard_host.hpp"

#include <algorithm>
#include <utility>

#include "actors/shards/ask_copies.hpp"
#include "actors/shards/primary.hpp"
#include "actors/shards/shard_actor.hpp"

namespace troupe {
namespace {

/// What all shards' write buffers hold together.
constexpr std::size_t write_buffer_bytes = std::size_t{160} << 20;

CopyRole role_of(const ShardPlacement& placement, const ShardCopy& copy) {
  using Kind = CopyRole::Kind;
  const Kind kind = copy.state != ShardCopy::State::in_sync ? Kind::recovering
                    : placement.primary == copy.node        ? Kind::primary
                                                            : Kind::replica;
  return {kind, placement.primary_term, copy.allocation};
}

}  // namespace

ShardHost::ShardHost(Runtime& runtime, const DataFolder& data, MemoryBudget& request_memory, Cluster& cluster,
                     Peers& peers)
    : runtime_(runtime),
      data_(data),
      request_memory_(request_memory),
      cluster_(cluster),
      buffers_(std::make_shared<BufferPool>(write_buffer_bytes)),
      replication_(runtime, cluster, peers) {}

void ShardHost::prepare(const ClusterState& /*before*/, const ClusterState& next) {
  for (const auto& [name, index] : next.indices) {
    if (index.metadata->closed) continue;
    const LocalIndexPtr held = find(index.metadata->uuid);
    if (held && held->entry.metadata == index.metadata && held->entry.placement == index.placement) continue;
    LocalIndexPtr placed = place(held.get(), index, next.version);
    const Lock lock(mutex_);
    indices_[index.metadata->uuid] = std::move(placed);
  }
}

ShardHost::LocalIndexPtr ShardHost::place(const LocalIndex* before, const IndexEntry& next, std::uint64_t version) {
  auto index = std::make_shared<LocalIndex>(
      LocalIndex{next, before != nullptr ? before->copies : std::vector<LocalCopy>(next.metadata->shard_count)});
  if (before != nullptr && before->entry.metadata != next.metadata) {
    std::vector<ShardActor> actors;
    append_actors(*index, actors);
    ask_copies<Done>(actors, UseMetadata{next.metadata});
  }
  for (std::uint32_t shard = 0; shard < index->copies.size(); ++shard) {
    if (before == nullptr || (*before->entry.placement)[shard] != (*next.placement)[shard])
      place_copy(index->copies[shard], next, shard, version);
  }
  return index;
}

void ShardHost::place_copy(LocalCopy& own, const IndexEntry& index, std::uint32_t shard, std::uint64_t version) {
  const ShardPlacement& placement = (*index.placement)[shard];
  const ShardCopy* copy = placement.copy_on(data_.node_id());
  const ShardFolder folder = folder_of(ShardAddress::of(*index.metadata, shard));
  if (own.primary && (own.primary->term() != placement.primary_term || placement.primary != data_.node_id()))
    std::exchange(own.primary, nullptr)->retire();
  if (copy == nullptr) {
    ask_copies<Done>({&own.actor, 1}, StopShard{StopMode::discard});
    own = {};
    // Without a primary, these files may be the best that is left.
    if (!placement.primary.empty()) this_job::run_blocking(Runtime::Pool::disk, [&] { folder.discard(); });
    return;
  }

  UseRole role{
      role_of(placement, *copy),
      placement.in_sync_count() < placement.copies.size(),
      {},
      std::bind_front(&Replication::give_up_own_copy, &replication_, index.metadata, shard, placement.primary_term)};
  if (role.role.kind == CopyRole::Kind::primary) {
    if (!own.primary)
      own.primary = std::make_shared<Primary>(replication_, index.metadata, shard, folder, placement.primary_term);
    role.on_applied = [weak = std::weak_ptr(own.primary)](const AppliedWrites& applied) {
      if (const auto alive = weak.lock()) alive->enqueue(applied);
    };
  }
  if (own.actor) {
    ask_copies<Done>({&own.actor, 1}, role);
  } else {
    own.status = std::make_shared<ShardStatus>();
    own.actor = runtime_.system().spawn<ShardActorImpl>(
        ShardActorImpl::Setup{index.metadata, shard, folder, &data_, buffers_, own.status, &cluster_.changes(),
                              &request_memory_, data_.node_id(), std::move(role)});
  }
  if (own.primary) own.primary->follow(placement, own.actor, version);
}

void ShardHost::conclude(const ClusterState& /*before*/, const ClusterState& after) { drop_indices(after, after); }

void ShardHost::leave() {
  replication_.leave();
  cluster_.changes().notify();
}

void ShardHost::stop() {
  run_job(runtime_, [this] { drop_indices({}, *cluster_.state()); });
}

// What cannot be committed stays in the log, so no failure matters.
void ShardHost::drop_indices(const ClusterState& after, const ClusterState& kept) {
  std::vector<ShardActor> closed;
  std::vector<ShardActor> deleted;
  {
    const Lock lock(mutex_);
    absl::erase_if(indices_, [&](const auto& held) {
      const IndexMetadata& index = *held.second->entry.metadata;
      if (const IndexEntry* now = after.same_index(index); now != nullptr && !now->metadata->closed) return false;
      append_actors(*held.second, kept.same_index(index) != nullptr ? closed : deleted);
      return true;
    });
  }
  ask_copies<Done>(closed, StopShard{StopMode::commit});
  ask_copies<Done>(deleted, StopShard{StopMode::discard});
}

std::shared_ptr<const LocalIndex> ShardHost::find(std::string_view uuid) const {
  const Lock lock(mutex_);
  const auto found = indices_.find(absl::string_view(uuid.data(), uuid.size()));
  return found == indices_.end() ? nullptr : found->second;
}

std::shared_ptr<const LocalCopy> ShardHost::copy_of(const ShardAddress& shard) const {
  const LocalIndexPtr index = find(shard.uuid);
  if (!index || shard.shard >= index->copies.size() || !index->copies[shard.shard].actor)
    throw no_copy(shard.index, shard.shard);
  return {index, &index->copies[shard.shard]};
}

std::shared_ptr<const LocalCopy> ShardHost::in_sync_copy_of(const ShardAddress& shard) const {
  const LocalIndexPtr index = find(shard.uuid);
  if (!index || shard.shard >= index->copies.size() ||
      !(*index->entry.placement)[shard.shard].is_in_sync_on(data_.node_id())) {
    throw no_shard_available("node [{}] has no copy of [{}][{}] that is in sync", cluster_.self().name, shard.index,
                             shard.shard);
  }
  return {index, &index->copies[shard.shard]};
}

std::optional<ShardStatus::State> ShardHost::state_of(const IndexMetadata& index, std::uint32_t shard) const {
  const LocalIndexPtr held = find(index.uuid);
  return held && held->copies[shard].status ? std::optional(held->copies[shard].status->state.load()) : std::nullopt;
}

ShardFolder ShardHost::folder_of(const ShardAddress& shard) const {
  return {data_.files(), data_.index_path(shard.uuid), shard.shard};
}

std::vector<Result<ShardStats>> ShardHost::stats(std::span<const IndexEntry> indices) const {
  std::vector<ShardActor> actors;
  for (const IndexEntry& index : indices) {
    const LocalIndexPtr held = find(index.metadata->uuid);
    held ? append_actors(*held, actors) : actors.resize(actors.size() + index.metadata->shard_count);
  }
  auto replies = ask_copies<ShardStats>(actors, AskStats());
  std::vector<Result<ShardStats>> results;
  results.reserve(replies.size());
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      auto& reply = replies[results.size()];
      results.push_back(reply ? std::move(*reply) : no_copy(index.metadata->name, shard));
    }
  }
  return results;
}

ShardReader ShardHost::reader_of(const ShardAddress& shard) const {
  return ask<ShardReader>(in_sync_copy_of(shard)->actor, AskReader());
}

Error ShardHost::no_copy(std::string_view index, std::uint32_t shard) const {
  return no_shard_available("node [{}] has no copy of [{}][{}]", cluster_.self().name, index, shard);
}

}  // namespace troupe
