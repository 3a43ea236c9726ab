// How a primary brings a copy into the in-sync set, while writes go on.

#include <absl/cleanup/cleanup.h>
#include <spdlog/spdlog.h>

#include <utility>

#include "actors/net/peers.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/shards/in_sync_set.hpp"
#include "actors/shards/primary.hpp"

namespace troupe {

/// One attempt. Its job holds the follower's lock.
class Primary::Recovery {
 public:
  Recovery(Primary& primary, Follower& follower, const ShardActor& actor)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(follower.sending)
      : primary_(primary), follower_(follower), actor_(actor) {
    // The log that it is sent names its schemas itself.
    follower.mapping = nullptr;
  }

  void run() {
    if (!rewind() || !send_log()) {
      offer_files();
      if (!send_log()) throw illegal_state("the log has been trimmed meanwhile");
    }
    // Writes will wait for the last round, so it should be short.
    constexpr int most_rounds = 10;
    constexpr std::int64_t few_writes = 10'000;
    for (int round = 0; round < most_rounds && history().max_seq_no - follower_.seq_no > few_writes; ++round)
      send_log();

    // From now on the queue keeps each write, and the log has those before.
    follower_.live = true;
    if (!send_log()) throw illegal_state("the log has been trimmed meanwhile");
    peers().call(procedures::show, follower_.copy.node, {primary_.address_, follower_.seq_no, Visibility::immediate});
  }

 private:
  WriteHistory history() const { return ask<WriteHistory>(actor_, AskHistory()); }

  const Peers& peers() const { return primary_.replication_.peers; }

  /// Returns whether the copy's writes are now a beginning of ours.
  bool rewind(std::map<std::string, std::uint64_t> files = {}) {
    const FollowCall order{
        primary_.address_, {primary_.term_, follower_.copy.allocation}, history(), peers().self().id, std::move(files)};
    const auto theirs = peers().call(procedures::follow, follower_.copy.node, order);
    if (!theirs || !order.history.starts_with(*theirs)) return false;
    follower_.seq_no = theirs->max_seq_no;

    log_ = LogFollower(primary_.folder_);
    return true;
  }

  void offer_files() {
    auto pinned = std::make_shared<PinnedCommit>();
    this_job::run_blocking(Runtime::Pool::disk, [&] { *pinned = pin_commit(primary_.folder_); });
    std::map<std::string, std::uint64_t> sizes;
    for (const auto& [name, file] : pinned->files) sizes[name] = file->bytes().size();
    spdlog::info("copying {} files of [{}][{}] to node [{}]", sizes.size(), primary_.address_.index,
                 primary_.address_.shard, follower_.copy.node);
    primary_.offer(follower_, std::move(pinned));
    const absl::Cleanup withdraw = [this] { primary_.offer(follower_, nullptr); };
    if (!rewind(std::move(sizes))) throw illegal_state("the copy could not open the files that it was sent");
  }

  /// Sends the writes that there are now. Returns false if the log lacks some.
  bool send_log() {
    const std::int64_t goal = history().max_seq_no;
    ask<Acknowledged>(actor_, AwaitWrites{goal, Visibility::later});
    while (follower_.seq_no < goal) {
      Excerpt excerpt{.last_seq_no = follower_.seq_no};
      this_job::run_blocking(Runtime::Pool::disk, [&] { read_excerpt(excerpt); });
      if (excerpt.records.empty()) return false;
      primary_.append(follower_, std::move(excerpt.schema), std::move(excerpt.records), excerpt.last_seq_no);
    }
    return true;
  }

  /// Records that continue the copy's writes, and have one schema.
  struct Excerpt {
    std::string schema;
    std::vector<std::string> records;
    std::int64_t last_seq_no;
  };

  void read_excerpt(Excerpt& excerpt) {
    constexpr std::size_t most_bytes = 2 << 20;
    for (std::size_t bytes = 0; bytes < most_bytes;) {
      const auto record = log_.next();
      if (!record) return;
      if (is_schema_record(*record)) {
        schema_ = *record;
        if (!excerpt.records.empty()) return;
        continue;
      }
      std::int64_t first = -1;
      std::int64_t last = -1;
      for_each_logged_write(*record, [&](const LoggedWrite& write) {
        last = write.stamp.seq_no;
        if (first < 0) first = last;
      });
      if (last <= excerpt.last_seq_no) continue;
      if (first > excerpt.last_seq_no + 1) return;
      if (excerpt.records.empty()) excerpt.schema = schema_;
      bytes += excerpt.records.emplace_back(*record).size();
      excerpt.last_seq_no = last;
    }
  }

  Primary& primary_;
  Follower& follower_;
  const ShardActor& actor_;
  LogFollower log_{primary_.folder_};
  std::string schema_;
};

void Primary::offer(const Follower& follower, std::shared_ptr<const PinnedCommit> files) {
  const Lock lock(mutex_);
  const bool withdrawn = files == nullptr;
  // The files that were offered before are unmapped once the lock is gone.
  offers_[follower.copy.allocation].swap(files);
  if (withdrawn) offers_.erase(follower.copy.allocation);
}

void Primary::recover(Follower& follower, const ShardActor& actor) {
  {
    const Lock lock(follower.sending);
    const ClusterStatePtr state = replication_.cluster.state();
    const IndexEntry* entry = state->same_index(*index_);
    if (follower.dropped || entry == nullptr || entry->metadata->closed) return;
    if (follower.broken) return give_up(follower);
    if (!follower.live) {
      try {
        Recovery(*this, follower, actor).run();
      } catch (...) {
        // Writes may have begun to count on it, so the next attempt gives this allocation up.
        follower.broken = follower.live.load();
        throw;
      }
    }
  }
  mark_copy_in_sync(replication_.cluster, *index_, address_.shard, term_, follower.copy);
}

}  // namespace troupe
