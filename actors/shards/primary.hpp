#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/runtime/job_lock.hpp"
#include "actors/shards/messages.hpp"
#include "actors/shards/procedures.hpp"
#include "actors/shards/replication.hpp"
#include "base/mutex.hpp"
#include "index/shard/commit.hpp"
#include "index/shard/log_file.hpp"

namespace troupe {

/// A copy as the primary of one term: it sends its writes to the other copies, and brings those that recover up to
/// date. The jobs that write do the sending, one at a time for each copy, and each sends all that has gathered; so a
/// replica gets the writes in order. Thread-safe.
class Primary : public std::enable_shared_from_this<Primary> {
 public:
  Primary(Replication& replication, IndexMetadataPtr index, std::uint32_t shard, ShardFolder folder, std::int64_t term);

  std::int64_t term() const { return term_; }
  /// Takes a placement of this term, and starts to recover the copies that are new in it once the state of `version`,
  /// which holds it, is published. Does not wait.
  void follow(const ShardPlacement& placement, const ShardActor& actor, std::uint64_t version);
  /// The term is over: no more writes are acknowledged.
  void retire();
  /// From the shard's actor.
  void enqueue(const AppliedWrites& applied);

  /// From a job: returns once each copy has the writes up to `seq_no`, or has left the in-sync set; and says how many
  /// have them. Throws a 503 if a copy could not be taken out.
  std::uint32_t replicate(std::int64_t seq_no, Visibility visibility);
  /// For `FileCall`.
  std::string read_offered_file(const FileCall& call) const;

 private:
  /// Another copy, in one allocation.
  struct Follower : std::enable_shared_from_this<Follower> {
    ShardCopy copy;
    /// Whether writes wait for it. This is so before it is in sync, and until it has left the placement.
    std::atomic<bool> live = false;
    std::atomic<bool> dropped = false;
    /// It has the writes up to here.
    std::atomic<std::int64_t> seq_no = -1;

    /// Whether a call has failed since it became live, after which its state is unknown.
    std::atomic<bool> broken = false;

    /// Held for the calls that append.
    JobLock sending;
    /// That of the last schema that it was sent, where that is known.
    MappingPtr mapping ABSL_GUARDED_BY(sending);
  };

  using FollowerPtr = std::shared_ptr<Follower>;

  bool bring_to(Follower& follower, std::int64_t seq_no, Visibility visibility);
  void send_queued(Follower& follower, std::int64_t seq_no) ABSL_EXCLUSIVE_LOCKS_REQUIRED(follower.sending);
  /// The writes in `records` end with `last_seq_no`. `schema` is as for `AppendCall`.
  void append(Follower& follower, std::string schema, std::vector<std::string> records, std::int64_t last_seq_no);
  /// Starts a job that waits for the state of `version`, and then runs `recover` until it succeeds.
  void attend_to(Follower& follower, const ShardActor& actor, std::uint64_t version);
  void give_up(Follower& follower) ABSL_EXCLUSIVE_LOCKS_REQUIRED(follower.sending);
  void trim_queue();

  // In peer_recovery.cpp.
  class Recovery;
  /// Null withdraws the offer.
  void offer(const Follower& follower, std::shared_ptr<const PinnedCommit> files);
  /// Puts the copy in sync; or, if it is broken, out of it.
  void recover(Follower& follower, const ShardActor& actor);

  Replication& replication_;
  IndexMetadataPtr index_;
  ShardAddress address_;
  ShardFolder folder_;
  std::int64_t term_;

  mutable Mutex mutex_;
  bool retired_ ABSL_GUARDED_BY(mutex_) = false;
  /// By allocation.
  std::map<std::string, FollowerPtr> followers_ ABSL_GUARDED_BY(mutex_);
  /// The files that a recovering copy may fetch, by its allocation.
  std::map<std::string, std::shared_ptr<const PinnedCommit>> offers_ ABSL_GUARDED_BY(mutex_);
  /// The writes that a live follower may lack.
  std::deque<std::shared_ptr<const AppliedWrites>> queue_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
