#include "tests/simulation/world.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tests/simulation/node.hpp"

namespace troupe::simulation {

World::World(const Scenario& scenario)
    : scenario(scenario),
      time(scenario.seed),
      store_(std::make_shared<ClusterState>(ClusterState{.cluster_uuid = "c"})),
      truth_(store_) {
  expire_leases();
}

World::~World() = default;

void World::trace(const std::string& line) const {
  if (scenario.traced) fmt::print("{:9.4f} {}\n", static_cast<double>(time.now().count()) / 1e6, line);
}

void World::require(const ShardId& shard, const std::string& problem) {
  if (!problem.empty() && !ledgers[shard].destroyed)
    throw Violation{fmt::format("[{}][{}]: {}", shard.first, shard.second, problem)};
}

Machine& World::add_machine() {
  give_new_folder(machines.emplace_back());
  return machines.back();
}

void World::give_new_folder(Machine& machine) {
  by_id_.erase(machine.id);
  // The lowest id leads, so a new one may be anywhere in the order.
  machine.id = fmt::format("{}{}", time.random.word(1, 1), ++folders_);
  by_id_[machine.id] = &machine;
  machine.files.clear();
  machine.ever_opened.clear();
  machine.metadata.reset();
}

Machine* World::machine_of(const std::string& id) {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

const Files* World::files_of(const std::string& id, const ShardId& shard) {
  const Machine* machine = machine_of(id);
  return machine != nullptr && machine->files.contains(shard) ? &machine->files.at(shard) : nullptr;
}

void World::start(Machine& machine) {
  if (machine.node) return;
  trace("start " + machine.id);
  machine.node = std::make_shared<Node>(*this, machine, std::to_string(++processes_));
}

void World::kill(Machine& machine) {
  if (!machine.node) return;
  trace("kill " + machine.id);
  std::exchange(machine.node, nullptr)->process()->alive = false;
}

std::optional<Time> World::transit() {
  if (loss > 0 && time.random.chance(loss)) return std::nullopt;
  return lateness > 0 && time.random.chance(lateness) ? time.between(10ms, 8s) : time.between(50us, 2ms);
}

void World::publish(ClusterState next) {
  store_ = std::make_shared<const ClusterState>(std::move(next));
  if (!store_is_stale) truth_ = store_;
  for (Machine& machine : machines) {
    if (machine.node) machine.node->hear_of_news();
  }
}

void World::commit(ClusterState next, bool by_primary) {
  const ClusterStatePtr before = store_;
  next.members = before->members;
  publish(std::move(next));
  check_commit(*before, by_primary);
}

void World::check_commit(const ClusterState& before, bool by_primary) {
  auto old = before.indices.begin();
  for (const auto& [name, index] : store_->indices) {
    while (old != before.indices.end() && old->first < name) ++old;
    const IndexPlacement* was =
        old != before.indices.end() && old->first == name ? old->second.placement.get() : nullptr;
    for (std::uint32_t shard = 0; was != index.placement.get() && shard < index.placement->size(); ++shard) {
      if (was != nullptr && (*was)[shard] == (*index.placement)[shard]) continue;
      if (scenario.traced)
        trace(fmt::format("v{} [{}][{}] {}", store_->version, name, shard, describe((*index.placement)[shard])));
      for (const ShardCopy& copy : (*index.placement)[shard].copies) {
        const Files* files = copy.is_active() && !copy.replaces.empty() ? files_of(copy.node, {name, shard}) : nullptr;
        if (files != nullptr && files->damaged_at_rest) require({name, shard}, "a copy has moved onto damaged files");
      }
      // A primary cannot know of damage that nothing has read yet.
      if (by_primary && was != nullptr && has_hidden_damage({name, shard}, (*was)[shard])) note_harm({name, shard});
      if ((*index.placement)[shard].blank && !store_is_stale) {
        require({name, shard}, ledgers[{name, shard}].is_whole({}) ? "" : "it is blank, and has acknowledged writes");
        note_harm({name, shard});
      }
      require_whole_copy({name, shard}, "a change of its placement");
    }
  }
}

bool World::has_hidden_damage(const ShardId& shard, const ShardPlacement& placement) {
  return std::ranges::any_of(placement.copies, [&](const ShardCopy& copy) {
    const Files* files = files_of(copy.node, shard);
    return (copy.is_active() || copy.node == placement.primary) && (files == nullptr || files->is_harmed());
  });
}

void World::renew_lease(const Member& member) {
  leases_[member.id] = time.now() + 3s;
  if (const auto listed = store_->members.find(member.id); listed != store_->members.end() && listed->second == member)
    return;
  ClusterState next = *store_;
  next.members[member.id] = member;
  publish(std::move(next));
}

void World::expire_leases() {
  time.after(500ms, [this] { expire_leases(); });
  // An etcd that comes back grants each lease its whole time again.
  if (time.now() < store_away_until + 3s) return;
  if (std::erase_if(leases_, [this](const auto& lease) { return lease.second < time.now(); }) == 0) return;
  ClusterState next = *store_;
  std::erase_if(next.members, [this](const auto& member) { return !leases_.contains(member.first); });
  publish(std::move(next));
}

void World::replace_store(ClusterState content) {
  content.members.clear();
  leases_.clear();
  publish(std::move(content));
}

void World::trust_store() {
  store_is_stale = false;
  const ClusterStatePtr before = std::exchange(truth_, store_);
  for (const auto& [shard, ledger] : ledgers) {
    // Without its node's folder, nobody can know that a shard was still blank.
    if ((*before->indices.at(shard.first).placement)[shard.second].blank) note_harm(shard);
    require_whole_copy(shard, "the store was rebuilt");
  }
}

bool World::has_whole_copy(const ShardId& shard, const Machine* but) {
  const auto index = truth_->indices.find(shard.first);
  if (index == truth_->indices.end()) return true;
  const Ledger& ledger = ledgers[shard];
  const ShardPlacement& placement = (*index->second.placement)[shard.second];
  if (const Machine* first = machine_of(placement.primary);
      placement.blank && (first == nullptr || !first->ever_opened.contains(shard)))
    return ledger.is_whole({});
  return std::ranges::any_of(placement.copies, [&](const ShardCopy& copy) {
    const Files* files = files_of(copy.node, shard);
    return copy.in_sync && files != nullptr && machine_of(copy.node) != but && ledger.is_whole(*files);
  });
}

void World::require_whole_copy(const ShardId& shard, std::string_view after) {
  if (!has_whole_copy(shard)) require(shard, fmt::format("no copy that is in sync is whole after {}", after));
  const IndexEntry* index = truth_->same_index(shard.first, shard.first);
  if (index == nullptr) return;
  for (const ShardCopy& copy : (*index->placement)[shard.second].copies) {
    const Files* files = copy.in_sync ? files_of(copy.node, shard) : nullptr;
    if (files != nullptr && !files->is_harmed() && !ledgers[shard].is_whole(*files))
      require(shard, fmt::format("the copy on {} is in sync, and lacks a write after {}", copy.node, after));
  }
}

void World::note_harm(const ShardId& shard) {
  if (has_whole_copy(shard) || std::exchange(ledgers[shard].destroyed, true)) return;
  trace(fmt::format("[{}][{}] is destroyed", shard.first, shard.second));
  ++outcome.shards_destroyed;
}

std::string describe(const ShardPlacement& shard) {
  constexpr const char* states[] = {"started", "leaving", "recovering", "emptying", "absent"};
  std::string text = fmt::format("term {}, primary {}, of {}:", shard.primary_term, shard.primary, shard.wanted);
  for (const ShardCopy& copy : shard.copies) {
    text += fmt::format(" {}({}{}{}{}{}{})", copy.node, states[static_cast<int>(copy.state)],
                        copy.in_sync ? " in sync" : "", copy.replaces.empty() ? "" : " for ", copy.replaces,
                        copy.failure.empty() ? "" : " failed", copy.trouble.empty() ? "" : " troubled");
  }
  return text;
}

}  // namespace troupe::simulation
