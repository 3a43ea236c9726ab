#include "actors/cluster/state/shard_change.hpp"

#include <algorithm>
#include <utility>

#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

using ChangeKind = ShardChange::Kind;

bool comes_from_primary(const ShardChange& change) { return change.kind < ChangeKind::fail; }

void drop_copy(ShardPlacement& shard, const std::string& node) {
  shard.copies.erase(std::ranges::find(shard.copies, node, &ShardCopy::node));
}

/// The other copies may have writes that it lacks, so none of them must lead before it has recovered.
void make_sole_in_sync(ShardPlacement& shard, ShardCopy& chosen) {
  for (ShardCopy& copy : shard.copies) copy.in_sync = &copy == &chosen;
  chosen.state = ShardCopy::State::recovering;
  shard.blank = false;
  shard.appoint(chosen.node);
}

ShardCopy& assigned_copy(ShardPlacement& shard, const Member& target) {
  ShardCopy* listed = shard.copy_on(target.id);
  ShardCopy& copy = listed != nullptr ? *listed : shard.copies.emplace_back(ShardCopy{target.id});
  copy.assign_to(target.incarnation);
  return copy;
}

void apply_to_live_copy(ShardPlacement& shard, ShardCopy& copy, const ShardChange& change, std::int64_t now_millis) {
  const bool recovers = copy.state == ShardCopy::State::recovering;
  if (change.kind == ChangeKind::admit && recovers && copy.failure.empty()) {
    copy.state = ShardCopy::State::started;
    copy.in_sync = true;
    copy.trouble.clear();
  } else if (change.kind == ChangeKind::hand_over && copy.state == ShardCopy::State::started) {
    // The copies are equal, so they stay started.
    shard.primary = copy.node;
    ++shard.primary_term;
  } else if (change.kind == ChangeKind::give_way && copy.can_lead()) {
    shard.appoint(copy.node);
  } else if (change.kind == ChangeKind::report_trouble && recovers) {
    copy.trouble = change.reason;
    shard.unassigned = {"ALLOCATION_FAILED", now_millis, change.reason};
  } else if (change.kind == ChangeKind::fail) {
    copy.failure = change.reason;
    copy.assign_to(copy.incarnation);
    shard.unassigned = {"ALLOCATION_FAILED", now_millis, change.reason};
  } else if (change.kind == ChangeKind::mend && !copy.failure.empty()) {
    copy.failure.clear();
    // It may have lost writes that it had sent to others.
    if (shard.primary == copy.node) shard.appoint(copy.node);
  } else if (change.kind == ChangeKind::emptied && copy.state == ShardCopy::State::emptying) {
    copy.failure.clear();
    make_sole_in_sync(shard, copy);
  }
}

void apply_change(ShardPlacement& shard, const ShardChange& change, std::int64_t now_millis) {
  ShardCopy* copy = shard.copy_on(change.node);
  if (copy == nullptr) return;
  if (change.kind == ChangeKind::demote) {
    copy->in_sync = false;
    if (!copy->is_active()) return;
    copy->state = ShardCopy::State::recovering;
    shard.unassigned = {"ALLOCATION_FAILED", now_millis, change.reason};
  } else if (copy->allocation != change.allocation) {
    return;
  } else if (change.kind == ChangeKind::release) {
    if (copy->state != ShardCopy::State::started && shard.is_complete()) drop_copy(shard, change.node);
  } else if (copy->state != ShardCopy::State::absent) {
    apply_to_live_copy(shard, *copy, change, now_millis);
  }
}

}  // namespace

bool keep_placement(IndexPlacementPtr& held, IndexPlacement edited) {
  if (held && *held == edited) return false;
  held = std::make_shared<const IndexPlacement>(std::move(edited));
  return true;
}

void apply_changes(ShardPlacement& shard, std::span<const ShardChange> changes, std::int64_t now_millis) {
  for (const ShardChange& change : changes) {
    if (comes_from_primary(change) && (change.term != shard.primary_term || !shard.is_led()))
      throw stale_primary("the primary of term [{}] has been deposed", change.term);
  }
  for (const ShardChange& change : changes) {
    shard.blank = shard.blank && !comes_from_primary(change);
    apply_change(shard, change, now_millis);
  }
}

void add_copy(ShardPlacement& shard, const Member& target, const std::string& replaces) {
  assigned_copy(shard, target).replaces = replaces;
}

void cancel_copy(ShardPlacement& shard, const std::string& node, std::int64_t now_millis) {
  ShardCopy& copy = *shard.copy_on(node);
  if (copy.replaces.empty()) shard.unassigned = {"REROUTE_CANCELLED", now_millis, {}};
  if (!copy.in_sync) return drop_copy(shard, node);
  if (copy.state == ShardCopy::State::absent) return;
  copy.assign_to(copy.incarnation);
  if (shard.primary == node) shard.primary.clear();
}

void retry_failed_copies(ShardPlacement& shard) {
  for (ShardCopy& copy : shard.copies) {
    if (copy.state != ShardCopy::State::absent && !(copy.failure.empty() && copy.trouble.empty()))
      copy.assign_to(copy.incarnation);
  }
}

void force_stale_primary(ShardPlacement& shard, const Member& target) {
  ShardCopy& copy = assigned_copy(shard, target);
  copy.failure.clear();
  make_sole_in_sync(shard, copy);
}

void force_empty_primary(ShardPlacement& shard, const Member& target, std::int64_t now_millis) {
  ShardCopy& copy = assigned_copy(shard, target);
  copy.state = ShardCopy::State::emptying;
  copy.in_sync = false;
  shard.blank = false;
  shard.primary.clear();
  shard.unassigned = {"FORCED_EMPTY_PRIMARY", now_millis, {}};
}

}  // namespace troupe
