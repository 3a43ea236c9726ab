#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "index/shard/log_file.hpp"
#include "index/shard/shard_scheduler.hpp"
#include "index/shard/shard_settings.hpp"

namespace troupe {

/// Group commit: one round of appends and a sync runs at a time, and the next round takes all that came meanwhile.
///
/// A generation's file is created by its first append, once the one before is synced; so only the last file can be
/// torn. After a failure the log takes nothing until a commit has made that file needless.
class WriteAheadLog {
 public:
  /// The shard's last commit holds the writes up to `seq_no`, and its log starts at `generation`.
  WriteAheadLog(ShardScheduler& scheduler, ShardFolder folder, std::uint64_t generation, std::int64_t seq_no);

  /// Takes nothing until the next commit.
  void fail(Error why);
  void append(AppliedWrites applied);
  /// Sends later writes to a new generation, and returns it.
  std::uint64_t roll() { return ++generation_; }
  /// A commit holds the writes up to `seq_no`, and needs no generation before `generation`.
  void committed(std::uint64_t generation, std::int64_t seq_no);
  /// Starts a round if one is needed.
  void advance(const ShardSettings& settings);

  /// The writes up to here survive the end of the process, and the loss of power.
  std::int64_t written_seq_no() const { return written_seq_no_; }
  std::int64_t durable_seq_no() const { return durable_seq_no_; }
  const std::optional<Error>& failure() const { return failure_; }
  bool busy() const { return running_; }
  /// The memory of the writes that wait for a round.
  std::size_t queued_bytes() const { return queued_bytes_; }
  /// The size of the files that are still needed.
  std::uint64_t file_bytes() const;
  /// Since the oldest of them was last written; 0 if there is none.
  std::chrono::nanoseconds age() const;

 private:
  struct Append {
    std::uint64_t generation;
    AppliedWrites applied;
    std::uint64_t file_bytes;
  };

  struct KeptFile {
    std::uint64_t bytes = 0;
    ShardScheduler::TimePoint written;
  };

  struct Round {
    std::vector<Append> appends;
    /// A file before this generation is closed.
    std::uint64_t generation;
    bool sync;
  };

  void write(Round& round);
  void close_file_before(std::uint64_t generation);
  void finish(const Round& round, std::optional<Error> error);

  ShardScheduler& scheduler_;
  ShardFolder folder_;
  /// It belongs to the round while one runs.
  std::optional<LogFileWriter> file_;
  bool running_ = false;
  std::vector<Append> queue_;
  std::size_t queued_bytes_ = 0;
  std::uint64_t generation_;
  std::uint64_t first_generation_;
  /// By generation.
  std::map<std::uint64_t, KeptFile> kept_;
  std::int64_t written_seq_no_;
  std::int64_t durable_seq_no_;
  ShardScheduler::TimePoint last_sync_;
  std::optional<Error> failure_;
  std::uint64_t failed_generation_ = 0;
};

}  // namespace troupe
