#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace troupe::aggs {

/// Counts ordinals in a byte each, so that four times as many stay in the cache.
struct ByteCounts {
  static constexpr std::uint32_t per_carry = 256;

  template <class T>
  void add(std::span<const T> ordinals) {
    std::uint8_t* const cells = low.data();
    for (const T ordinal : ordinals) {
      if (++cells[ordinal] == 0) [[unlikely]]
        carries.push_back(ordinal);
    }
  }

  /// The whole counts.
  std::vector<std::uint32_t> widened() const {
    std::vector<std::uint32_t> counts(low.size());
    // The fixed length and the copy let the compiler vectorise the inner loop.
    std::array<std::uint8_t, 32> some;
    std::size_t at = 0;
    for (; at + some.size() <= low.size(); at += some.size()) {
      std::memcpy(some.data(), &low[at], some.size());
      for (std::size_t i = 0; i < some.size(); ++i) counts[at + i] = some[i];
    }
    for (; at < low.size(); ++at) counts[at] = low[at];
    for (const std::uint32_t ordinal : carries) counts[ordinal] += per_carry;
    return counts;
  }

  /// By ordinal: the lowest byte of its count.
  std::vector<std::uint8_t> low;
  /// An ordinal for each time that its byte has overflowed.
  std::vector<std::uint32_t> carries{};
};

}  // namespace troupe::aggs
