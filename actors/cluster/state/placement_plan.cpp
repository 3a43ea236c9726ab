// Any node may plan: a plan only takes effect by compare-and-swap on the state that it was made from. Whatever the
// members seem to be, it keeps one invariant: a shard that has had a primary always lists an in-sync copy, and no copy
// becomes in-sync here but a new shard's first.

#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "actors/cluster/state/placement_plan.hpp"
#include "base/number_text.hpp"
#include "index/metadata/index_definition.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

using CopyStatus = ShardCopy::State;

/// An earlier release took any value for these settings, and a plan must not fail on one that it stored.
std::optional<std::string> stored_word(const Settings& settings, const std::string& name) {
  const Json* value = settings.find(name);
  return value != nullptr && value->is_string() ? std::optional(absl::AsciiStrToLower(value->string())) : std::nullopt;
}

/// Moves that even out the nodes wait while this many copies recover.
std::size_t most_rebalancing_recoveries(const Settings& settings) {
  const std::string most =
      stored_word(settings, "cluster.routing.allocation.cluster_concurrent_rebalance").value_or("");
  return most == "-1" ? SIZE_MAX : parse_number<std::size_t>(most).value_or(2);
}

/// Until when the place of an absent copy is kept.
std::int64_t kept_until_millis(const ShardCopy& copy, const IndexMetadata& index) {
  const auto delay = index.settings.duration("index.unassigned.node_left.delayed_timeout", std::chrono::minutes(1));
  return copy.absent_since_millis + std::chrono::ceil<std::chrono::milliseconds>(delay).count();
}

class PlacementPlanner {
 public:
  PlacementPlanner(const ClusterState& state, std::int64_t now_millis)
      : members_(state.members), settings_(state.settings), now_(now_millis) {
    for (const auto& [id, member] : members_) load_[id] = 0;
    for (const auto& [name, index] : state.indices) {
      if (!index.placement || index.metadata->closed) continue;
      for (const ShardPlacement& shard : *index.placement) count(shard, 1);
    }
  }

  /// Every shard has the copies that it can have, each on the process that it was assigned to.
  bool is_settled(const IndexPlacement& placement, const IndexMetadata& index) const {
    const std::size_t possible = std::min<std::size_t>(index.replica_count() + 1, members_.size());
    const auto stays = [&](const ShardCopy& copy) { return copy.state != CopyStatus::absent && is_running(&copy); };
    return !index.closed && std::ranges::all_of(placement, [&](const ShardPlacement& shard) {
      return !shard.primary.empty() && shard.copies.size() == possible && std::ranges::all_of(shard.copies, stays);
    });
  }

  /// No move of a copy would even out the nodes.
  bool is_even() const {
    if (load_.empty()) return true;
    const auto [least, most] = std::ranges::minmax_element(load_, {}, [](const auto& node) { return node.second; });
    return most->second < least->second + 2;
  }

  void settle(ShardPlacement& shard, const IndexMetadata& index) {
    if (shard.copies.empty()) place_new(shard);
    count(shard, -1);
    if (!is_running(shard.copy_on(shard.primary))) appoint_primary(shard);
    if (!shard.primary.empty()) {
      follow_members(shard, index);
      trim(shard, index.replica_count() + 1);
      if (shard.copies.size() <= index.replica_count() && may_assign(index)) fill(shard, index.replica_count() + 1);
    }
    count(shard, 1);
  }

  /// The copies of a closed index stop at different writes, so opening it must appoint a primary anew.
  void rest(ShardPlacement& shard, const IndexMetadata& /*index*/) {
    if (shard.copies.empty()) place_new(shard);
    for (ShardCopy& copy : shard.copies) copy.incarnation.clear();
    shard.failed_term = 0;
  }

