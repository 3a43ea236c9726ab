#include "actors/services/allocation/reroute.hpp"

#include <algorithm>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/shard_change.hpp"
#include "actors/services/allocation/lookup.hpp"

namespace troupe {
namespace {

using CommandKind = RerouteCommand::Kind;

/// One command on its shard. Each step changes the shard only if its verdicts permit.
class CommandRun {
 public:
  CommandRun(const ClusterState& state, const RerouteCommand& command, const IndexMetadata& index,
             ShardPlacement& shard, std::int64_t now_millis)
      : state_(state), command_(command), index_(index), shard_(shard), now_(now_millis) {}

  std::vector<Verdict> run() {
    if (!state_.members.contains(command_.node)) return refuse("node [{}] has left the cluster", command_.node);
    if (command_.kind == CommandKind::move) return move();
    if (command_.kind == CommandKind::cancel) return cancel();
    return command_.kind == CommandKind::allocate_replica ? allocate_replica() : force_primary();
  }

 private:
  const Member& target() const { return state_.members.at(command_.node); }
  std::string shard_name() const { return fmt::format("[{}][{}]", command_.index, command_.shard); }
  std::string node_name(const std::string& id) const {
    return state_.members.contains(id) ? state_.members.at(id).name : id;
  }

  template <class... Args>
  std::vector<Verdict> refuse(fmt::format_string<const Args&...> pattern, const Args&... args) const {
    return {refusal_of(command_, fmt::format(pattern, args...))};
  }

  std::vector<Verdict> consent(std::string why) const {
    Verdict verdict = refusal_of(command_, std::move(why));
    verdict.decision = Decision::yes;
    return {verdict};
  }

  std::vector<Verdict> add_copy_if_permitted() {
    ClusterLoad load(state_);
    const Proposal proposal{
        {index_, static_cast<std::uint32_t>(command_.shard), shard_}, Proposal::Purpose::command, command_.from_node};
    std::vector<Verdict> verdicts = verdicts_on(load, proposal, *load.node(command_.node));
    if (permits(worst_of(verdicts))) add_copy(shard_, target(), command_.from_node);
    return verdicts;
  }

  std::vector<Verdict> move() {
    const ShardCopy* source = shard_.copy_on(command_.from_node);
    if (source == nullptr)
      return refuse("can't move {}, failed to find it on node [{}]", command_.shard, node_name(command_.from_node));
    if (!shard_.is_led() || !source->is_active()) return refuse("can't move {}, shard is not started", command_.shard);
    if (is_departing(shard_, *source)) return refuse("can't move {}, shard is already relocating", command_.shard);
    return add_copy_if_permitted();
  }

  std::vector<Verdict> cancel() {
    if (shard_.copy_on(command_.node) == nullptr)
      return refuse("can't cancel {}, failed to find it on node [{}]", command_.shard, target().name);
    if (shard_.primary == command_.node && !command_.allow_primary)
      return refuse("can't cancel {} on node [{}], shard is primary and started", command_.shard, target().name);
    cancel_copy(shard_, command_.node, now_);
    return consent(fmt::format("shard {} on node [{}] can be cancelled", command_.shard, target().name));
  }

  std::vector<Verdict> allocate_replica() {
    if (!shard_.is_led()) {
      return refuse("trying to allocate a replica shard {}, while corresponding primary shard is still unassigned",
                    shard_name());
    }
    const std::size_t assigned = std::ranges::count_if(shard_.copies, [&](const ShardCopy& copy) {
      return copy.state != ShardCopy::State::absent && copy.trouble.empty() && !is_departing(shard_, copy);
    });
    if (assigned >= shard_.wanted)
      return refuse("all copies of {} are already assigned. Use the move allocation command instead", shard_name());
    std::vector<Verdict> verdicts = add_copy_if_permitted();
    // The new copy takes a place that was kept for a node that has left, unless another is free.
    const std::size_t kept = std::ranges::count_if(shard_.copies, &ShardCopy::awaited);
    if (permits(worst_of(verdicts)) && assigned + kept >= shard_.wanted)
      std::ranges::find_if(shard_.copies, &ShardCopy::awaited)->awaited = false;
    return verdicts;
  }

  std::vector<Verdict> force_primary() {
    if (shard_.is_led()) return refuse("primary {} is already assigned", shard_name());
    const bool empty = command_.kind == CommandKind::allocate_empty_primary;
    // A shard that no node has been allowed to take has nothing to lose.
    if (!command_.accept_data_loss && !shard_.copies.empty()) {
      return refuse(
          "allocating {} primary for {} can result in data loss. Please confirm by setting the accept_data_loss "
          "parameter to true",
          std::string_view(empty ? "an empty" : "a stale"), shard_name());
    }
    empty ? force_empty_primary(shard_, target(), now_) : force_stale_primary(shard_, target());
    return consent("ignore deciders");
  }

  const ClusterState& state_;
  const RerouteCommand& command_;
  const IndexMetadata& index_;
  ShardPlacement& shard_;
  std::int64_t now_;
};

}  // namespace

Verdict refusal_of(const RerouteCommand& command, std::string why) {
  const bool allocates = command.kind >= CommandKind::allocate_replica;
  return {fmt::format("{}{}", command.name(), allocates ? " (allocation command)" : "_allocation_command"),
          Decision::no, std::move(why)};
}

std::vector<Verdict> apply_command(ClusterState& state, const RerouteCommand& command, std::int64_t now_millis) {
  const IndexEntry& index = index_with_shard(state, command.index, command.shard);
  IndexPlacement placement = *index.placement;
  std::vector<Verdict> verdicts =
      CommandRun(state, command, *index.metadata, placement[command.shard], now_millis).run();
  keep_placement(state.indices.at(command.index).placement, std::move(placement));
  return verdicts;
}

void retry_failed_shards(ClusterState& state) {
  for (auto& [name, index] : state.indices) {
    IndexPlacement placement = *index.placement;
    for (ShardPlacement& shard : placement) retry_failed_copies(shard);
    keep_placement(index.placement, std::move(placement));
  }
}

}  // namespace troupe
