#include "tests/simulation/operator.hpp"

#include <algorithm>
#include <utility>

#include "actors/cluster/state/rebuild.hpp"
#include "tests/simulation/model_disk.hpp"

namespace troupe::simulation {
namespace {

constexpr const char* exclusion = "cluster.routing.allocation.exclude._id";

}  // namespace

void Operator::request(Node::Change change) {
  const auto& node = world_.machines[world_.time.random.below(world_.machines.size())].node;
  if (!node || !node->state() || world_.store_is_stale) return;
  const auto and_derive = [&world = world_, change = std::move(change)](ClusterState& next) {
    if (world.store_is_stale) return;
    change(next);
    next.derive({});
  };
  node->later({}, [&node = *node, and_derive] { node.update(and_derive, [](const Result<Done>&) {}); });
}

ShardId Operator::any_shard() {
  return std::next(world_.ledgers.begin(), world_.time.random.below(world_.ledgers.size()))->first;
}

void Operator::create_indices(std::uint32_t count) {
  test::Random& random = world_.time.random;
  std::vector<IndexMetadataPtr> indices;
  for (; count > 0; --count) {
    const std::string name = fmt::format("i{:04}", created_++);
    IndexMetadata index{.name = name, .uuid = name, .shard_count = random.chance(0.7) ? 1U : 2U};
    index.settings.values["index.number_of_replicas"] = random.pick<std::string>({"0", "1", "1", "1", "2", "2"});
    index.settings.values["index.unassigned.node_left.delayed_timeout"] = random.pick<std::string>({"0s", "2s", "10s"});
    indices.push_back(std::make_shared<const IndexMetadata>(std::move(index)));
  }
  request([indices, &world = world_](ClusterState& next) {
    for (const IndexMetadataPtr& index : indices) {
      next.indices[index->name].metadata = index;
      for (std::uint32_t shard = 0; shard < index->shard_count; ++shard) world.ledgers[{index->name, shard}];
    }
  });
}

void Operator::plan_a_move() {
  test::Random& random = world_.time.random;
  const std::string id = world_.machines[random.below(world_.machines.size())].id;
  const std::uint32_t kind = random.below(3);
  if (kind == 0) return world_.start(world_.add_machine());
  if (kind == 1) return request([id](ClusterState& next) { next.persistent_settings.values[exclusion] = id; });
  request([id, shard = any_shard(), choice = random.below(6)](ClusterState& next) {
    if (!next.members.contains(id) || !next.indices.contains(shard.first)) return;
    edit_shard(next, shard, [&](ShardPlacement& placement) {
      const std::vector<std::string> sources = placement.readers();
      if (!sources.empty() && placement.copy_on(id) == nullptr && placement.copies.size() <= placement.wanted)
        add_copy(placement, next.members.at(id), sources[choice % sources.size()]);
    });
  });
}

void Operator::meddle() {
  test::Random& random = world_.time.random;
  const std::uint32_t kind = random.below(6);
  if (kind == 0) return create_indices(1);
  request([kind, shard = any_shard(), choice = random.below(6), now = world_.time.millis()](ClusterState& next) {
    if (!next.indices.contains(shard.first)) return;
    if (kind == 1) {
      next.edit(shard.first).settings.values["index.number_of_replicas"] = std::to_string(choice % 3);
    } else if (kind <= 3) {
      next.edit(shard.first).closed = choice < 2;
    } else if (kind == 4) {
      edit_shard(next, shard, retry_failed_copies);
    } else {
      edit_shard(next, shard, [&](ShardPlacement& placement) {
        if (!placement.copies.empty())
          cancel_copy(placement, std::string(placement.copies[choice % placement.copies.size()].node), now);
      });
    }
  });
}

void Operator::rebuild_store() {
  world_.trace("the store is rebuilt");
  std::vector<FolderSummary> folders;
  for (Machine& machine : world_.machines) {
    world_.kill(machine);
    if (!machine.metadata) continue;
    FolderSummary& folder = folders.emplace_back(FolderSummary{machine.id, *machine.metadata});
    for (auto& [shard, files] : machine.files) {
      // The command syncs a copy before it counts its writes.
      files.durable = files.writes.size();
      const WriteHistory history = history_of(files.writes, world_.stride);
      if (!files.is_harmed()) folder.copies[shard] = {history.term_of(history.max_seq_no), history.max_seq_no};
    }
  }
  ClusterState rebuilt = rebuild_state(folders).state;
  rebuilt.derive({});
  for (const auto& [name, index] : rebuilt.indices) {
    for (std::uint32_t shard = 0; world_.scenario.traced && shard < index.placement->size(); ++shard)
      world_.trace(fmt::format("rebuilt [{}][{}] {}", name, shard, describe((*index.placement)[shard])));
  }
  world_.replace_store(std::move(rebuilt));
  world_.trust_store();
  for (Machine& machine : world_.machines) world_.start(machine);
}

void Operator::lift_filters() {
  request([](ClusterState& next) { next.persistent_settings.values.erase(exclusion); });
}

void Operator::force_primary(const ShardId& shard) {
  const Machine* best = &world_.machines.front();
  bool has_files = false;
  for (const Machine& machine : world_.machines) {
    const auto files = machine.files.find(shard);
    if (files == machine.files.end() || files->second.is_harmed()) continue;
    best = &machine;
    has_files = true;
  }
  request([shard, id = best->id, has_files, now = world_.time.millis()](ClusterState& next) {
    if (!next.members.contains(id)) return;
    edit_shard(next, shard, [&](ShardPlacement& placement) {
      if (placement.is_led() || placement.count(ShardCopy::State::emptying) > 0) return;
      has_files ? force_stale_primary(placement, next.members.at(id))
                : force_empty_primary(placement, next.members.at(id), now);
    });
  });
}

}  // namespace troupe::simulation
