#include "index/shard/committer.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

namespace troupe {

Committer::Committer(ShardScheduler& scheduler, ShardFolder folder, ShardWriter& writer, WriteAheadLog& log,
                     Commit last)
    : scheduler_(scheduler), folder_(std::move(folder)), writer_(writer), log_(log), last_(std::move(last)) {
  pin(*last_.segments);
  // Recovery may have failed halfway through a commit of these.
  pin(*writer_.segments());
}

void Committer::flush(Reply<Done> reply) { waiting_.push_back({writer_.max_seq_no(), log_.roll(), std::move(reply)}); }

bool Committer::flush_in_background() {
  if (!waiting_.empty() || activity_.current > 0) return true;
  if (loss_ || !scheduler_.is_due(retry_at_)) return false;
  flush([this](const Result<Done>& result) {
    background_flushes_ += result.ok() ? 1 : 0;
    if (!result.ok()) retry_at_ = scheduler_.now() + ShardScheduler::retry_delay;
  });
  return true;
}

void Committer::fail_waiting(const Error& error) {
  for (const Flush& flush : std::exchange(waiting_, {})) flush.reply(error);
}

bool Committer::dirty() const {
  return writer_.max_seq_no() > last_.segments->max_seq_no || writer_.segments() != last_.segments;
}

std::uint64_t Committer::retired_bytes() const {
  std::uint64_t bytes = 0;
  for (const ShardSegment& segment : retired_) bytes += segment.view.segment->size_bytes();
  return bytes;
}

void Committer::advance() {
  if (loss_) fail_waiting(*loss_);
  if (activity_.current == 0 && !waiting_.empty() && waiting_.front().seq_no <= writer_.segments()->max_seq_no) {
    start_commit();
  }
  remove_retired();
}

void Committer::start_commit() {
  const SegmentSetPtr& segments = writer_.segments();
  const auto unsealed = std::find_if(waiting_.begin(), waiting_.end(),
                                     [&](const Flush& flush) { return flush.seq_no > segments->max_seq_no; });
  std::vector<Flush> served(waiting_.begin(), unsealed);
  waiting_.erase(waiting_.begin(), unsealed);
  const auto commit = std::make_shared<Commit>(writer_.commit(last_.generation + 1, served.back().log_generation));
  pin(*segments);
  activity_.current = 1;
  const std::uint64_t spare = std::exchange(spares_log_, true) && keeps_log_ ? spare_log_generations : 0;
  const auto stored = std::make_shared<std::map<std::uint64_t, std::shared_ptr<const Segment>>>();
  scheduler_.run(
      ShardScheduler::Work::disk,
      [this, commit, previous = last_.segments, spare, stored] {
        for (const ShardSegment& entry : commit->segments->segments) {
          if (entry.view.segment->is_held())
            stored->emplace(entry.number, store_held_segment(folder_, *entry.view.segment));
        }
        write_commit(folder_, *commit, *previous);
        folder_.remove_logs_before(commit->log_generation - std::min(spare, commit->log_generation));
      },
      [this, commit, stored, served = std::move(served), start = scheduler_.now()](std::optional<Error> error) {
        activity_.current = 0;
        activity_.time += scheduler_.now() - start;
        // Even after a failure the manifest may name these files, so they must not be written again.
        for (const auto& [number, file] : *stored) writer_.install_file(number, file);
        if (error) {
          folder_.warn("commit", *error);
          if (error->is(sync_failed) || error->is(corrupt_index)) loss_ = error;
        } else {
          ++activity_.total;
          last_ = *commit;
          log_.committed(last_.log_generation, last_.segments->max_seq_no);
          pinned_.clear();
          pin(*last_.segments);
        }
        for (const Flush& flush : served) flush.reply(error ? Result<Done>(*error) : Done());
      });
}

void Committer::pin(const SegmentSet& set) {
  for (const ShardSegment& segment : set.segments) pinned_.insert(segment.number);
}

void Committer::remove_retired() {
  for (ShardSegment& segment : writer_.take_retired()) retired_.push_back(std::move(segment));
  const auto unpinned = std::partition(retired_.begin(), retired_.end(),
                                       [&](const ShardSegment& segment) { return pinned_.contains(segment.number); });
  if (unpinned == retired_.end()) return;
  // A search that still reads such a segment keeps its mapping. Otherwise the work unmaps it, which can be slow too.
  auto work = [this, segments = std::vector(unpinned, retired_.end())]() mutable {
    for (const ShardSegment& segment : std::exchange(segments, {})) folder_.discard_segment(segment.number);
  };
  retired_.erase(unpinned, retired_.end());
  ++removals_;
  scheduler_.run(ShardScheduler::Work::disk, std::move(work), [this](const std::optional<Error>&) { --removals_; });
}

}  // namespace troupe
