// Any node may plan: a plan only takes effect by compare-and-swap on the state that it was made from. Whatever the
// members seem to be, a plan cannot lose a write: it changes the in-sync set only of a shard that is still blank.

#include "actors/cluster/state/placement_plan.hpp"

#include <algorithm>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/refutation.hpp"
#include "actors/cluster/state/shard_change.hpp"

namespace troupe {
namespace {

using CopyStatus = ShardCopy::State;

/// Whether the copy is, or is expected to become, one of those that the index asks for. A move counts once.
bool fills_a_place(const ShardCopy& copy) {
  if (copy.state == CopyStatus::absent) return copy.awaited;
  return copy.state == CopyStatus::started ||
         (copy.state != CopyStatus::leaving && copy.replaces.empty() && copy.trouble.empty());
}

/// A process that has restarted may have lost what it had not synced.
bool is_running(const ShardCopy& copy, const Members& members) {
  const auto member = members.find(copy.node);
  return member != members.end() && member->second.incarnation == copy.incarnation;
}

/// Every shard has the copies that it can have, each started on the process that it was assigned to.
bool is_settled(const IndexEntry& index, const Members& members) {
  if (!index.placement) return false;
  const std::size_t wanted = index.metadata->replica_count() + 1;
  const auto stays = [&](const ShardCopy& copy) {
    return copy.state == CopyStatus::started && copy.replaces.empty() && is_running(copy, members);
  };
  return std::ranges::all_of(*index.placement, [&](const ShardPlacement& shard) {
    return shard.wanted == wanted && shard.closed == index.metadata->closed && !shard.primary.empty() &&
           shard.copies.size() == std::min(wanted, members.size()) && std::ranges::all_of(shard.copies, stays);
  });
}

/// Plans one shard.
class ShardPlanner {
 public:
  ShardPlanner(const Members& members, Allocator& allocator, const IndexMetadata& index, std::uint32_t number,
               ShardPlacement& shard, std::int64_t now_millis)
      : members_(members),
        allocator_(allocator),
        index_(index),
        shard_(shard),
        placed_{index, number, shard},
        now_(now_millis) {}

  void plan() {
    allocator_.count(placed_, -1);
    const std::string last_primary = shard_.primary;
    follow_index();
    if (shard_.blank && !members_.empty() && !members_.contains(shard_.primary)) place_first();
    follow_members();
    if (!shard_.is_led()) appoint_primary(last_primary);
    if (shard_.is_led()) {
      follow_moves();
      retire_surplus();
      drop_needless();
      fill();
    }
    allocator_.count(placed_, 1);
  }

 private:
  std::size_t filled() const { return std::ranges::count_if(shard_.copies, fills_a_place); }

  void follow_index() {
    const std::uint32_t wanted = index_.replica_count() + 1;
    if (wanted > shard_.wanted && shard_.is_led()) shard_.unassigned = {"REPLICA_ADDED", now_, {}};
    shard_.wanted = wanted;
    if (std::exchange(shard_.closed, index_.closed) == index_.closed) return;
    retry_failed_copies(shard_);
    // A copy that stops may lose writes that it has sent to others, unless no other node can join.
    const ShardCopy* primary = shard_.copy_on(shard_.primary);
    if (primary != nullptr && !primary->incarnation.empty()) ++shard_.primary_term;
  }

  void place_first() {
    if (!std::exchange(shard_.copies, {}).empty()) ++shard_.primary_term;
    shard_.primary = allocator_.place(placed_);
    if (shard_.primary.empty()) return;
    shard_.copies = {sole_copy_on(members_.at(shard_.primary))};
    // Where no other node can join, the shard can start nowhere else.
    shard_.blank = !shard_.copies.front().incarnation.empty();
  }

  void follow_members() {
    for (ShardCopy& copy : shard_.copies) {
      const auto member = members_.find(copy.node);
      const bool was_absent = copy.state == CopyStatus::absent;
      if (member == members_.end() ? was_absent : !was_absent && is_running(copy, members_)) continue;
      if (copy.node == shard_.primary) shard_.primary.clear();
      if (!was_absent) shard_.unassigned = {"NODE_LEFT", now_, fmt::format("node_left [{}]", copy.node)};
      if (member != members_.end()) {
        copy.assign_to(member->second.incarnation);
        continue;
      }
      // The place of a copy that was on its way out, or on its way here, is another's.
      copy.awaited = copy.state != CopyStatus::leaving && (copy.is_active() || copy.replaces.empty());
      copy.state = CopyStatus::absent;
      copy.absent_since_millis = now_;
    }
    for (ShardCopy& copy : shard_.copies) {
      if (copy.awaited && copy.absent_since_millis == 0) copy.absent_since_millis = now_;
      copy.awaited = copy.awaited && now_ < kept_until_millis(copy, index_);
    }
  }

