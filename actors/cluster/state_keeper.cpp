#include "actors/cluster/state_keeper.hpp"

#include <algorithm>

#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/peers.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "actors/services/search/search_service.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// In a cluster a tombstone also serves nodes that are away, so it stays until there are more than this.
constexpr std::size_t most_shared_tombstones = 500;

}  // namespace

ClusterStatePtr StateKeeper::current() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

void StateKeeper::restore() {
  ClusterState restored = restore_state(store_.load(0));
  if (restored.version == 0) {
    restored.cluster_uuid = random_uuid();
    store_.commit(0, state_changes({}, restored));
    restored.version = 1;
  }
  restored.derive(node_.options().settings);
  remove_deleted(restored);
  publish({}, std::move(restored));
}

void StateKeeper::join() {
  const std::lock_guard lock(updating_);
  ClusterState first;
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    for (bool committed = false; !committed; ++first.version) {
      const MetadataStore::Contents contents = store_.load(0);
      const ClusterState stored = restore_state(contents);
      first = stored;
      first.members = contents.members;
      first.derive(node_.options().settings);
      plan_placement(first, now_millis());
      committed = store_.commit(stored.version, state_changes(stored, first, true));
    }
  });
  retire({}, *publish({}, std::move(first)));
  joined_ = true;
}

ClusterStatePtr StateKeeper::refresh(std::uint64_t version) {
  const this_job::Cancellable not_now(false);
  const std::lock_guard lock(updating_);
  if (stopped_) throw node_closed("{}", shutting_down);
  if (current()->version < version) refresh_locked();
  return current();
}

void StateKeeper::refresh_locked() {
  if (!joined_) throw Error(503, "node_not_connected_exception", "the node has not joined its cluster yet");
  const ClusterStatePtr before = current();
  MetadataStore::Contents contents;
  this_job::run_blocking(Runtime::Pool::disk, [&] { contents = store_.load(before->version); });
  if (contents.version < before->version) {
    throw Error(
        503, "cluster_manager_not_discovered_exception",
        fmt::format("etcd has version [{}] of the cluster's state, and this node has seen [{}]: etcd has lost data",
                    contents.version, before->version));
  }
  if (contents.version == before->version && contents.members == before->members) return;
  ClusterState next = contents.version == before->version ? *before : restore_state(contents, *before);
  next.members = std::move(contents.members);
  next.derive(node_.options().settings);
  retire(*before, *publish(*before, std::move(next)));
}

ClusterStatePtr StateKeeper::update(const std::function<void(ClusterState&)>& change) {
  const this_job::Cancellable not_now(false);
  const std::lock_guard lock(updating_);
  if (stopped_) throw node_closed("{}", shutting_down);
  const bool shared = node_.peers() != nullptr;
  for (;;) {
    if (shared) refresh_locked();
    ClusterStatePtr before = current();
    ClusterState next = *before;
    change(next);
    next.derive(node_.options().settings);
    check_shard_limit(*before, next);
    note_deletions(*before, next);
    if (shared) plan_placement(next, now_millis());

    const MetadataStore::Changes changes = state_changes(*before, next, shared);
    if (changes.empty() && next.transient_settings == before->transient_settings && !in_doubt_) return before;
    bool committed = false;
    // What etcd holds is read again before each change.
    in_doubt_ = !shared;
    this_job::run_blocking(Runtime::Pool::disk, [&] { committed = store_.commit(before->version, changes); });
    in_doubt_ = false;
    if (!committed) continue;
    next.version = before->version + 1;
    ClusterStatePtr after = publish(*before, std::move(next));
    retire(*before, *after);
    return after;
  }
}

void StateKeeper::note_deletions(const ClusterState& before, ClusterState& next) const {
  if (node_.peers() == nullptr) {
    std::erase_if(next.tombstones, [&](const auto& tombstone) { return removed_.contains(tombstone.first); });
  }
  while (node_.peers() != nullptr && next.tombstones.size() > most_shared_tombstones)
    next.tombstones.erase(next.tombstones.begin());
  for (const auto& [name, index] : before.indices) {
    if (next.same_index(*index.metadata) == nullptr) next.tombstones.emplace(index.metadata->uuid, name);
  }
}

ClusterStatePtr StateKeeper::publish(const ClusterState& before, ClusterState next) {
  if (Peers* peers = node_.peers()) peers->follow(next.members);
  for (auto& [name, index] : next.indices) {
    const IndexEntry* old = before.same_index(*index.metadata);
    if (old != nullptr && !old->shards) old = nullptr;
    if (index.metadata->closed) {
      index.shards = nullptr;
    } else if (old != nullptr && old->metadata == index.metadata && old->placement == index.placement) {
      index.shards = old->shards;
    } else if (index.placement) {
      index.shards = host_.place(old, index, folder_.index_path(index.metadata->uuid));
    } else if (old == nullptr) {
      index.shards = host_.start(index.metadata, folder_.index_path(index.metadata->uuid));
    } else {
      update_shards(*index.shards, index.metadata);
    }
  }
  if (before.settings != next.settings || before.version == 0) {
    node_.request_memory().set_limit(memory_setting(next.settings, "indices.breaker.request.limit"));
  }
  ClusterStatePtr published = std::make_shared<const ClusterState>(std::move(next));
  const std::lock_guard lock(mutex_);
  return state_ = published;
}

void StateKeeper::retire(const ClusterState& before, const ClusterState& after) {
  std::vector<IndexEntry> closed;
  std::vector<IndexEntry> deleted;
  for (const auto& [name, index] : before.indices) {
    const IndexEntry* now = after.same_index(*index.metadata);
    if (!index.shards || (now != nullptr && now->shards)) continue;
    (now == nullptr ? deleted : closed).push_back(index);
    node_.searches().forget_index(index.metadata->uuid);
  }
  stop_shards(closed, StopMode::commit);
  stop_shards(deleted, StopMode::discard);
  std::erase_if(removed_, [&](const std::string& uuid) { return !after.tombstones.contains(uuid); });
  if (removed_.size() < after.tombstones.size())
    this_job::run_blocking(Runtime::Pool::disk, [&] { remove_deleted(after); });
}

void StateKeeper::remove_deleted(const ClusterState& state) {
  for (const auto& [uuid, name] : state.tombstones) {
    if (!removed_.contains(uuid) && folder_.remove_index(uuid)) removed_.insert(uuid);
  }
}

void StateKeeper::stop() {
  const std::lock_guard lock(updating_);
  stopped_ = true;
  std::vector<IndexEntry> open;
  for (const auto& [name, index] : state_->indices) {
    if (index.shards) open.push_back(index);
  }
  stop_shards(open, StopMode::commit);
}

}  // namespace troupe
