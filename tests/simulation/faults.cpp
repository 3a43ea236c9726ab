#include "tests/simulation/faults.hpp"

#include <algorithm>
#include <utility>

namespace troupe::simulation {

Faults::Faults(World& world, Operator& admin)
    : world_(world), admin_(admin), merciless_(world.time.random.chance(0.1)) {
  while (kinds_.size() < 2) {
    for (const Fault kind :
         {&Faults::kill, &Faults::kill, &Faults::cut_power, &Faults::cut_all_power, &Faults::freeze, &Faults::mute,
          &Faults::cut_off_etcd, &Faults::spoil_network, &Faults::stop_etcd, &Faults::restore_etcd, &Faults::damage,
          &Faults::fill_disk, &Faults::hang_disk, &Faults::wipe, &Faults::move, &Faults::meddle}) {
      if (world.scenario.nodes != 0 || world.time.random.chance(0.5)) kinds_.push_back(kind);
    }
  }
}

void Faults::run_until(Time end, Time pause) {
  Timeline& time = world_.time;
  end_ = end;
  if (time.now() >= end) return;
  // Half of them come so close together that the second meets the cluster in the midst of its answer to the first.
  time.after(time.between({}, time.random.chance(0.5) ? 20ms : 4 * pause),
             [this, end, pause] { run_until(end, pause); });
  if (!world_.store_is_stale) backups_.push_back(world_.store());
  ++world_.outcome.faults;
  (this->*time.random.pick(kinds_))(world_.machines[time.random.below(world_.machines.size())]);
}

Time Faults::some_time_later() {
  Timeline& time = world_.time;
  return std::min(end_, time.now() + time.between({}, time.random.pick<Time>({100ms, 2s, 6s, 15s})));
}

void Faults::restart_later(Machine& machine) {
  world_.time.after(some_time_later() - world_.time.now(), [&world = world_, &machine] { world.start(machine); });
}

void Faults::kill(Machine& machine) {
  world_.kill(machine);
  // What the process had not written yet is gone.
  for (auto& [shard, files] : machine.files)
    files.writes.resize(world_.time.random.between(files.durable, files.writes.size()));
  restart_later(machine);
}

void Faults::cut_power(Machine& machine) {
  kill(machine);
  for (auto& [shard, files] : machine.files) files.writes.resize(files.durable);
}

void Faults::cut_all_power(Machine& /*machine*/) {
  if (!world_.time.random.chance(0.3)) return;
  for (Machine& machine : world_.machines) cut_power(machine);
}

void Faults::freeze(Machine& machine) {
  if (!machine.node) return;
  world_.trace("freeze " + machine.id);
  Time& until = machine.node->process()->frozen_until;
  until = std::max(until, some_time_later());
}

void Faults::mute(Machine& machine) {
  const Time until = some_time_later();
  const bool inbound = world_.time.random.chance(0.5);
  world_.trace(fmt::format("partition {} {}", inbound ? "towards" : "from", machine.id));
  for (Machine& other : world_.machines) {
    if (&other != &machine && world_.time.random.chance(0.7))
      (inbound ? other.muted_until[&machine] : machine.muted_until[&other]) = until;
  }
}

void Faults::cut_off_etcd(Machine& machine) {
  world_.trace("no etcd for " + machine.id);
  machine.off_etcd_until = some_time_later();
}

void Faults::spoil_network(Machine& /*machine*/) {
  world_.trace("messages get lost and late");
  world_.loss = world_.time.random.pick<double>({0, 0.01, 0.1});
  world_.lateness = world_.time.random.pick<double>({0, 0.02, 0.2});
  world_.time.after(some_time_later() - world_.time.now(), [&world = world_] { world.loss = world.lateness = 0; });
}

void Faults::stop_etcd(Machine& /*machine*/) {
  world_.trace("etcd is away");
  world_.store_away_until = some_time_later();
}

// Only a node that has seen something newer can know, so the backup is older than what each folder has.
void Faults::restore_etcd(Machine& /*machine*/) {
  if (world_.store_is_stale) return;
  const ClusterStatePtr backup = backups_[backups_.size() - 1 - world_.time.random.skewed(backups_.size())];
  const auto can_tell = [&](const Machine& machine) {
    // A real node takes over no news while it commits.
    if (machine.node && machine.node->compared_version().value_or(UINT64_MAX) <= backup->version) return false;
    return !machine.metadata || machine.metadata->version > backup->version;
  };
  const auto has_newest = [&](const Machine& machine) {
    return machine.metadata && machine.metadata->indices.size() == world_.truth().indices.size();
  };
  // A new node cannot know, and would start a blank shard as it would create an index.
  const auto is_blank = [](const auto& index) {
    return std::ranges::any_of(*index.second.placement, &ShardPlacement::blank);
  };
  if (std::ranges::any_of(backup->indices, is_blank)) return;
  if (!std::ranges::all_of(world_.machines, can_tell) || std::ranges::none_of(world_.machines, has_newest)) return;
  world_.trace(fmt::format("etcd is restored to v{}", backup->version));
  world_.store_is_stale = true;
  world_.replace_store(*backup);
  const Time repaired = some_time_later();
  if (world_.time.random.chance(0.5)) overtake_until(repaired - 1s);
  world_.time.after(repaired - world_.time.now(), [this] {
    world_.breaks(Breach::any_store_is_followed) ? world_.trust_store() : admin_.rebuild_store();
  });
}

// A new node commits whenever it starts, so the restored store passes the version that the others have seen.
void Faults::overtake_until(Time end) {
  for (Machine& machine : world_.machines) machine.off_etcd_until = std::max(machine.off_etcd_until, end);
  Machine& newcomer = world_.add_machine();
  world_.start(newcomer);
  for (Time delay = 120ms; world_.time.now() + delay < std::min(end, world_.time.now() + 3s); delay += 120ms) {
    world_.time.after(delay, [&world = world_, &newcomer] {
      world.kill(newcomer);
      world.start(newcomer);
    });
  }
}

bool Faults::may_destroy(Machine& machine, const ShardId& shard) {
  return merciless_ || world_.has_whole_copy(shard, &machine);
}

void Faults::damage(Machine& machine) {
  if (machine.files.empty()) return;
  auto& [shard, files] = *std::next(machine.files.begin(), world_.time.random.below(machine.files.size()));
  if (!may_destroy(machine, shard)) return;
  const bool hidden = world_.time.random.chance(0.6);
  world_.trace(
      fmt::format("[{}][{}] on {} is {}", shard.first, shard.second, machine.id, hidden ? "damaged" : "unreadable"));
  (hidden ? files.damaged : files.unreadable) = true;
  const IndexEntry* index = world_.truth().same_index(shard.first, shard.first);
  const bool runs = machine.node && machine.node->copy_of(shard);
  files.damaged_at_rest |=
      hidden && !runs && index != nullptr && (*index->placement)[shard.second].copy_on(machine.id) == nullptr;
  world_.note_harm(shard);
}

void Faults::fill_disk(Machine& machine) {
  world_.trace("full disk on " + machine.id);
  machine.full_until = some_time_later();
}

void Faults::hang_disk(Machine& machine) {
  if (world_.time.now() < machine.hung_until) return;
  world_.trace("hung disk on " + machine.id);
  machine.hung_since = world_.time.now();
  machine.hung_until = some_time_later();
}

void Faults::wipe(Machine& machine) {
  const auto may_go = [&](const auto& ledger) { return may_destroy(machine, ledger.first); };
  const auto knows_the_indices = [&](const Machine& other) {
    return &other != &machine && other.metadata && other.metadata->lineage.era() == world_.truth().lineage.era() &&
           other.metadata->indices.size() == world_.truth().indices.size();
  };
  if (std::ranges::none_of(world_.machines, knows_the_indices) || !std::ranges::all_of(world_.ledgers, may_go)) return;
  kill(machine);
  // The whole folder; or the shards, with or without the record that they were there.
  const std::uint32_t extent = world_.time.random.below(3);
  world_.trace(fmt::format("{} is wiped ({})", machine.id, extent));
  machine.files.clear();
  if (extent > 0) machine.ever_opened.clear();
  if (extent > 1) world_.give_new_folder(machine);
  for (const auto& [shard, ledger] : world_.ledgers) world_.note_harm(shard);
}

}  // namespace troupe::simulation
