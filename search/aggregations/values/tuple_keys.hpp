#pragma once

#include <optional>
#include <vector>

#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {

struct TuplePart {
  KeySourcePtr keys;
  PartOrder order{};
  /// Whether a document without this part has a key all the same.
  bool optional = false;
  /// Codes that do not count, ascending.
  std::vector<Code> excluded{};
};

/// A key, or none, for each part.
using TupleKey = std::vector<std::optional<std::string>>;

/// Throws unless an aggregation may have so many parts. Each costs time for every document and every bucket.
void check_tuple_size(const Definition& definition, std::size_t parts);

/// Every combination of a document's keys from each part.
KeySourcePtr tuple_keys(std::vector<TuplePart> parts);

/// As `tuple_keys`, for a reader who wants only the first `size` keys that follow `after`, unless that is empty. Other
/// keys may be given for only some of their documents.
KeySourcePtr leading_tuple_keys(std::vector<TuplePart> parts, const TupleKey& after, std::uint32_t size);
/// As `tuple_keys`, but only those that are `listed`.
KeySourcePtr listed_tuple_keys(std::vector<TuplePart> parts, std::span<const TupleKey> listed);

}  // namespace troupe::aggs
