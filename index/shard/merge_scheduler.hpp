#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/disk_space.hpp"
#include "index/shard/merge_policy.hpp"
#include "index/shard/shard_scheduler.hpp"
#include "index/shard/shard_settings.hpp"
#include "index/shard/shard_stats.hpp"
#include "index/shard/shard_writer.hpp"

namespace troupe {

/// Runs a shard's merges, and drops the segments that hold nothing of use. No merge passes the flood stage.
class MergeScheduler {
 public:
  MergeScheduler(ShardScheduler& scheduler, ShardFolder folder, ShardWriter& writer, DiskSpace& space)
      : scheduler_(scheduler), folder_(std::move(folder)), writer_(writer), space_(space) {}

  /// Merges the segments that there are once its owner has sealed the writes so far.
  void force(const MergeGoal& goal, Reply<Done> reply);
  /// Ends the merges that run, starts no other, and fails the forced ones.
  void stop(const Error& why);
  /// Fails the forced merges that have not begun.
  void fail_waiting(const Error& error);
  void advance(const ShardSettings& settings, bool at_rest);

  /// The last write that a forced merge waits to see sealed, or `no_seq_no`.
  std::int64_t awaited_seq_no() const { return waiting_.empty() ? no_seq_no : waiting_.back().seq_no; }
  bool busy() const { return activity_.current > 0; }
  /// Set once a merge has found a damaged segment.
  const std::optional<Error>& corruption() const { return corruption_; }
  void add_stats(StorageStats& stats) const;

 private:
  struct Forced {
    MergeGoal goal;
    std::int64_t seq_no;
    Reply<Done> reply;
  };

  /// The segments of one kind, and what the policy needs to know of each.
  struct Candidates {
    /// About what the merged segment takes.
    std::uint64_t live_bytes(MergeRange range) const;

    std::vector<ShardSegment> segments;
    std::vector<MergeCandidate> sizes;
  };

  Candidates candidates(SegmentKind kind, const Mapping& mapping) const;
  void drop_useless(const ShardSettings& settings);
  void advance_forced(const ShardSettings& settings);
  void start_due(SegmentKind kind, const ShardSettings& settings, bool at_rest);
  void start(const Candidates& from, MergeRange range, const MappingPtr& mapping);
  void note_failure(const Error& error);

  ShardScheduler& scheduler_;
  ShardFolder folder_;
  ShardWriter& writer_;
  DiskSpace& space_;
  std::atomic<bool> stopped_ = false;
  std::set<std::uint64_t> merging_;
  std::deque<Forced> waiting_;
  /// For the forced merge that runs.
  Reply<Done> forced_reply_;
  /// What the policy last found nothing to do about, so that a write does not ask it again.
  std::optional<std::pair<std::uint64_t, bool>> settled_;
  /// Set if it may have found nothing only for want of room.
  std::optional<ShardScheduler::TimePoint> look_again_at_;
  ShardScheduler::TimePoint retry_at_;
  std::optional<Error> corruption_;
  ShardActivity activity_;
  std::uint64_t merged_docs_ = 0;
  std::uint64_t merged_bytes_ = 0;
};

}  // namespace troupe
