#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/fiber.hpp"
#include "search/scoring/weight.hpp"

namespace troupe {

/// Counts the near occurrences of a phrase in a document, as Lucene does.
///
/// Each slot stands on one of its positions, less its place in the phrase; the distance of an occurrence is then the
/// spread of those numbers. The slot that is furthest behind moves on, and whenever it passes another, the least spread
/// seen on its way counts for 1 / (1 + spread). Slots that share a term never stand on the same token.
class SloppyPhrase {
 public:
  SloppyPhrase(std::span<const PhraseSlot> slots, std::uint32_t slop);

  /// `positions` has, for each slot, at least one. With `any`, the first occurrence is enough.
  float freq(std::span<const std::vector<std::uint32_t>> positions, bool any);

 private:
  struct Walker {
    std::int64_t offset = 0;
    /// The same for slots that share a term.
    std::size_t group = 0;
    /// How many earlier slots are of its group.
    std::size_t twins_before = 0;
    std::span<const std::uint32_t> rest;
    std::int64_t position = 0;
  };

  static bool behind(const Walker& a, const Walker& b);
  /// Puts each walker on its first token. False if there are too few.
  bool start(std::span<const std::vector<std::uint32_t>> positions, Pacer& pacer);
  bool advance(Walker& walker);
  /// Moves walkers apart until `moved`, or one that gave way to it, shares no token. False if one runs out.
  bool separate(Walker* moved);
  Walker* collision_with(const Walker& walker);
  Walker* hindmost(const Walker* except);

  std::vector<Walker> walkers_;
  std::int64_t slop_;
  bool repeats_ = false;
  /// Whether a slot that shares a term has others too.
  bool repeats_alternatives_ = false;
  std::int64_t foremost_ = 0;
};

}  // namespace troupe
