#include "actors/cluster/cluster.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "actors/cluster/procedures.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "actors/cluster/state/shard_limit.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/peers.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Where nodes come and go, a tombstone also serves those that are away, so it stays until there are more than this.
constexpr std::size_t most_shared_tombstones = 500;

void log_members(const Members& before, const Members& after) {
  for (const auto& [id, member] : before) {
    if (!after.contains(id)) spdlog::warn("node {} has left the cluster", Json(member.name).dump());
  }
  for (const auto& [id, member] : after) {
    if (!before.contains(id) || before.at(id) != member)
      spdlog::info("node {} has joined the cluster", Json(member.name).dump());
  }
}

}  // namespace

Cluster::Cluster(Runtime& runtime, const LocalNode& self, const DataFolder& folder, MetadataStore& store, Peers& peers)
    : ClusterView(self), runtime_(runtime), folder_(folder), store_(store), peers_(peers), following_(runtime) {
  peers.serve(procedures::catch_up, [](Done done) { return done; });
}

void Cluster::join(std::vector<StateFollower*> followers) {
  followers_ = std::move(followers);
  peers_.open(*this);
  store_.join(peers_.self());
  run_job(runtime_, [this] {
    take_first_state();
    spread_state();
  });
  following_.start([this] { follow_store(); });
}

// It is planned for this process before any shard starts, so that none resumes the role of a forerunner.
void Cluster::take_first_state() {
  const Lock lock(updating_);
  ClusterState first;
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    for (std::optional<std::uint64_t> committed; !committed; first.version = committed.value_or(0)) {
      const MetadataStore::Contents contents = store_.load(0);
      const ClusterState stored = restore_state(contents);
      first = stored;
      if (first.cluster_uuid.empty()) first.cluster_uuid = random_uuid();
      first.members = contents.members;
      first.derive(self().settings);
      plan_placement(first, now_millis());
      committed = store_.commit(stored.version, state_changes(stored, first));
    }
  });
  publish({}, std::move(first));
  stage_ = Stage::member;
}

void Cluster::leave() {
  following_.stop();
  store_.leave();
  run_job(runtime_, [this] {
    const Lock lock(updating_);
    stage_ = Stage::left;
  });
}

void Cluster::follow_store() {
  const this_job::Cancellable between_rounds;
  for (bool troubled = false;;) {
    store_.await_news();
    try {
      latest_state();
      if (std::exchange(troubled, false)) spdlog::info("the cluster's state can be read again");
    } catch (const Error& error) {
      if (!std::exchange(troubled, true)) spdlog::warn("cannot follow the cluster's state: {}", error.reason);
    }
  }
}

void Cluster::spread_state() const { peers_.call_each(procedures::catch_up, state()->members_but(self().id), {}); }

ClusterStatePtr Cluster::latest_state() {
  const this_job::Cancellable not_now(false);
  const Lock lock(updating_);
  refresh();
  return state();
}

void Cluster::catch_up_to(std::uint64_t version) {
  if (this->version() >= version) return;
  const this_job::Cancellable not_now(false);
  const Lock lock(updating_);
  if (this->version() < version) refresh();
}

void Cluster::refresh() {
  if (stage_ == Stage::left) throw node_closed("{}", shutting_down);
  if (stage_ == Stage::joining) throw node_not_connected("the node has not joined its cluster yet");
  const ClusterStatePtr before = state();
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
  next.derive(self().settings);
  publish(*before, std::move(next));
}

ClusterStatePtr Cluster::update(const Change& change) {
  const this_job::Cancellable not_now(false);
  ClusterStatePtr after = update_quietly(change);
  spread_state();
  return after;
}

ClusterStatePtr Cluster::update_quietly(const Change& change) {
  const this_job::Cancellable not_now(false);
  const Lock lock(updating_);
  for (;;) {
    refresh();
    ClusterStatePtr before = state();
    ClusterState next = *before;
    change(next);
    next.derive(self().settings);
    check_shard_limit(*before, next);
    note_deletions(*before, next);
    plan_placement(next, now_millis());

    const MetadataStore::Changes changes = state_changes(*before, next);
    if (changes.empty() && !in_doubt_) return before;
    std::optional<std::uint64_t> committed;
    in_doubt_ = true;
    this_job::run_blocking(Runtime::Pool::disk, [&] { committed = store_.commit(before->version, changes); });
    in_doubt_ = false;
    if (!committed) continue;
    next.version = *committed;
    return publish(*before, std::move(next));
  }
}

void Cluster::note_deletions(const ClusterState& before, ClusterState& next) const {
  const std::size_t spared = next.can_grow() ? most_shared_tombstones : 0;
  for (auto uuid = removed_.begin(); uuid != removed_.end() && next.tombstones.size() > spared; ++uuid)
    next.tombstones.erase(*uuid);
  for (const auto& [name, index] : before.indices) {
    if (next.same_index(*index.metadata) == nullptr) next.tombstones.emplace(index.metadata->uuid, name);
  }
}

ClusterStatePtr Cluster::publish(const ClusterState& before, ClusterState next) {
  ClusterStatePtr after = std::make_shared<const ClusterState>(std::move(next));
  if (after->can_grow()) log_members(before.members, after->members);
  peers_.follow(after->members);
  for (StateFollower* follower : followers_) follower->prepare(before, *after);
  show(after);
  for (auto follower = followers_.rbegin(); follower != followers_.rend(); ++follower)
    (*follower)->conclude(before, *after);
  remove_deleted(*after);
  return after;
}

void Cluster::remove_deleted(const ClusterState& state) {
  std::erase_if(removed_, [&](const std::string& uuid) { return !state.tombstones.contains(uuid); });
  std::vector<std::string> due;
  for (const auto& [uuid, name] : state.tombstones) {
    if (!removed_.contains(uuid)) due.push_back(uuid);
  }
  if (due.empty()) return;
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    std::erase_if(due, [&](const std::string& uuid) { return !folder_.remove_index(uuid); });
  });
  removed_.insert(due.begin(), due.end());
}

}  // namespace troupe
