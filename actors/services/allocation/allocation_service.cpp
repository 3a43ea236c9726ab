#include "actors/services/allocation/allocation_service.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <set>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "actors/net/peers.hpp"
#include "actors/services/allocation/lookup.hpp"
#include "actors/services/allocation/procedures.hpp"
#include "actors/shards/shard_host.hpp"
#include "base/fiber.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// `command` names its nodes as the operator did.
Error refused_command(const RerouteCommand& command, const std::vector<Verdict>& verdicts) {
  using enum RerouteCommand::Kind;
  const std::string label = fmt::format("{}{}", command.name(), command.kind <= cancel ? "_allocation" : "");
  if (verdicts.size() == 1) return illegal_argument("[{}] {}", label, verdicts.front().explanation);
  std::string reasons;
  for (const Verdict& verdict : verdicts) {
    if (!permits(verdict.decision)) reasons += fmt::format("[NO({})]", verdict.explanation);
  }
  if (command.kind == move) {
    return illegal_argument("[{}] can't move {}, from [{}], to [{}], since its not allowed, reason: {}", label,
                            command.shard, command.from_node, command.node, reasons);
  }
  return illegal_argument("[{}] allocation of [{}][{}] on node [{}] is not allowed, reason: {}", label, command.index,
                          command.shard, command.node, reasons);
}

void log_data_loss(const Reroute& request, const Rerouted& done) {
  for (std::size_t i = 0; i < request.commands.size(); ++i) {
    const RerouteCommand& command = request.commands[i];
    if (!command.accept_data_loss || !permits(worst_of(done.verdicts[i]))) continue;
    spdlog::warn("{} has made node {} the primary of [{}][{}], which may lose acknowledged writes", command.name(),
                 Json(command.node).dump(), command.index, command.shard);
  }
}

}  // namespace

AllocationService::AllocationService(const DataFolder& data, Cluster& cluster, Peers& peers, const ShardHost& host,
                                     const HealthService& health)
    : data_(data), cluster_(cluster), peers_(peers), health_(health) {
  peers.serve(procedures::list_stores, std::bind_front(&AllocationService::own_stores, this));
  peers.serve(procedures::list_recoveries, [&host](Done /*request*/) { return host.recoveries(); });
}

AllocationExplanation AllocationService::explain(const std::optional<CopyChoice>& choice) const {
  AllocationExplanation explanation{cluster_.state()};
  choice ? choose_copy(explanation, *choice) : choose_unassigned(explanation);
  std::vector<ShardStore> stores;
  if (explanation.copy.primary && explanation.copy.state == CopyState::unassigned) {
    const ShardAddress shard = ShardAddress::of(*explanation.index.metadata, explanation.shard);
    for (const auto& [node, reply] : peers_.call_each(procedures::list_stores, cluster_.select_nodes(), {shard}))
      stores.insert(stores.end(), reply.value.begin(), reply.value.end());
  }
  explain_copy(explanation, stores, now_millis());
  return explanation;
}

void AllocationService::choose_unassigned(AllocationExplanation& explanation) const {
  for (const auto& [name, index] : explanation.state->indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      const std::vector<ShownCopy> copies = health_.copies(*explanation.state, index, shard);
      const auto copy = std::ranges::find(copies, CopyState::unassigned, &ShownCopy::state);
      if (copy == copies.end() || (explanation.index.metadata && !copy->primary)) continue;
      explanation.index = index;
      explanation.shard = shard;
      explanation.copy = *copy;
      if (copy->primary) return;
    }
  }
  if (!explanation.index.metadata) throw illegal_argument("unable to find any unassigned shards to explain");
}

void AllocationService::choose_copy(AllocationExplanation& explanation, const CopyChoice& choice) const {
  explanation.index = index_with_shard(*explanation.state, choice.index, choice.shard);
  explanation.shard = static_cast<std::uint32_t>(choice.shard);
  const std::string node = choice.node ? resolve_node(cluster_, *choice.node) : "";
  std::vector<ShownCopy> copies = health_.copies(*explanation.state, explanation.index, explanation.shard);
  std::erase_if(copies, [&](const ShownCopy& copy) {
    return copy.primary != choice.primary || (choice.node && copy.node != node);
  });
  if (copies.empty() && !choice.node)
    throw illegal_argument("unable to find any shards to explain: [{}] has no replicas", choice.index);
  if (copies.empty()) {
    throw illegal_argument("unable to find {} shard assigned to node [{}]", choice.primary ? "primary" : "a replica",
                           *choice.node);
  }
  explanation.copy = std::ranges::max(copies, {}, [](const ShownCopy& copy) {
    return std::pair(copy.state == CopyState::unassigned, copy.state == CopyState::started);
  });
}