  void appoint_primary(const std::string& last_primary) {
    const auto merit = [&](const ShardCopy& copy) {
      return std::tuple(copy.can_lead(), copy.is_active(), copy.state == CopyStatus::started, copy.node == last_primary,
                        -allocator_.primaries_on(copy.node));
    };
    const auto chosen = std::ranges::max_element(shard_.copies, {}, merit);
    if (chosen != shard_.copies.end() && chosen->can_lead()) shard_.appoint(chosen->node);
  }

  void follow_moves() {
    for (ShardCopy& copy : shard_.copies) {
      ShardCopy* source = shard_.copy_on(copy.replaces);
      if (source == nullptr || copy.state == CopyStatus::absent) {
        copy.replaces.clear();
      } else if (source->state == CopyStatus::absent) {
        source->awaited = false;
        copy.replaces.clear();
      } else if (copy.state == CopyStatus::started && source->state == CopyStatus::started && has_surplus()) {
        source->state = CopyStatus::leaving;
      }
    }
  }

  bool has_surplus() const { return shard_.count(CopyStatus::started) > shard_.wanted; }

  void retire_surplus() {
    while (has_surplus()) shard_.copy_on(allocator_.surplus(placed_))->state = CopyStatus::leaving;
    for (ShardCopy& copy : shard_.copies) {
      if (copy.state == CopyStatus::leaving && !shard_.is_complete()) copy.state = CopyStatus::started;
    }
    // A move whose source is needed where it is has become a copy like any other.
    for (ShardCopy& copy : shard_.copies) {
      const ShardCopy* source = shard_.copy_on(copy.replaces);
      if (copy.is_active() && source != nullptr && source->state == CopyStatus::started) copy.replaces.clear();
    }
  }

  /// Of the copies that are not in sync. The others are for the primary to release.
  void drop_needless() {
    const auto drop = [&](const auto& is_needless) {
      for (std::size_t i = shard_.copies.size(); i-- > 0;) {
        const ShardCopy& copy = shard_.copies[i];
        if (!copy.in_sync && is_needless(copy))
          shard_.copies.erase(shard_.copies.begin() + static_cast<std::ptrdiff_t>(i));
      }
    };
    const auto is_extra = [&](const ShardCopy& copy) { return fills_a_place(copy) && filled() > shard_.wanted; };
    drop([&](const ShardCopy& copy) { return copy.state == CopyStatus::absent && (!copy.awaited || is_extra(copy)); });
    drop([&](const ShardCopy& copy) { return copy.replaces.empty() && (shard_.is_complete() || is_extra(copy)); });
    for (ShardCopy& copy : shard_.copies) {
      if (shard_.copy_on(copy.replaces) == nullptr) copy.replaces.clear();
    }
  }

  void fill() {
    // Where the trouble is the primary's, trying every node would not help.
    const auto has_room = [&] { return shard_.copies.size() - shard_.count(CopyStatus::absent) < shard_.wanted + 2; };
    while (filled() < shard_.wanted && has_room()) {
      const std::string node = allocator_.place(placed_);
      if (node.empty()) return;
      add_copy(shard_, members_.at(node));
    }
  }

  const Members& members_;
  Allocator& allocator_;
  const IndexMetadata& index_;
  ShardPlacement& shard_;
  PlacedShard placed_;
  std::int64_t now_;
};

}  // namespace

std::int64_t kept_until_millis(const ShardCopy& copy, const IndexMetadata& index) {
  const auto delay = index.settings.duration("index.unassigned.node_left.delayed_timeout", std::chrono::minutes(1));
  return copy.absent_since_millis + std::chrono::ceil<std::chrono::milliseconds>(delay).count();
}

bool plan_placement(ClusterState& state, std::int64_t now_millis) {
  static const Members nobody;
  const Members& members = is_refuted(state) ? nobody : state.members;
  bool changed = expand_replicas(state);
  // Every change of metadata is planned, so the many indices that it leaves alone must cost little.
  std::optional<Allocator> allocator;
  for (auto& [name, index] : state.indices) {
    if (is_settled(index, members)) continue;
    if (!allocator) allocator.emplace(state);
    const ShardPlacement fresh{
        .closed = index.metadata->closed, .unassigned = {"INDEX_CREATED", now_millis, {}}, .blank = true};
    IndexPlacement placement = index.placement ? *index.placement : IndexPlacement(index.metadata->shard_count, fresh);
    for (std::uint32_t shard = 0; shard < placement.size(); ++shard)
      ShardPlanner(members, *allocator, *index.metadata, shard, placement[shard], now_millis).plan();
    changed |= keep_placement(index.placement, std::move(placement));
  }
  // A place that has just run out no longer counts as a node.
  if (changed && expand_replicas(state)) plan_placement(state, now_millis);
  return changed;
}

std::optional<std::int64_t> next_plan_millis(const ClusterState& state) {
  std::optional<std::int64_t> next;
  for (const auto& [name, index] : state.indices) {
    for (const ShardPlacement& shard : *index.placement) {
      for (const ShardCopy& copy : shard.copies) {
        if (copy.awaited) next = std::min(next.value_or(INT64_MAX), kept_until_millis(copy, *index.metadata));
      }
    }
  }
  return next;
}

}  // namespace troupe
