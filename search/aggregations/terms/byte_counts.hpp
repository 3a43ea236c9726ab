#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "base/pacing.hpp"

namespace troupe::aggs {

/// Counts ordinals in a byte each, so that four times as many stay in the cache.
struct ByteCounts {
  static constexpr std::uint32_t per_carry = 256;

  template <class T>
  void add(std::span<const T> ordinals) {
    total += ordinals.size();
    std::uint8_t* const cells = low.data();
    for (const T ordinal : ordinals) {
      if (++cells[ordinal] == 0) [[unlikely]]
        carries.push_back(ordinal);
    }
  }

  /// The whole counts.
  std::vector<std::uint32_t> widened() const {
    return widen([](std::size_t, std::uint32_t count) { return count; }, per_carry);
  }

  /// What the counts leave of those in `all`.
  std::vector<std::uint32_t> taken_from(const std::uint32_t* all) const {
    return widen([all](std::size_t at, std::uint32_t count) { return all[at] - count; }, -per_carry);
  }

  template <class Result>
  std::vector<std::uint32_t> widen(Result result, std::uint32_t carried) const {
    std::vector<std::uint32_t> counts;
    counts.reserve(low.size());
    // The fixed length and the copies let the compiler vectorise the inner loop.
    constexpr std::size_t stride = 1024;
    std::array<std::uint8_t, stride> narrow;
    std::array<std::uint32_t, stride> wide;
    std::size_t at = 0;
    for (Pacer pacer; at + stride <= low.size(); at += stride, pacer.tick(16)) {
      std::memcpy(narrow.data(), &low[at], stride);
      for (std::size_t i = 0; i < stride; ++i) wide[i] = result(at + i, narrow[i]);
      counts.insert(counts.end(), wide.begin(), wide.end());
    }
    for (; at < low.size(); ++at) counts.push_back(result(at, low[at]));
    for (const std::uint32_t ordinal : carries) counts[ordinal] += carried;
    return counts;
  }

  /// By ordinal: the lowest byte of its count.
  std::vector<std::uint8_t> low;
  /// An ordinal for each time that its byte has overflowed.
  std::vector<std::uint32_t> carries{};
  std::uint64_t total = 0;
};

}  // namespace troupe::aggs
