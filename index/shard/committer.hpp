#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "index/shard/commit.hpp"
#include "index/shard/shard_scheduler.hpp"
#include "index/shard/shard_stats.hpp"
#include "index/shard/shard_writer.hpp"
#include "index/shard/write_ahead_log.hpp"

namespace troupe {

/// Runs a shard's commits, one at a time, and removes the files of segments that nothing needs any more.
class Committer {
 public:
  Committer(ShardScheduler& scheduler, ShardFolder folder, ShardWriter& writer, WriteAheadLog& log, Commit last);

  /// Commits the writes so far, once its owner has sealed them.
  void flush(Reply<Done> reply);
  /// The same, for no request; unless a flush is under way, or one has just failed. Returns whether one is under way.
  bool flush_in_background();
  /// Fails the flushes that have not begun to commit.
  void fail_waiting(const Error& error);
  /// Whether commits leave some of the log behind them, for a copy that is away to catch up from.
  void keep_log(bool keeps) { keeps_log_ = keeps; }
  /// The next commit leaves none, as the disk needs the room.
  void give_up_kept_log() { spares_log_ = false; }
  void advance();

  /// The last write that a flush waits to see sealed, or `no_seq_no`.
  std::int64_t awaited_seq_no() const { return waiting_.empty() ? no_seq_no : waiting_.back().seq_no; }
  /// Whether the shard differs from its last commit.
  bool dirty() const;
  bool busy() const { return activity_.current > 0 || removals_ > 0 || !waiting_.empty(); }
  /// Set once the sync of a segment has failed. Nothing is committed after that: any segment since the last commit may
  /// have been merged from that one, so the shard has to be opened again, from its log.
  const std::optional<Error>& loss() const { return loss_; }
  /// Of the segments that only the last commit still needs.
  std::uint64_t retired_bytes() const;
  const Commit& last() const { return last_; }
  const ShardActivity& activity() const { return activity_; }
  std::uint64_t background_flushes() const { return background_flushes_; }

 private:
  static constexpr std::uint64_t spare_log_generations = 8;

  struct Flush {
    std::int64_t seq_no;
    /// It holds no write up to `seq_no`.
    std::uint64_t log_generation;
    Reply<Done> reply;
  };

  void start_commit();
  void pin(const SegmentSet& set);
  void remove_retired();

  ShardScheduler& scheduler_;
  ShardFolder folder_;
  ShardWriter& writer_;
  WriteAheadLog& log_;
  Commit last_;
  bool keeps_log_ = false;
  bool spares_log_ = true;
  std::optional<Error> loss_;
  std::vector<Flush> waiting_;
  ShardScheduler::TimePoint retry_at_;
  /// The segments of every commit that may be the one on the disk.
  std::set<std::uint64_t> pinned_;
  std::vector<ShardSegment> retired_;
  std::size_t removals_ = 0;
  ShardActivity activity_;
  std::uint64_t background_flushes_ = 0;
};

}  // namespace troupe
