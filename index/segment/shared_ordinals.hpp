// One ordinal for each term of a field, on all shards that this process has of an index, and from one refresh to the
// next. So their counts add up as arrays, and a new segment costs a look-up of its own terms.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/hash_tables.hpp"
#include "base/mutex.hpp"
#include "index/codec/lazy.hpp"
#include "index/segment/segment.hpp"
#include "index/segment/vocabulary.hpp"

namespace troupe {

/// The terms that one segment has of the field. Thread-safe.
class SegmentOrdinals {
 public:
  explicit SegmentOrdinals(std::vector<Ordinal> shared);

  std::uint32_t size() const { return size_; }
  std::size_t memory_bytes() const;
  /// The shared ordinal of each of the segment's own; null where the two are the same.
  const Ordinal* map() const { return shared_.empty() ? nullptr : shared_.data(); }
  Ordinal operator[](Ordinal own) const { return shared_.empty() ? own : shared_[own]; }
  /// How many documents have each of the segment's own ordinals in `column`, which is the field's, deleted ones
  /// included. The first call counts them, in slices.
  std::span<const std::uint32_t> doc_freqs(const Column& column) const;

 private:
  std::uint32_t size_;
  std::vector<Ordinal> shared_;
  Lazy<std::vector<std::uint32_t>> doc_freqs_;
};

using SegmentOrdinalsPtr = std::shared_ptr<const SegmentOrdinals>;

/// The ordinals of some segments. Those of two shards compare if they have the same vocabulary.
struct SharedOrdinals {
  std::shared_ptr<const Vocabulary> vocabulary;
  /// Null for a segment without terms of the field.
  std::vector<SegmentOrdinalsPtr> segments;
};

/// Numbers the terms of one field of one index. It keeps no segment alive. Thread-safe.
///
/// When its vocabulary has no room for the terms of a new segment, it makes another, of those and of the terms that
/// living segments still have. A vocabulary thus grows by an eighth before all terms are numbered again.
class TermNumbering {
 public:
  /// The same for all callers, as long as one of them holds it.
  static std::shared_ptr<TermNumbering> of(const std::string& index_uuid, std::string_view field);

  explicit TermNumbering(std::string field) : field_(std::move(field)) {}

  /// Numbers those of `segments` that are new, in slices. None if their terms do not fit the memory of vocabularies.
  std::optional<SharedOrdinals> number(std::span<const SegmentView> segments);
  void forget_dropped_segments();
  /// What it holds for `segments`, with their share of the vocabulary.
  std::size_t memory_bytes(std::span<const SegmentView> segments) const;

 private:
  struct Entry {
    std::weak_ptr<const Segment> segment;
    SegmentOrdinalsPtr ordinals;
  };
  using Entries = HashMap<const Segment*, Entry>;
  struct NewSegments;

  SegmentOrdinalsPtr known(const SegmentView& view) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // These do nothing if another thread has replaced `vocabulary` meanwhile. The first returns false if that is full.
  bool extend(const std::shared_ptr<Vocabulary>& vocabulary, const NewSegments& added);
  void renew(const std::shared_ptr<Vocabulary>& vocabulary, const NewSegments& added);
  /// Lets go of what it has, as `bytes` more do not fit.
  std::nullopt_t give_up(std::size_t bytes);

  const std::string field_;
  mutable Mutex mutex_;
  std::shared_ptr<Vocabulary> vocabulary_ ABSL_GUARDED_BY(mutex_);
  Entries entries_ ABSL_GUARDED_BY(mutex_);
  /// What it was refused. It tries again once there is room for twice that.
  std::size_t refused_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace troupe
