#include "actors/shards/shard_host.hpp"

#include <algorithm>
#include <utility>

#include "actors/runtime/machine.hpp"
#include "actors/shards/ask_copies.hpp"
#include "actors/shards/shard_actor.hpp"

namespace troupe {
namespace {

/// What all shards' write buffers hold together.
std::size_t write_buffer_bytes() { return std::min(std::size_t{160} << 20, usable_memory_bytes() / 10); }

}  // namespace

ShardHost::ShardHost(Runtime& runtime, const DataFolder& data, Cluster& cluster, Peers& peers)
    : runtime_(runtime),
      data_(data),
      cluster_(cluster),
      buffers_(std::make_shared<BufferPool>(write_buffer_bytes())),
      replication_(runtime, cluster, peers) {}

void ShardHost::prepare(const ClusterState& /*before*/, const ClusterState& next) {
  for (const auto& [name, index] : next.indices) {
    const LocalIndexPtr held = find(index.metadata->uuid);
    if (held && held->entry.metadata == index.metadata && held->entry.placement == index.placement) continue;
    place(held.get(), index, next.version);
  }
}

void ShardHost::place(const LocalIndex* before, const IndexEntry& next, std::uint64_t version) {
  const auto index = std::make_shared<LocalIndex>(
      LocalIndex{next, before != nullptr ? before->copies : std::vector<LocalCopy>(next.metadata->shard_count)});
  Aftermath aftermath{index};
  const std::string& self = data_.node_id();
  for (std::uint32_t shard = 0; shard < index->copies.size(); ++shard) {
    const ShardPlacement& placement = (*next.placement)[shard];
    const bool placed_anew = before == nullptr || (*before->entry.placement)[shard] != placement;
    if (!placed_anew && before->entry.metadata == next.metadata) continue;
    LocalCopy& own = index->copies[shard];
    own.leading_term = placement.primary == self && placement.runs_on(self) ? placement.primary_term : 0;
    if (!placement.runs_on(self)) {
      if (own.actor) aftermath.ending.push_back(shard);
      if (placed_anew && placement.can_spare_files_on(self)) aftermath.spare.push_back(shard);
    } else if (own.actor) {
      caf::anon_send(own.actor, UsePlace{next, version});
    } else {
      own.status = std::make_shared<ShardStatus>();
      own.actor = runtime_.system().spawn<ShardActorImpl>(
          ShardActorImpl::Setup{{next.metadata, shard, &data_, buffers_, own.status}, {next, version}, &replication_});
    }
  }
  hold(index);
  if (!aftermath.ending.empty() || !aftermath.spare.empty()) aftermath_.push_back(std::move(aftermath));
}

void ShardHost::hold(LocalIndexPtr index) {
  const Lock lock(mutex_);
  indices_[index->entry.metadata->uuid].swap(index);
}

// What cannot be committed stays in the log, so no failure to stop matters.
void ShardHost::conclude(const ClusterState& /*before*/, const ClusterState& after) {
  std::vector<ShardActor> kept;
  std::vector<ShardActor> dropped;
  std::vector<ShardFolder> spare;
  for (const Aftermath& aftermath : std::exchange(aftermath_, {})) {
    const auto index = std::make_shared<LocalIndex>(*aftermath.index);
    for (const std::uint32_t shard : aftermath.ending) {
      const bool stays = (*index->entry.placement)[shard].copy_on(data_.node_id()) != nullptr;
      (stays ? kept : dropped).push_back(std::exchange(index->copies[shard], {}).actor);
    }
    for (const std::uint32_t shard : aftermath.spare)
      spare.push_back(folder_of(ShardAddress::of(*index->entry.metadata, shard)));
    hold(index);
  }
  for (const LocalIndexPtr& deleted : take_indices_but(after)) append_actors(*deleted, dropped);
  ask_copies<Done>(kept, StopShard{StopMode::commit});
  ask_copies<Done>(dropped, StopShard{StopMode::discard});
  if (!spare.empty())
    this_job::run_blocking(Runtime::Pool::disk, [&] { std::ranges::for_each(spare, &ShardFolder::discard); });
}

std::vector<ShardHost::LocalIndexPtr> ShardHost::take_indices_but(const ClusterState& after) {
  std::vector<LocalIndexPtr> taken;
  const Lock lock(mutex_);
  if (indices_.size() == after.indices.size()) return taken;
  absl::erase_if(indices_, [&](const auto& held) {
    return after.same_index(*held.second->entry.metadata) == nullptr && taken.emplace_back(held.second) != nullptr;
  });
  return taken;
}

void ShardHost::leave() {
  leaving_ = true;
  cluster_.changes().notify();
}

void ShardHost::stop() {
  std::vector<ShardActor> actors;
  for (const LocalIndexPtr& index : take_indices_but({})) append_actors(*index, actors);
  run_job(runtime_, [&] { ask_copies<Done>(actors, StopShard{StopMode::commit}); });
  replication_.stop();
}

std::int64_t ShardHost::waiting_batches() const {
  std::int64_t batches = 0;
  const Lock lock(mutex_);
  for (const auto& [uuid, index] : indices_) {
    for (const LocalCopy& copy : index->copies)
      batches += copy.status ? copy.status->documents.waiting_batches.load() : 0;
  }
  return batches;
}

std::vector<RecoveryProgress> ShardHost::recoveries() const {
  std::vector<RecoveryProgress> all;
  const Lock lock(mutex_);
  for (const auto& [uuid, index] : indices_) {
    for (const LocalCopy& copy : index->copies) {
      if (!copy.status) continue;
      ShardStatus& status = *copy.status;
      const Lock reading(status.mutex);
      if (status.recovery.start_millis != 0) all.emplace_back(status.recovery).primary = copy.leading_term != 0;
    }
  }
  return all;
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
  if (!index || shard.shard >= index->copies.size() || !index->copies[shard.shard].actor ||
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

void ShardHost::read(const ShardAddress& shard, const std::function<void(const ShardReader&)>& use) const {
  const auto copy = in_sync_copy_of(shard);
  copy->minding_damage([&] {
    const auto reader = ask<ShardReader>(copy->actor, AskReader());
    read_segments(reader.snapshot->segments(), [&] { use(reader); });
  });
}

Error ShardHost::no_copy(std::string_view index, std::uint32_t shard) const {
  return no_shard_available("node [{}] has no copy of [{}][{}]", cluster_.self().name, index, shard);
}

}  // namespace troupe
