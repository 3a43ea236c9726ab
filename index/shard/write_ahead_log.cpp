#include "index/shard/write_ahead_log.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace troupe {

WriteAheadLog::WriteAheadLog(ShardScheduler& scheduler, ShardFolder folder, std::uint64_t generation,
                             std::int64_t seq_no)
    : scheduler_(scheduler),
      folder_(std::move(folder)),
      generation_(generation),
      first_generation_(generation),
      written_seq_no_(seq_no),
      durable_seq_no_(seq_no),
      last_sync_(scheduler.now()) {}

void WriteAheadLog::fail(Error why) {
  failure_ = std::move(why);
  failed_generation_ = generation_;
  file_.reset();
  queue_.clear();
  queued_bytes_ = 0;
}

void WriteAheadLog::append(AppliedWrites applied) {
  queued_bytes_ += applied.batch->memory_bytes();
  queue_.push_back({generation_, std::move(applied), 0});
}

void WriteAheadLog::committed(std::uint64_t generation, std::int64_t seq_no) {
  first_generation_ = generation;
  kept_.erase(kept_.begin(), kept_.lower_bound(generation));
  written_seq_no_ = std::max(written_seq_no_, seq_no);
  durable_seq_no_ = std::max(durable_seq_no_, seq_no);
  if (generation > failed_generation_) failure_.reset();
}

void WriteAheadLog::advance(const ShardSettings& settings) {
  if (running_ || failure_) return;
  const bool unsynced = written_seq_no_ > durable_seq_no_ || !queue_.empty();
  const bool sync = unsynced && (settings.sync_requests || scheduler_.is_due(last_sync_ + settings.sync_interval));
  if (queue_.empty() && !sync && !(file_ && file_->generation() < generation_)) return;

  const auto round = std::make_shared<Round>(Round{std::exchange(queue_, {}), generation_, sync});
  queued_bytes_ = 0;
  running_ = true;
  scheduler_.run(
      ShardScheduler::Work::disk, [this, round] { write(*round); },
      [this, round](std::optional<Error> error) { finish(*round, std::move(error)); });
}

void WriteAheadLog::write(Round& round) {
  for (Append& append : round.appends) {
    close_file_before(append.generation);
    if (!file_) file_.emplace(folder_, append.generation);
    append.file_bytes = file_->append(append.applied);
  }
  close_file_before(round.generation);
  if (round.sync && file_) file_->sync();
}

void WriteAheadLog::close_file_before(std::uint64_t generation) {
  if (!file_ || file_->generation() >= generation) return;
  file_->sync();
  file_.reset();
}

void WriteAheadLog::finish(const Round& round, std::optional<Error> error) {
  running_ = false;
  if (error) {
    folder_.warn("write its log", *error);
    return fail(std::move(*error));
  }
  for (const Append& append : round.appends) {
    written_seq_no_ = std::max(written_seq_no_, append.applied.writes.back().stamp.seq_no);
    if (append.generation < first_generation_) continue;
    KeptFile& file = kept_[append.generation];
    file = {file.bytes + append.file_bytes, scheduler_.now()};
  }
  if (round.sync) {
    durable_seq_no_ = written_seq_no_;
    last_sync_ = scheduler_.now();
  }
}

std::uint64_t WriteAheadLog::file_bytes() const {
  std::uint64_t sum = 0;
  for (const auto& [generation, file] : kept_) sum += file.bytes;
  return sum;
}

std::chrono::nanoseconds WriteAheadLog::age() const {
  return kept_.empty() ? std::chrono::nanoseconds() : scheduler_.now() - kept_.begin()->second.written;
}

}  // namespace troupe
