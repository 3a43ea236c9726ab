#include "index/shard/merge_scheduler.hpp"

#include <algorithm>
#include <memory>

#include "index/segment/segment_merge.hpp"

namespace troupe {
namespace {

/// So that small merges go on beside a long one.
constexpr std::size_t most_merges_at_once = 2;
/// A merge can write much before it fails.
constexpr std::chrono::seconds merge_retry_delay{30};

}  // namespace

void MergeScheduler::force(const MergeGoal& goal, Reply<Done> reply) {
  waiting_.push_back({goal, writer_.max_seq_no(), std::move(reply)});
}

void MergeScheduler::stop(const Error& why) {
  stopped_ = true;
  fail_waiting(why);
  if (forced_reply_) std::exchange(forced_reply_, nullptr)(why);
}

void MergeScheduler::fail_waiting(const Error& error) {
  for (; !waiting_.empty(); waiting_.pop_front()) waiting_.front().reply(error);
}

void MergeScheduler::advance(const ShardSettings& settings, bool at_rest) {
  if (stopped_) return;
  drop_useless(settings);
  advance_forced(settings);
  if (forced_reply_ || !waiting_.empty() || !scheduler_.is_due(retry_at_)) return;
  const std::pair state(writer_.segments()->version, at_rest);
  if (settled_ == state && !(look_again_at_ && scheduler_.is_due(*look_again_at_))) return;
  look_again_at_.reset();
  for (const SegmentKind kind : {SegmentKind::documents, SegmentKind::tombstones}) start_due(kind, settings, at_rest);
  // A merge that ends unsettles it.
  settled_ = state;
}

void MergeScheduler::start_due(SegmentKind kind, const ShardSettings& settings, bool at_rest) {
  const auto policy = at_rest && kind == SegmentKind::documents ? merge_at_rest : merge_while_writing;
  while (activity_.current < most_merges_at_once) {
    const Candidates from = candidates(kind, *settings.mapping);
    auto range = policy(from.sizes, settings.max_merged_bytes);
    if (!range) return;
    const auto room = static_cast<std::uint64_t>(std::max<std::int64_t>(space_.room(), 0));
    if (from.live_bytes(*range) > room) {
      scheduler_.is_due(look_again_at_.emplace(scheduler_.now() + merge_retry_delay));
      range = policy(from.sizes, room);
      if (!range || from.live_bytes(*range) > room) return;
    }
    start(from, *range, settings.mapping);
  }
}

void MergeScheduler::drop_useless(const ShardSettings& settings) {
  writer_.drop([&](const ShardSegment& segment) {
    const bool useless =
        segment.view.live_count == 0 ||
        (segment.kind == SegmentKind::tombstones && scheduler_.is_due(segment.sealed_at + settings.tombstone_lifetime));
    return useless && !merging_.contains(segment.number);
  });
}

void MergeScheduler::advance_forced(const ShardSettings& settings) {
  while (!busy()) {
    if (forced_reply_) std::exchange(forced_reply_, nullptr)(Done());
    if (waiting_.empty() || waiting_.front().seq_no > writer_.segments()->max_seq_no) return;
    const Candidates from = candidates(SegmentKind::documents, *settings.mapping);
    // A segment of an earlier release may hold more of its sources than is kept.
    const bool rewrite_all = !settings.mapping->source().hides_nothing();
    const auto ranges = forced_merges(from.sizes, waiting_.front().goal, settings.max_merged_bytes, rewrite_all);
    forced_reply_ = std::move(waiting_.front().reply);
    waiting_.pop_front();
    std::uint64_t bytes = 0;
    for (const MergeRange range : ranges) bytes += from.live_bytes(range);
    try {
      space_.require(bytes, "the force merge");
    } catch (const Error& error) {
      std::exchange(forced_reply_, nullptr)(error);
      continue;
    }
    for (const MergeRange range : ranges) start(from, range, settings.mapping);
  }
}

std::uint64_t MergeScheduler::Candidates::live_bytes(MergeRange range) const {
  std::uint64_t bytes = 0;
  for (const MergeCandidate& input : std::span(sizes).subspan(range.first, range.count)) bytes += input.live_bytes;
  return bytes;
}

MergeScheduler::Candidates MergeScheduler::candidates(SegmentKind kind, const Mapping& mapping) const {
  const IndexSort sort = mapping.index_sort();
  Candidates found;
  for (const ShardSegment& entry : writer_.segments()->segments) {
    if (entry.kind != kind) continue;
    const Segment& segment = *entry.view.segment;
    const double live_share = 1 - static_cast<double>(entry.view.deleted_count()) / segment.doc_count();
    const auto live_bytes = static_cast<std::uint64_t>(live_share * static_cast<double>(segment.size_bytes()));
    found.segments.push_back(entry);
    const bool loose = !segment.is_compact() && segment.size_bytes() >= MergeOptions::usual_compact_bytes;
    found.sizes.push_back(
        {segment.size_bytes(), live_bytes, merging_.contains(entry.number), loose || segment.sort() != sort});
  }
  return found;
}

void MergeScheduler::start(const Candidates& from, MergeRange range, const MappingPtr& mapping) {
  struct Merge {
    std::vector<ShardSegment> inputs;
    std::uint64_t number;
    MergedSegment result;
  };
  const auto first = from.segments.begin() + range.first;
  const auto merge = std::make_shared<Merge>(Merge{{first, first + range.count}, writer_.take_segment_number(), {}});
  for (const ShardSegment& input : merge->inputs) merging_.insert(input.number);
  ++activity_.current;

  const auto work = [this, merge, mapping] {
    std::vector<SegmentView> views;
    for (const ShardSegment& input : merge->inputs) views.push_back(input.view);
    const bool of_documents = merge->inputs[0].kind == SegmentKind::documents;
    try {
      merge->result = merge_segments(views, folder_.files(), folder_.segment_path(merge->number), stopped_,
                                     {mapping->source(), of_documents ? mapping->index_sort() : IndexSort(), &space_});
    } catch (const std::exception&) {
      folder_.discard_segment(merge->number);
      throw;
    }
    if (!merge->result.segment) folder_.discard_segment(merge->number);
  };
  scheduler_.run(ShardScheduler::Work::merge, work,
                 [this, merge, start = scheduler_.now()](std::optional<Error> error) {
                   --activity_.current;
                   activity_.time += scheduler_.now() - start;
                   for (const ShardSegment& input : merge->inputs) merging_.erase(input.number);
                   settled_.reset();
                   if (error) note_failure(*error);
                   if (!merge->result.segment) return;
                   writer_.install_merge(merge->inputs, merge->number, merge->result);
                   ++activity_.total;
                   for (const ShardSegment& input : merge->inputs) {
                     merged_docs_ += input.view.segment->doc_count();
                     merged_bytes_ += input.view.segment->size_bytes();
                   }
                 });
}

void MergeScheduler::note_failure(const Error& error) {
  folder_.warn("merge", error);
  if (error.is(corrupt_index)) corruption_ = error;
  retry_at_ = scheduler_.now() + merge_retry_delay;
  if (forced_reply_) std::exchange(forced_reply_, nullptr)(error);
}

void MergeScheduler::add_stats(StorageStats& stats) const {
  stats.merges = activity_;
  stats.merged_docs = merged_docs_;
  stats.merged_bytes = merged_bytes_;
  for (const std::uint64_t number : merging_) {
    const Segment& input = *writer_.segments()->segment(number)->view.segment;
    stats.merging_docs += input.doc_count();
    stats.merging_bytes += input.size_bytes();
  }
}

}  // namespace troupe
