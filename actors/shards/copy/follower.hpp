#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/shards/copy/backoff.hpp"
#include "actors/shards/copy/recovery.hpp"

namespace troupe {

/// What a primary has yet to get to its followers.
struct Backlog {
  /// One batch each, in order.
  std::deque<Excerpt> writes;
  /// A follower that answers a call which was made in this round, or later, has proved the primary's term for it.
  std::uint64_t round = 0;
};

/// A primary's side of one other copy, in one allocation. It recovers the copy, and then sends it the backlog, one call
/// at a time, each with all that has gathered. After any failure it recovers the copy again.
class Follower {
 public:
  Follower(const CopySeams& seams, std::int64_t term, ShardCopy copy)
      : copy(std::move(copy)), seams_(seams), term_(term) {}

  void advance(const Backlog& backlog);
  /// Only while it streams. Calls `shown` once searches there see the writes up to `seq_no`, unless it breaks first.
  void show(std::int64_t seq_no, Visibility visibility, std::function<void()> shown);

  /// It has every acknowledged write, and is sent the later ones.
  bool streams() const { return stream_.has_value(); }
  /// The backlog must keep the writes after this; none if it need keep nothing.
  std::optional<std::int64_t> needs_after() const;
  /// Whether the store has it in sync, or may come to.
  bool may_be_in_sync() const { return copy.in_sync || admission_sent; }
  /// Whether writes wait for it.
  bool counts() const { return may_be_in_sync() || needs_after().has_value(); }
  bool may_be_ahead() const { return recovery_ && failures() == 0 && recovery_->may_be_ahead(); }
  bool is_ahead() const { return recovery_ && recovery_->is_ahead(); }
  /// Whether it is not about to stream.
  bool is_unavailable() const;
  /// Grows whenever it stops streaming.
  std::uint64_t breaks() const { return breaks_; }
  /// It has the writes up to here durably, and has proved the term for this round.
  std::int64_t seq_no() const { return seq_no_; }
  std::uint64_t round() const { return round_; }
  int failures() const { return backoff_.failures(); }
  const std::string& last_failure() const { return last_failure_; }

  /// As last placed.
  ShardCopy copy;
  bool admission_sent = false;
  /// Whether all nodes have been told that it is leaving.
  enum class Announced { no, under_way, yes } announced = Announced::no;

 private:
  /// Those who wait for one kind of visibility. One call at a time serves all that have gathered.
  struct Showing {
    bool asked = false;
    std::int64_t seq_no = no_seq_no;
    std::vector<std::function<void()>> waiting;
  };

  struct Stream {
    bool sending;
    std::map<Visibility, Showing> showings;
    Lifetime lifetime;
  };

  void send(const Backlog& backlog);
  void ask_to_show(Visibility visibility);
  void note_failure(const Error& error);

  const CopySeams& seams_;
  std::int64_t term_;
  /// At most one of these two.
  std::optional<Recovery> recovery_;
  std::optional<Stream> stream_;
  std::int64_t seq_no_ = no_seq_no;
  std::uint64_t round_ = 0;
  std::uint64_t breaks_ = 0;
  Backoff backoff_;
  std::string last_failure_;
};

}  // namespace troupe
