#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "search/aggregations/framework/block.hpp"
#include "search/aggregations/framework/growth.hpp"

namespace troupe::aggs {

/// Exact sums by bucket in cells of 32 bits, which take a quarter of the cache that compensated sums do. They take
/// multiples of a unit, from zero up to 2^28 units.
class NarrowSums {
 public:
  /// `unit` is a power of two.
  explicit NarrowSums(double unit) : unit_(unit) {}

  /// Adds each value to its owner, or none and returns false, as it then does for all that follow. Calls `spill(owner,
  /// amount)` with what a cell loses.
  template <class Spill>
  bool add(const BucketId* owners, std::span<const double> values, BucketId owner_limit, Spill spill) {
    refused_ = refused_ || !convert(values);
    if (refused_) return false;
    grow(cells_, owner_limit);
    scatter(
        cells_, values.size(), [owners](std::size_t i) { return owners[i]; },
        [&, units = units_.data()](std::uint32_t& cell, std::size_t i) {
          if (__builtin_add_overflow(cell, static_cast<std::uint32_t>(units[i]), &cell)) [[unlikely]]
            spill(owners[i], 0x1p32 * unit_);
        });
    return true;
  }

  bool empty() const { return cells_.empty(); }
  bool has(BucketId owner) const { return owner < cells_.size(); }
  double operator[](BucketId owner) const { return cells_[owner] * unit_; }

 private:
  /// Added to 2^52 units, a number is rounded to whole units, which are then the low bits of the sum.
  bool convert(std::span<const double> values) {
    using Reals = double __attribute__((vector_size(16)));
    using Words = std::uint64_t __attribute__((vector_size(16)));
    const double bias = 0x1p52 * unit_;
    grow(units_, values.size() + 1);
    Words units_seen{};
    Words rounded{};
    const auto take = [&, out = units_.data()](std::size_t i, Reals two) {
      const Reals biased = two + bias;
      const Words units = std::bit_cast<Words>(biased) ^ std::bit_cast<std::uint64_t>(bias);
      units_seen |= units;
      rounded |= std::bit_cast<Words>(biased - bias != two);
      std::memcpy(out + i, &units, sizeof units);
    };
    std::size_t i = 0;
    for (; i + 1 < values.size(); i += 2) take(i, Reals{values[i], values[i + 1]});
    if (i < values.size()) take(i, Reals{values[i], 0});
    return (rounded[0] | rounded[1]) == 0 && (units_seen[0] | units_seen[1]) < 1U << 28;
  }

  double unit_;
  bool refused_ = false;
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint64_t> units_;
};

}  // namespace troupe::aggs
