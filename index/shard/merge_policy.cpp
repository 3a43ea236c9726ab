#include "index/shard/merge_policy.hpp"

#include <algorithm>
#include <cmath>

namespace troupe {
namespace {

/// Segments that may still grow, beyond which a shard merges even while it takes writes.
constexpr std::size_t most_growing_segments = 20;
constexpr std::size_t widest_merge = 12;
/// This many segments of like size are merged at once if together they are this small.
constexpr std::size_t cheap_merge_width = 8;
constexpr std::uint64_t cheap_merge_bytes = 8 << 20;
/// Smaller segments count as this size: what they cost is their number.
constexpr std::uint64_t floor_bytes = 64 << 10;
/// At rest, how much larger a segment is than all the newer ones.
constexpr std::uint64_t resting_ratio = 8;
/// Bounds the memory and the open inputs of one merge.
constexpr std::size_t widest_resting_merge = 64;

std::uint64_t weight_of(const MergeCandidate& segment) { return std::max(segment.live_bytes, floor_bytes); }

bool is_deleted_beyond(const MergeCandidate& segment, double share) {
  return static_cast<double>(segment.bytes - segment.live_bytes) > share * static_cast<double>(segment.bytes);
}

std::optional<MergeRange> rewrite_deleted(std::span<const MergeCandidate> segments, double share) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (!segments[i].merging && is_deleted_beyond(segments[i], share)) return MergeRange{i, 1};
  }
  return std::nullopt;
}

/// Joins the two neighbouring groups that are smallest together, until few enough are left.
std::vector<MergeRange> group_down_to(std::span<const MergeCandidate> segments, std::size_t most) {
  std::vector<MergeRange> groups;
  std::vector<std::uint64_t> sizes;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    groups.push_back({i, 1});
    sizes.push_back(segments[i].live_bytes);
  }
  while (groups.size() > std::max<std::size_t>(most, 1)) {
    std::size_t best = 0;
    for (std::size_t i = 1; i + 1 < groups.size(); ++i) {
      if (sizes[i] + sizes[i + 1] < sizes[best] + sizes[best + 1]) best = i;
    }
    groups[best].count += groups[best + 1].count;
    sizes[best] += sizes[best + 1];
    groups.erase(groups.begin() + best + 1);
    sizes.erase(sizes.begin() + best + 1);
  }
  return groups;
}

}  // namespace

std::optional<MergeRange> merge_while_writing(std::span<const MergeCandidate> segments, std::uint64_t max_bytes) {
  const std::size_t growing = std::count_if(segments.begin(), segments.end(), [&](const MergeCandidate& segment) {
    return !segment.merging && segment.live_bytes < max_bytes / 2;
  });
  std::optional<MergeRange> best;
  double best_score = 0;
  for (std::size_t first = 0; first < segments.size(); ++first) {
    std::uint64_t total = 0;
    std::uint64_t largest = 0;
    for (std::size_t count = 1; count <= widest_merge && first + count <= segments.size(); ++count) {
      const MergeCandidate& last = segments[first + count - 1];
      total += weight_of(last);
      largest = std::max(largest, weight_of(last));
      if (last.merging || total > max_bytes) break;
      const bool cheap = count >= cheap_merge_width && total <= cheap_merge_bytes && largest <= total / 3;
      if (count == 1 || (!cheap && growing <= most_growing_segments)) continue;
      // Lower is better: inputs of even size, and among those the small.
      const double score = static_cast<double>(largest) / static_cast<double>(total) * std::pow(total, 0.25);
      if (!best || score < best_score) {
        best = MergeRange{first, count};
        best_score = score;
      }
    }
  }
  return best ? best : rewrite_deleted(segments, 0.5);
}

std::optional<MergeRange> merge_at_rest(std::span<const MergeCandidate> segments, std::uint64_t max_bytes) {
  for (std::size_t first = 0; first < segments.size(); ++first) {
    if (segments[first].merging) return std::nullopt;
    const std::uint64_t own = segments[first].live_bytes;
    std::uint64_t newer = 0;
    std::size_t count = 1;
    for (; first + count < segments.size() && count < widest_resting_merge; ++count) {
      const MergeCandidate& next = segments[first + count];
      if (next.merging) return std::nullopt;
      if (own + newer + weight_of(next) > max_bytes) break;
      newer += weight_of(next);
    }
    if (count > 1 && own <= resting_ratio * newer) return MergeRange{first, count};
  }
  if (const auto range = rewrite_deleted(segments, 1.0 / 3)) return range;
  const auto unfinished = std::ranges::find_if(segments, &MergeCandidate::unfinished);
  if (unfinished == segments.end()) return std::nullopt;
  return MergeRange{static_cast<std::size_t>(unfinished - segments.begin()), 1};
}

std::vector<MergeRange> forced_merges(std::span<const MergeCandidate> segments, const MergeGoal& goal,
                                      std::uint64_t max_bytes, bool rewrite_all) {
  if (!goal.only_expunge_deletes && !goal.max_segments) {
    const auto range = merge_at_rest(segments, max_bytes);
    return range ? std::vector{*range} : std::vector<MergeRange>();
  }
  std::vector<MergeRange> groups =
      group_down_to(segments, goal.only_expunge_deletes ? segments.size() : *goal.max_segments);
  if (rewrite_all && !goal.only_expunge_deletes) return groups;
  std::erase_if(groups, [&](const MergeRange& group) {
    const MergeCandidate& first = segments[group.first];
    if (goal.only_expunge_deletes) return !is_deleted_beyond(first, 0.1);
    return group.count == 1 && !is_deleted_beyond(first, 0) && !first.unfinished;
  });
  return groups;
}

}  // namespace troupe