  /// Adds a copy on the emptiest node if that evens the load; `trim` drops the other once this one is in sync.
  void rebalance(ShardPlacement& shard, const IndexMetadata& index) {
    const bool whole = !shard.primary.empty() && shard.copies.size() == index.replica_count() + 1 &&
                       shard.in_sync_count() == shard.copies.size();
    if (!whole || recoveries_ >= most_recoveries_) return;
    const std::string target = emptiest_node_without(shard);
    if (target.empty() || load_[fullest_copy(shard)->node] < load_[target] + 2) return;
    const std::string_view moved = fullest_copy(shard)->node == shard.primary ? "primaries" : "replicas";
    if (!may_assign(index) || !allows(index, "routing.rebalance.enable", moved)) return;
    count(shard, -1);
    assign(shard.copies.emplace_back(ShardCopy{target}), CopyStatus::recovering);
    count(shard, 1);
  }

 private:
  /// Whether `setting`, of the index or else of the cluster, names all copies or these.
  bool allows(const IndexMetadata& index, const std::string& setting, std::string_view copies) const {
    const std::string value = stored_word(index.settings, "index." + setting)
                                  .value_or(stored_word(settings_, "cluster." + setting).value_or("all"));
    return value == "all" || value == copies;
  }

  bool may_assign(const IndexMetadata& index) const { return allows(index, "routing.allocation.enable", "replicas"); }

  void count(const ShardPlacement& shard, int sign) {
    for (const ShardCopy& copy : shard.copies) {
      if (copy.state == CopyStatus::absent) continue;
      load_[copy.node] += sign;
      if (copy.node == shard.primary) primaries_[copy.node] += sign;
      if (copy.state == CopyStatus::recovering) recoveries_ += sign;
    }
  }

  /// A process that has restarted may have lost what it had not synced.
  bool is_running(const ShardCopy* copy) const {
    const auto member = copy == nullptr ? members_.end() : members_.find(copy->node);
    return member != members_.end() && member->second.incarnation == copy->incarnation;
  }

  void assign(ShardCopy& copy, CopyStatus status) const {
    copy = {copy.node, status, random_uuid(), members_.at(copy.node).incarnation};
  }

  std::string emptiest_node_without(const ShardPlacement& shard) {
    std::string best;
    const auto weight = [&](const std::string& id) {
      return std::pair(load_[id], shard.copies.empty() ? primaries_[id] : 0);
    };
    for (const auto& [id, member] : members_) {
      if (shard.copy_on(id) == nullptr && (best.empty() || weight(id) < weight(best))) best = id;
    }
    return best;
  }

  /// A replica, where the loads are equal.
  std::vector<ShardCopy>::iterator fullest_copy(ShardPlacement& shard) {
    return std::ranges::max_element(shard.copies, {}, [&](const ShardCopy& copy) {
      return std::pair(load_[copy.node], copy.node != shard.primary);
    });
  }

  void place_new(ShardPlacement& shard) {
    shard.primary = emptiest_node_without(shard);
    if (shard.primary.empty()) return;
    assign(shard.copies.emplace_back(ShardCopy{shard.primary}), CopyStatus::in_sync);
    count(shard, 1);
  }

  void appoint_primary(ShardPlacement& shard) {
    const auto merit = [&](const ShardCopy& copy) {
      const bool eligible = copy.state == CopyStatus::in_sync && members_.contains(copy.node);
      return std::tuple(eligible, is_running(&copy), copy.node == shard.primary, -primaries_[copy.node]);
    };
    const auto chosen = std::ranges::max_element(shard.copies, {}, merit);
    if (chosen == shard.copies.end() || !std::get<0>(merit(*chosen))) return shard.primary.clear();
    shard.primary = chosen->node;
    ++shard.primary_term;
    chosen->incarnation = members_.at(chosen->node).incarnation;
    for (ShardCopy& copy : shard.copies) {
      if (copy.node != shard.primary && members_.contains(copy.node)) assign(copy, CopyStatus::recovering);
    }
  }

  void follow_members(ShardPlacement& shard, const IndexMetadata& index) const {
    for (ShardCopy& copy : shard.copies) {
      if (members_.contains(copy.node)) {
        if (copy.state == CopyStatus::absent || !is_running(&copy)) assign(copy, CopyStatus::recovering);
      } else if (copy.state != CopyStatus::absent) {
        copy.state = CopyStatus::absent;
        copy.absent_since_millis = now_;
      }
    }
    std::erase_if(shard.copies, [&](const ShardCopy& copy) {
      return copy.state == CopyStatus::absent && now_ >= kept_until_millis(copy, index);
    });
  }

