#pragma once

// Finds the values of a column that lie in a range, without reading the others.
//
// The column is cut into parts of 262,144 values, so that building takes little memory and a search that ends early
// pays only for the parts that it reaches. A part lists the places of its values in the order of those values, and
// keeps every 64th value, a fence, for the first steps of a binary search. It leaves out what a scan finds as quickly:
// a value that is common in it, and everything if it is nearly in order, so that the bounds of the column's blocks
// suffice.

#include <cstdint>
#include <span>
#include <vector>

#include "index/codec/packed_values.hpp"

namespace troupe {

/// A view of mapped memory; thread-safe.
class NumberIndex {
 public:
  static constexpr unsigned part_bits = 18;
  static constexpr std::uint32_t part_size = 1U << part_bits;
  static constexpr std::uint32_t fence_step = 64;

  struct Part {
    std::uint64_t places;
    std::uint64_t fences;
    std::uint64_t commons;
    std::uint32_t listed;
    /// With `listed`, zero for a part that is nearly in order.
    std::uint32_t common_count;
  };
  struct Common {
    std::int64_t value;
    std::uint64_t count;
  };
  struct Layout {
    std::uint64_t parts = 0;
    /// Zero if there is no index.
    std::uint32_t part_count = 0;
    TROUPE_FIELDS(parts, part_count)
  };

  /// What a part holds of some ranges.
  struct Found {
    /// Stretches [first, second) of its list.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> stretches;
    std::uint32_t listed = 0;
    /// The common values, which only a scan can place.
    std::uint32_t unlisted = 0;
  };

  NumberIndex() = default;
  NumberIndex(const char* section, const Layout& layout);

  bool covers(std::uint32_t part) const {
    return part < parts_.size() && (parts_[part].listed != 0 || parts_[part].common_count != 0);
  }
  /// For a part that it covers. `ranges` ascend and are disjoint; `values` is the column's.
  Found find(std::uint32_t part, std::span<const ValueBounds> ranges, const PackedValues& values) const;
  /// The indexes in the column of the listed values that were found, in the order of the values.
  std::vector<std::uint32_t> list(std::uint32_t part, const Found& found) const;

 private:
  const char* section_ = nullptr;
  std::span<const Part> parts_;
};

class NumberIndexWriter {
 public:
  explicit NumberIndexWriter(ByteSink& out) : out_(out) {}

  /// Takes the column's values in their order.
  void add(std::int64_t value) {
    pending_.push_back({sortable_unsigned(value), static_cast<std::uint32_t>(pending_.size())});
    if (pending_.size() == NumberIndex::part_size) write_part();
  }
  NumberIndex::Layout finish();

 private:
  struct Entry {
    bool operator<(const Entry& other) const { return key < other.key; }
    std::uint64_t operator>>(unsigned bits) const { return key >> bits; }

    std::uint64_t key;
    std::uint32_t place;
  };

  bool nearly_in_order() const;
  void write_part();

  ByteSink& out_;
  std::vector<Entry> pending_;
  std::vector<NumberIndex::Part> parts_;
};

}  // namespace troupe
