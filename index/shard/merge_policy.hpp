#pragma once

// Which segments to merge. Only neighbours are merged, so documents stay in the order of their writes.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "index/shard/merge_goal.hpp"

namespace troupe {

/// A segment, as the policy sees it.
struct MergeCandidate {
  std::uint64_t bytes = 0;
  /// The share of `bytes` that is not deleted.
  std::uint64_t live_bytes = 0;
  /// Whether a merge that runs has it.
  bool merging = false;
  /// Whether a merge of it alone would make it compact, or give it the order that its index declares.
  bool unfinished = false;
};

struct MergeRange {
  std::size_t first = 0;
  std::size_t count = 0;

  bool operator==(const MergeRange&) const = default;
};

/// While writes come in, merges take time from them. Segments are then merged only if that is nearly free, if there are
/// too many, or if one is mostly deleted; and those of like size together, which rewrites each document least often.
std::optional<MergeRange> merge_while_writing(std::span<const MergeCandidate> segments, std::uint64_t max_bytes);

/// Once writes have stopped, searches matter most: merges go on until each segment is several times as large as all
/// the newer ones together. A load then ends as one segment, and a small write does not rewrite a large one.
/// Last, each that is unfinished is rewritten.
std::optional<MergeRange> merge_at_rest(std::span<const MergeCandidate> segments, std::uint64_t max_bytes);

/// The disjoint merges that reach `goal`, of segments that are not being merged.
/// With `rewrite_all`, a goal with `max_segments` also rewrites the segments that it leaves alone.
std::vector<MergeRange> forced_merges(std::span<const MergeCandidate> segments, const MergeGoal& goal,
                                      std::uint64_t max_bytes, bool rewrite_all = false);

}  // namespace troupe
