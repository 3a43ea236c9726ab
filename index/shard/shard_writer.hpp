#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "index/segment/segment_merge.hpp"
#include "index/shard/commit.hpp"
#include "index/shard/segment_set.hpp"
#include "index/shard/shard_folder.hpp"
#include "index/shard/write_batch.hpp"

namespace troupe {

class WriteBuffer;
struct SealedWrites;

/// A shard's data: its segments, the frozen buffer that is becoming the next ones, and the buffer that takes writes.
/// It decides what each write does; when the slow steps run, and on which thread, is for its owner.
///
/// A write that replaces a document only notes the document's address. The deletion enters the segments together with
/// the write itself, so that every `SegmentSet` is a state that the shard has passed through.
class ShardWriter {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  explicit ShardWriter(const Commit& commit);
  ShardWriter(const ShardWriter&) = delete;
  ShardWriter& operator=(const ShardWriter&) = delete;
  ~ShardWriter();

  /// Gives each write whose condition holds the next sequence number; or takes `stamps`, if there are any: one for each
  /// write, continuing the shard's sequence. If it finds a segment damaged, it throws, and applies nothing.
  std::vector<WriteOutcome> apply(const std::shared_ptr<const WriteBatch>& batch, std::span<const Stamp> stamps = {});
  /// What the buffers say of an id: nothing if they have no write of it, and else its document unless it was deleted.
  std::optional<std::optional<StoredDocument>> buffered(std::string_view id) const;

  /// The second half of a seal; it takes the time of the seal.
  using Install = std::function<void(TimePoint)>;
  /// Freezes the buffer, unless a failed seal has left one frozen. The result builds the segments, on any thread, and
  /// what that returns installs them. One seal runs at a time.
  std::function<Install()> begin_seal(const ShardFolder& folder, const IndexSort& sort);
  /// Puts a merge's result in the place of its inputs, with the deletions that they have had since it began.
  void install_merge(std::span<const ShardSegment> inputs, std::uint64_t number, const MergedSegment& merged);
  /// Puts a segment's file in the place of the same bytes that were held in memory, if it still has them.
  void install_file(std::uint64_t number, std::shared_ptr<const Segment> file);
  /// Drops segments from the set.
  void drop(const std::function<bool(const ShardSegment&)>& unwanted);

  void set_primary_term(std::int64_t term) { primary_term_ = term; }
  std::uint64_t take_segment_number() { return next_segment_++; }
  /// The segments that have left the set since the last call.
  std::vector<ShardSegment> take_retired() { return std::exchange(retired_, {}); }

  const SegmentSetPtr& segments() const { return segments_; }
  /// A commit of the segments as they are now.
  Commit commit(std::uint64_t generation, std::uint64_t log_generation) const;
  const WriteHistory& history() const { return history_; }
  std::int64_t max_seq_no() const { return history_.max_seq_no; }
  std::int64_t primary_term() const { return primary_term_; }
  bool has_frozen() const { return frozen_ != nullptr; }
  std::size_t buffer_bytes() const;
  std::size_t frozen_bytes() const;
  /// About the most that the segments of both buffers will take.
  std::size_t unsealed_bytes() const;

 private:
  std::optional<LocatedWrite> find_in_segments(const WriteBatch& batch, std::uint32_t write) const;
  void install_sealed(const SealedWrites& sealed, TimePoint now);
  std::shared_ptr<SegmentSet> next_set() const;

  SegmentSetPtr segments_;
  std::uint64_t next_segment_;
  std::int64_t primary_term_;
  WriteHistory history_;
  std::vector<ShardSegment> retired_;

  std::shared_ptr<WriteBuffer> active_;
  /// What the active buffer's writes replace in segments, and in the frozen buffer.
  std::vector<DocAddress> replaced_;
  std::vector<std::uint32_t> replaced_slots_;

  std::shared_ptr<const WriteBuffer> frozen_;
  std::vector<DocAddress> replaced_by_frozen_;
  std::int64_t frozen_seq_no_ = no_seq_no;
};

}  // namespace troupe
