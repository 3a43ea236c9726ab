#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.hpp"

namespace troupe {

struct SegmentView;

/// The order of the documents in a segment. Nested documents stay just before their root.
struct IndexSort {
  struct Key {
    bool operator==(const Key&) const = default;

    /// A number or a keyword.
    std::string field;
    bool descending = false;
    /// Whether a document's greatest value counts, or else its least.
    bool by_greatest = false;
    bool missing_first = false;
    TROUPE_FIELDS(field, descending, by_greatest, missing_first)
  };

  // These return the numbers of some documents in this order. Those that tie keep theirs.

  /// For documents that a `FieldEncoder` has written.
  std::vector<std::uint32_t> order_of(std::span<const std::string_view> encoded) const;
  /// For the live documents of `segments`, which are numbered from one segment on to the next, with all others.
  std::vector<std::uint32_t> order_of(std::span<const SegmentView> segments) const;

  bool operator==(const IndexSort&) const = default;

  /// Empty for the order of the writes.
  std::vector<Key> keys;
  TROUPE_FIELDS(keys)
};

}  // namespace troupe
