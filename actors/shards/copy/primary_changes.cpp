// What a primary asks of the store. It is worked out anew from how things stand, so a change that fails needs no
// memory.

#include <algorithm>
#include <utility>

#include "actors/shards/copy/primary.hpp"

namespace troupe {
namespace {

/// About ten seconds of attempts: a dead node has left the members by then.
constexpr int failures_worth_reporting = 10;
constexpr std::chrono::seconds drain_patience{10};

}  // namespace

void Primary::change_placement() {
  using Kind = ShardChange::Kind;
  if (changing_) return;
  std::vector<ShardChange> changes;
  if (const Follower* ahead = leader_ahead()) {
    if (!changes_.is_over(seams_.clock)) return;
    for (Waiter& waiter : waiters_) waiter.needs_store = true;
    return request({{Kind::give_way, term_, ahead->copy.node, ahead->copy.allocation}});
  }
  add_demotions(changes);
  if (placement_.blank && (!waiters_.empty() || changes_.is_over(seams_.clock))) {
    changes.push_back({Kind::confirm, term_});
    for (Waiter& waiter : waiters_) waiter.needs_store = true;
  }
  // Writes do not wait out a pause.
  if (changes.empty() && !changes_.is_over(seams_.clock)) return;

  if (const ShardCopy& own = *placement_.copy_on(node_); own.state == ShardCopy::State::recovering)
    changes.push_back({Kind::admit, term_, node_, own.allocation});
  for (auto& [node, follower] : followers_) {
    if (const auto kind = change_of(follower))
      changes.push_back({*kind, term_, node, follower.copy.allocation, follower.last_failure()});
  }
  if (const Follower* next = successor(); next == nullptr) {
    draining_since_.reset();
  } else if (drain()) {
    changes.push_back({Kind::hand_over, term_, next->copy.node, next->copy.allocation});
  }
  if (!changes.empty()) request(std::move(changes));
}

void Primary::request(std::vector<ShardChange> changes) {
  changing_ = true;
  seams_.store.change(std::move(changes), lifetime_.guard([this, round = backlog_.round](const Result<Done>& result) {
    note_change(result, round);
  }));
}

// A copy is demoted only for a write that is durable here, and that nothing else keeps from being acknowledged.
void Primary::add_demotions(std::vector<ShardChange>& changes) {
  for (const auto& [node, follower] : followers_) {
    if (!follower.may_be_in_sync() || follower.needs_after()) continue;
    std::optional<ShardChange::Kind> kind;
    for (Waiter& waiter : waiters_) {
      if (!waiter.is_logged || has_served(follower, waiter)) continue;
      if (!follower.is_unavailable() && !seams_.clock.is_due(waiter.since + recovery_patience)) continue;
      const bool lacks_writes = follower.seq_no() < waiter.logged || waiter.request.visibility != Visibility::later;
      kind = lacks_writes ? ShardChange::Kind::demote : kind.value_or(ShardChange::Kind::confirm);
      waiter.needs_store = true;
    }
    if (kind)
      changes.push_back(
          {*kind, term_, node, follower.copy.allocation, "it has missed a write: " + follower.last_failure()});
  }
}

std::optional<ShardChange::Kind> Primary::change_of(Follower& follower) {
  using Kind = ShardChange::Kind;
  const ShardCopy& copy = follower.copy;
  if (copy.state == ShardCopy::State::recovering) {
    if (follower.streams() && copy.failure.empty()) {
      follower.admission_sent = true;
      return Kind::admit;
    }
    if (follower.failures() >= failures_worth_reporting && copy.trouble.empty()) return Kind::report_trouble;
  }
  const bool leaves = copy.state == ShardCopy::State::leaving;
  if (!(leaves || (copy.state == ShardCopy::State::absent && copy.in_sync)) || !can_spare_a_copy()) return std::nullopt;
  if (!leaves || follower.announced == Follower::Announced::yes) return Kind::release;
  if (std::exchange(follower.announced, Follower::Announced::under_way) == Follower::Announced::no) {
    seams_.network.announce(lifetime_.guard([this, node = copy.node](const Result<Done>&) {
      const auto told = followers_.find(node);
      if (told != followers_.end() && told->second.announced == Follower::Announced::under_way)
        told->second.announced = Follower::Announced::yes;
    }));
  }
  return std::nullopt;
}

// The placement may still call a copy started whose node has died.
bool Primary::can_spare_a_copy() const {
  return placement_.is_complete() && std::ranges::all_of(followers_, [](const auto& follower) {
           return follower.second.copy.state != ShardCopy::State::started || follower.second.streams();
         });
}

const Follower* Primary::successor() const {
  const bool leaves = placement_.copy_on(node_)->state == ShardCopy::State::leaving && can_spare_a_copy();
  if (!leaves && !seams_.disk.is_unwritable()) return nullptr;
  const Follower* best = nullptr;
  for (const auto& [node, follower] : followers_) {
    if (follower.copy.state == ShardCopy::State::started && follower.streams() &&
        (best == nullptr || follower.copy.replaces == node_))
      best = &follower;
  }
  return best;
}

const Follower* Primary::leader_ahead() const {
  const auto found = std::ranges::find_if(followers_, [](const auto& follower) { return follower.second.is_ahead(); });
  return found == followers_.end() ? nullptr : &found->second;
}

bool Primary::drain() {
  if (!draining_since_) {
    if (!seams_.clock.is_due(next_drain_)) return false;
    draining_since_ = seams_.clock.now();
    for (Waiter& waiter : waiters_) {
      if (waiter.request.visibility != Visibility::wait_for) continue;
      waiter.request.visibility = Visibility::immediate;
      waiter.asked.clear();
      await_own(waiter);
    }
  }
  if (open_bulks_.empty() && waiters_.empty() && backlog_.writes.empty()) return true;
  if (seams_.clock.is_due(*draining_since_ + drain_patience)) {
    draining_since_.reset();
    seams_.clock.is_due(next_drain_ = seams_.clock.now() + drain_patience);
  }
  return false;
}

void Primary::note_change(const Result<Done>& result, std::uint64_t round) {
  changing_ = false;
  for (Waiter& waiter : waiters_) {
    if (std::exchange(waiter.needs_store, false) && !result.ok()) waiter.failure = result.error;
  }
  if (!result.ok()) {
    changes_.note_failure(seams_.clock.now());
    draining_since_.reset();
    if (leader_ahead() == nullptr) return;
    for (const auto& [bulk, reply] : std::exchange(held_bulks_, {})) reply(result);
    return;
  }
  changes_.note_success();
  confirmed_round_ = round;
  for (auto& [node, follower] : followers_) follower.admission_sent = false;
}

}  // namespace troupe
