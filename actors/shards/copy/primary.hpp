#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/shards/copy/follower.hpp"

namespace troupe {

/// What a bulk needs before it may answer.
struct AckRequest {
  /// Tells the bulks that are under way apart.
  std::uint64_t bulk = 0;
  /// Its last write; and how visible the writes up to there must be.
  std::int64_t seq_no = no_seq_no;
  Visibility visibility = Visibility::later;
  /// Whether it reports something that it has only read, such as a noop or a conflict. That is true only if what it has
  /// read lasts, and if this is still the primary.
  bool vouches = false;
};

/// An open copy as the primary of one term.
///
/// It acknowledges only what every copy that may be in sync has, and each has answered in this term. A copy that cannot
/// answer is first demoted, by a change that the store refuses from a deposed primary. So whoever leads next has it
/// too.
class Primary {
 public:
  Primary(const CopySeams& seams, const ShardPlacement& placement);

  std::int64_t term() const { return term_; }
  /// The owner has changed the placement, within this term.
  void follow_placement();
  void advance();
  /// Fails all that waits. Only destruction may follow.
  void retire(const Error& why);

  /// Replies when the bulk may apply writes, which is at once unless the lead is, or may yet be, handed over. A bulk
  /// that has been let in must come to `acknowledge`.
  void admit(std::uint64_t bulk, Reply<Done> reply);
  bool has_admitted(std::uint64_t bulk) const { return open_bulks_.contains(bulk); }
  /// While this holds, each batch that the disk applies must be passed to `send`, in order.
  bool sends_writes() const;
  void send(Excerpt batch) { backlog_.writes.push_back(std::move(batch)); }
  /// An error says nothing of whether the bulk's writes will last.
  void acknowledge(const AckRequest& request, Reply<Acknowledged> reply);
  /// Replies once the bulks that have been let in so far have ended their writes.
  void await_bulks(Reply<Done> reply);

 private:
  /// How long a write waits for an in-sync copy that is still being matched, or is opening.
  static constexpr std::chrono::seconds recovery_patience{1};

  struct Waiter {
    AckRequest request;
    Reply<Acknowledged> reply;
    /// Every copy must have logged the writes up to here, and have proved the term for this round.
    std::int64_t logged;
    std::uint64_t round;
    ShardClock::TimePoint since;
    /// What this copy itself has done.
    bool is_logged = false;
    std::optional<Acknowledged> own;
    std::optional<Error> failure;
    /// The followers that have been asked to show the writes, with their `breaks` then; and those that have.
    std::map<std::string, std::uint64_t> asked;
    std::set<std::string> shown;
    /// Whether it waits for the change that is under way.
    bool needs_store = false;
    Lifetime lifetime;
  };

  struct Barrier {
    std::set<std::uint64_t> bulks;
    Reply<Done> reply;
  };

  void await_own(Waiter& waiter);
  bool has_logged(const Follower& follower, const Waiter& waiter) const;
  bool has_served(const Follower& follower, const Waiter& waiter) const;
  /// Returns whether it has been answered.
  bool answer(Waiter& waiter);
  bool holds_bulks();
  void end_bulk(std::uint64_t bulk);
  void trim_backlog();

  // In primary_changes.cpp.
  void change_placement();
  void request(std::vector<ShardChange> changes);
  void add_demotions(std::vector<ShardChange>& changes);
  std::optional<ShardChange::Kind> change_of(Follower& follower);
  bool can_spare_a_copy() const;
  const Follower* successor() const;
  const Follower* leader_ahead() const;
  /// Returns whether no write is under way.
  bool drain();

  void note_change(const Result<Done>& result, std::uint64_t round);

  const CopySeams& seams_;
  const ShardPlacement& placement_;
  std::int64_t term_;
  std::string node_;
  ShardClock::TimePoint began_ = seams_.clock.now();

  /// By node.
  std::map<std::string, Follower> followers_;
  Backlog backlog_;
  std::list<Waiter> waiters_;
  std::set<std::uint64_t> open_bulks_;
  std::vector<Barrier> barriers_;

  /// One change of the placement at a time.
  bool changing_ = false;
  Backoff changes_;
  /// The store has proved the term for this round.
  std::uint64_t confirmed_round_ = 0;

  /// Since when new bulks are held back, so that the lead can be handed over.
  std::optional<ShardClock::TimePoint> draining_since_;
  ShardClock::TimePoint next_drain_;
  std::vector<std::pair<std::uint64_t, Reply<Done>>> held_bulks_;
  Lifetime lifetime_;
};

}  // namespace troupe