Rerouted AllocationService::reroute(const Reroute& request) {
  std::vector<RerouteCommand> resolved = request.commands;
  std::vector<std::optional<Verdict>> lacks;
  for (RerouteCommand& command : resolved) {
    if (command.kind == RerouteCommand::Kind::move) command.from_node = resolve_node(cluster_, command.from_node);
    command.node = resolve_node(cluster_, command.node);
    lacks.push_back(lack_of_files(command));
  }
  Rerouted done;
  const auto change = [&](ClusterState& next) {
    done.verdicts.clear();
    if (request.retry_failed) retry_failed_shards(next);
    for (std::size_t i = 0; i < resolved.size(); ++i) {
      checkpoint();
      done.verdicts.push_back(lacks[i] ? std::vector{*lacks[i]} : apply_command(next, resolved[i], now_millis()));
      if (!request.explain && !permits(worst_of(done.verdicts.back())))
        throw refused_command(request.commands[i], done.verdicts.back());
    }
    plan_placement(next, now_millis());
    plan_moves(next);
  };
  if (request.dry_run) {
    ClusterState trial = *cluster_.state();
    change(trial);
    done.state = std::make_shared<const ClusterState>(std::move(trial));
  } else {
    done.state = cluster_.update(change);
    log_data_loss(request, done);
  }
  return done;
}

std::optional<Verdict> AllocationService::lack_of_files(const RerouteCommand& command) const {
  if (command.kind != RerouteCommand::Kind::allocate_stale_primary) return std::nullopt;
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry& index = index_with_shard(*state, command.index, command.shard);
  if ((*index.placement)[command.shard].is_led())
    return refusal_of(command, fmt::format("primary [{}][{}] is already assigned", command.index, command.shard));
  const std::vector<ShardStore> stores =
      peers_.call(procedures::list_stores, command.node, {ShardAddress::of(*index.metadata, command.shard)});
  if (!stores.empty() && !stores.front().damage) return std::nullopt;
  const std::string place =
      fmt::format("for shard [{}] of index [{}] found on node [{}]", command.shard, command.index, command.node);
  return refusal_of(command, stores.empty() ? "No data " + place
                                            : fmt::format("Damaged data {}: {}", place, stores.front().damage->reason));
}

ShardStores AllocationService::stores(std::span<const IndexEntry> indices,
                                      std::span<const Health::Status> statuses) const {
  ShardStores stores;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      if (std::ranges::count(statuses, health_.of_shard(index, shard).status()) > 0)
        stores.shards.push_back(ShardAddress::of(*index.metadata, shard));
    }
  }
  if (!stores.shards.empty())
    stores.by_node = peers_.call_each(procedures::list_stores, cluster_.select_nodes(), stores.shards);
  return stores;
}

std::vector<ShardStore> AllocationService::own_stores(const std::vector<ShardAddress>& shards) const {
  const ClusterStatePtr state = cluster_.state();
  std::vector<ShardStore> stores;
  // It may read whole shards, which must not hold up the syncs of writes.
  this_job::run_blocking(Runtime::Pool::merge, [&] {
    for (const ShardAddress& shard : shards) {
      const IndexEntry* index = state->same_index(shard.index, shard.uuid);
      if (index == nullptr) continue;
      if (auto store = inspect_store(data_, shard, index->placement->at(shard.shard)))
        stores.push_back(std::move(*store));
    }
  });
  return stores;
}

std::vector<CopyRecovery> AllocationService::recoveries(std::span<const IndexEntry> indices, bool active_only) const {
  std::set<std::string_view> uuids;
  for (const IndexEntry& index : indices) uuids.insert(index.metadata->uuid);
  std::vector<CopyRecovery> all;
  for (auto& [node, reply] : peers_.call_each(procedures::list_recoveries, cluster_.select_nodes(), {})) {
    for (RecoveryProgress& progress : reply.value) {
      if (uuids.contains(progress.shard.uuid) && !(active_only && progress.stage == RecoveryProgress::Stage::done))
        all.push_back({node, std::move(progress)});
    }
  }
  std::ranges::stable_sort(all, {}, [](const CopyRecovery& copy) {
    const RecoveryProgress& progress = copy.progress;
    return std::tuple(std::string_view(progress.shard.index), progress.shard.shard, !progress.primary);
  });
  return all;
}

}  // namespace troupe
