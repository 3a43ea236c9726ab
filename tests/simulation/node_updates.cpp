// How a simulated node changes the store: it reads, and then compares and swaps, one change at a time.

#include <algorithm>
#include <utility>

#include "actors/cluster/state/placement_plan.hpp"
#include "tests/simulation/node.hpp"

namespace troupe::simulation {
namespace {

Error store_is_away() { return {503, "cluster_manager_not_discovered_exception", "etcd is away"}; }

void demote_all_but_new_primaries(const ClusterState& before, ClusterState& next) {
  for (auto& [name, index] : next.indices) {
    const IndexEntry* was = before.same_index(*index.metadata);
    if (was == nullptr || was->placement == index.placement) continue;
    IndexPlacement placement = *index.placement;
    for (std::size_t shard = 0; shard < placement.size(); ++shard) {
      if (placement[shard].primary_term == (*was->placement)[shard].primary_term) continue;
      for (ShardCopy& copy : placement[shard].copies)
        copy.in_sync = copy.node == placement[shard].primary || copy.is_active();
    }
    index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
  }
}

bool differ(const ClusterState& before, const ClusterState& after) {
  return before.persistent_settings != after.persistent_settings ||
         !std::ranges::equal(before.indices, after.indices, [](const auto& a, const auto& b) {
           return a.second.metadata == b.second.metadata && a.second.placement == b.second.placement;
         });
}

}  // namespace

void Node::update(Change change, Reply<Done> reply, bool by_primary) {
  updates_.push_back({std::move(change), std::move(reply), by_primary});
  if (updates_.size() == 1) attempt_update();
}

void Node::read_store(Reply<Done> reply) {
  const std::optional<Time> delay = world_.transit();
  later(std::max(delay.value_or(3s), machine_.hung_until - world_.time.now()),
        [this, lost = !delay, reply = std::move(reply)] {
          if (lost || !world_.reaches_store(machine_) || !may_follow(*world_.store())) return reply(store_is_away());
          if (state_) take(world_.store());
          reply(Done());
        });
}

void Node::attempt_update() {
  read_store([this](Result<Done> read) {
    if (!read.ok()) return end_update(std::move(read));
    const ClusterStatePtr base = world_.store();
    if (!state_ && !(base->members.contains(self_.id) && base->members.at(self_.id) == self_))
      return end_update(store_is_away());
    compared_version_ = base->version;
    const std::optional<Time> there = world_.transit();
    const std::optional<Time> back = world_.transit();
    // The request may still arrive after this node has given up on it, or has died.
    const auto committed = std::make_shared<std::optional<ClusterStatePtr>>();
    if (there) {
      world_.time.after(*there, [&world = world_, &machine = machine_, base, committed, update = updates_.front(),
                                 writer = writer_, forced = in_doubt_] {
        if (world.reaches_store(machine)) *committed = commit(world, *base, update, writer, forced);
      });
    }
    const bool in_time = there && back && *there + *back < 3s;
    later(in_time ? *there + *back : 3s, [this, committed, in_time] {
      compared_version_.reset();
      if (!in_time || !*committed) {
        in_doubt_ = true;
        writer_ = world_.time.random.engine();
        return end_update(store_is_away());
      }
      if (!**committed) return attempt_update();
      in_doubt_ = false;
      if (!state_ || (**committed)->version > state_->version) take(**committed);
      end_update(Done());
    });
  });
}

// The change is worked out only once the comparison has held, which comes to the same and spares much planning.
ClusterStatePtr Node::commit(World& world, const ClusterState& base, const Update& update, std::uint64_t writer,
                             bool forced) {
  // As etcd compares the last commit's name too: a restored store uses versions again.
  const ClusterState& stored = *world.store();
  if (stored.version != base.version || &stored.lineage.writers() != &base.lineage.writers()) return nullptr;
  ClusterState next = base;
  update.change(next);
  plan_placement(next, world.time.millis());
  if (world.breaks(Breach::appointing_demotes)) demote_all_but_new_primaries(base, next);
  if (!forced && !differ(base, next)) return world.store();
  next.lineage.note_commit(writer, ++next.version);
  world.commit(std::move(next), update.by_primary);
  return world.store();
}

void Node::end_update(Result<Done> result) {
  const Reply<Done> reply = std::move(updates_.front().reply);
  updates_.pop_front();
  if (!updates_.empty()) attempt_update();
  reply(std::move(result));
}

void Node::change_shard(const ShardId& shard, std::vector<ShardChange> changes, Reply<Done> reply) {
  shard_requests_.push_back({shard, std::move(changes), std::move(reply)});
  if (!std::exchange(committing_shards_, true)) later({}, [this] { commit_shard_changes(); });
}

void Node::commit_shard_changes() {
  committing_shards_ = !shard_requests_.empty();
  if (!committing_shards_) return;
  const auto requests = std::make_shared<std::vector<ShardRequest>>(std::exchange(shard_requests_, {}));
  const auto apply = [requests, &time = world_.time](ClusterState& next) {
    for (ShardRequest& request : *requests) {
      request.refusal.reset();
      try {
        edit_shard(next, request.shard,
                   [&](ShardPlacement& shard) { apply_changes(shard, request.changes, time.millis()); });
      } catch (const Error& error) {
        request.refusal = error;
      }
    }
  };
  const auto answer = [this, requests](const Result<Done>& result) {
    for (const ShardRequest& request : *requests)
      request.reply(result.ok() && request.refusal ? *request.refusal : result);
    commit_shard_changes();
  };
  update(apply, answer, true);
}

void edit_shard(ClusterState& state, const ShardId& shard, const std::function<void(ShardPlacement&)>& edit) {
  IndexPlacement placement = *state.require_index(shard.first, shard.first).placement;
  edit(placement[shard.second]);
  keep_placement(state.indices.at(shard.first).placement, std::move(placement));
}

}  // namespace troupe::simulation