  /// One recovering copy beyond `wanted` is a move, and stays.
  void trim(ShardPlacement& shard, std::size_t wanted) {
    while (shard.copies.size() > wanted) {
      const auto least = std::ranges::max_element(shard.copies, {}, &ShardCopy::state);

      if (least->state == CopyStatus::recovering && shard.copies.size() == wanted + 1 &&
          shard.in_sync_count() == wanted)
        return;
      shard.copies.erase(least->state == CopyStatus::in_sync ? fullest_copy(shard) : least);
      if (shard.copy_on(shard.primary) == nullptr) appoint_primary(shard);
    }
  }

  void fill(ShardPlacement& shard, std::size_t wanted) {
    while (shard.copies.size() < wanted) {
      const std::string node = emptiest_node_without(shard);
      if (node.empty()) return;
      assign(shard.copies.emplace_back(ShardCopy{node}), CopyStatus::recovering);
    }
  }

  const Members& members_;
  const Settings& settings_;
  std::size_t most_recoveries_ = most_rebalancing_recoveries(settings_);
  std::int64_t now_;
  /// Copies and primaries of open indices, by node.
  std::map<std::string, int> load_;
  std::map<std::string, int> primaries_;
  std::size_t recoveries_ = 0;
};

/// Follows `auto_expand_replicas`. A node that has left counts while its place is kept, so a restart drops no copy.
bool expand_replicas(ClusterState& state) {
  bool changed = false;
  for (const auto& [name, index] : state.indices) {
    if (!expanded_replicas(*index.metadata, 1)) continue;
    std::set<std::string_view> nodes;
    for (const auto& [id, member] : state.members) nodes.insert(id);
    for (std::size_t shard = 0; index.placement && shard < index.placement->size(); ++shard) {
      for (const ShardCopy& copy : (*index.placement)[shard].copies) nodes.insert(copy.node);
    }
    const std::uint32_t wanted = expanded_replicas(*index.metadata, nodes.size()).value_or(0);
    if (wanted == index.metadata->replica_count()) continue;
    state.edit(name).settings.values["index.number_of_replicas"] = std::to_string(wanted);
    changed = true;
  }
  return changed;
}

}  // namespace

bool plan_placement(ClusterState& state, std::int64_t now_millis) {
  bool changed = expand_replicas(state);
  PlacementPlanner planner(state, now_millis);
  const auto for_each_shard = [&](IndexEntry& index,
                                  void (PlacementPlanner::*step)(ShardPlacement&, const IndexMetadata&)) {
    IndexPlacement placement = index.placement ? *index.placement : IndexPlacement(index.metadata->shard_count);
    for (ShardPlacement& shard : placement) (planner.*step)(shard, *index.metadata);
    if (index.placement && placement == *index.placement) return;
    index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
    changed = true;
  };
  // Every change of metadata is planned, so the many indices that it leaves alone must cost little.
  for (auto& [name, index] : state.indices) {
    if (index.placement && planner.is_settled(*index.placement, *index.metadata)) continue;
    for_each_shard(index, index.metadata->closed ? &PlacementPlanner::rest : &PlacementPlanner::settle);
  }
  for (auto& [name, index] : state.indices) {
    if (planner.is_even()) break;
    if (!index.metadata->closed) for_each_shard(index, &PlacementPlanner::rebalance);
  }
  return changed;
}

std::optional<std::int64_t> next_plan_millis(const ClusterState& state) {
  std::optional<std::int64_t> next;
  for (const auto& [name, index] : state.indices) {
    for (const ShardPlacement& shard : *index.placement) {
      if (index.metadata->closed || shard.primary.empty()) continue;
      for (const ShardCopy& copy : shard.copies) {
        if (copy.state == CopyStatus::absent)
          next = std::min(next.value_or(INT64_MAX), kept_until_millis(copy, *index.metadata));
      }
    }
  }
  return next;
}

}  // namespace troupe
