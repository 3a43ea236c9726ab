#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "index/segment/snapshot.hpp"
#include "index/shard/buffer_pool.hpp"
#include "index/shard/committer.hpp"
#include "index/shard/merge_scheduler.hpp"
#include "index/shard/recovery.hpp"
#include "index/shard/visibility.hpp"

namespace troupe {

/// An open shard: its data, its log, its commits and its merges. For one thread at a time. No call waits: whatever is
/// slow runs through the scheduler, and a request only notes what it wants, which `advance` then works towards.
/// It may be destroyed once `close` has replied.
class Shard {
 public:
  using Outcomes = std::vector<WriteOutcome>;

  Shard(ShardScheduler& scheduler, const ShardFolder& folder, const RecoveredShard& recovered,
        const ShardSettings& settings, BufferPool& buffers, DiskSpace& space);

  /// Replies when the batch has been applied, which waits while the buffers are full. If the disk cannot spare
  /// the room, it applies nothing, and replies `disk_full`.
  void write(std::shared_ptr<const WriteBatch> batch, Reply<Outcomes> reply);
  /// The same for writes that a primary has stamped, one stamp for each. They must continue this copy's sequence.
  void replicate(std::shared_ptr<const WriteBatch> batch, std::vector<Stamp> stamps, Reply<Outcomes> reply);
  /// Replies when the writes up to `seq_no` may be acknowledged.
  void await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply);
  void refresh(Reply<Done> reply);
  void flush(bool force, Reply<Done> reply);
  void force_merge(const MergeGoal& goal, Reply<Done> reply);
  /// Replies, never with an error, when no background work is left. With `commit`, it first tries to flush.
  void close(bool commit, Reply<Done> reply);
  void use_settings(const ShardSettings& settings);
  /// Later writes get this term. Those that wait for room were meant for the last, and fail with `stale`.
  void begin_term(std::int64_t term, const Error& stale);
  void keep_log(bool keeps) { committer_.keep_log(keeps); }

  /// If set, it is told of each batch of `write`, in their order.
  std::function<void(const AppliedWrites&)> on_applied;

  /// Starts the work that is due, and answers the requests that are met.
  void advance();

  /// Set once the shard is closing, was found damaged, or has failed to sync a segment. Its owner then refuses all
  /// requests but `close` with this.
  const std::optional<Error>& refusal() const { return refusal_; }
  /// Why it takes no writes for now, as on a full disk.
  const std::optional<Error>& write_failure() const { return log_.failure() ? log_.failure() : seal_failure_; }
  const ShardWriter& writer() const { return writer_; }
  /// What searches see, in two forms.
  const SnapshotPtr& snapshot() const { return snapshot_; }
  const SegmentSetPtr& searched_segments() const { return searched_; }
  StorageStats stats() const;

 private:
  struct StalledWrite {
    std::shared_ptr<const WriteBatch> batch;
    /// Empty unless they come from a primary.
    std::vector<Stamp> stamps;
    Reply<Outcomes> reply;
  };

  /// Waits for the writes up to one number to be logged, and those up to another to be searched.
  struct Waiter {
    std::int64_t logged;
    std::int64_t searched;
    Reply<Done> reply;
  };

  void refuse(const Error& why);
  void admit_writes();
  bool has_room() const;
  /// None while the write has to wait.
  std::optional<Result<Outcomes>> try_write(const StalledWrite& request);
  /// What the writes so far have yet to put on the disk.
  std::int64_t unwritten_bytes() const;
  Result<Outcomes> apply(const StalledWrite& request);
  void want_refresh();
  void keep_schedule();
  void seal_if_needed();
  void finish_seal(const ShardWriter::Install& install, const std::optional<Error>& error);
  void publish();
  void answer_waiters();
  std::size_t refresh_listeners() const;

  ShardScheduler& scheduler_;
  ShardFolder folder_;
  ShardSettings settings_;
  BufferPool::Share memory_;
  DiskSpace& space_;
  DiskSpace::Claim claim_;
  ShardWriter writer_;
  WriteAheadLog log_;
  Committer committer_;
  MergeScheduler merges_;

  SegmentSetPtr searched_;
  SnapshotPtr snapshot_;
  /// Searches should see the writes up to here.
  std::int64_t refresh_goal_ = no_seq_no;
  /// When the first write beyond that came.
  std::optional<ShardScheduler::TimePoint> unrefreshed_since_;
  ShardScheduler::TimePoint last_write_;
  std::optional<Error> seal_failure_;
  ShardScheduler::TimePoint seal_retry_at_;

  std::deque<StalledWrite> stalled_;
  ShardScheduler::TimePoint stalled_since_;
  std::vector<Waiter> waiters_;
  std::optional<Error> refusal_;
  Reply<Done> on_closed_;
  /// The counts that no other member keeps.
  StorageStats counts_;
};

}  // namespace troupe
