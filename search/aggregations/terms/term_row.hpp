#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {

/// The terms of one parent bucket on one shard, once all documents are counted. A term has a position; positions
/// ascend with codes. The row is either the array that the terms were counted in, or a list.
struct TermRow {
  bool dense() const { return !tallies.empty(); }
  /// Positions are below it. In the array, those with a count of 0 hold no term.
  std::uint32_t limit() const { return dense() ? tallies.size() : codes.size(); }
  bool holds(std::uint32_t at) const { return !dense() || tallies[at] != 0; }
  Code code(std::uint32_t at) const { return dense() ? at : codes[at]; }
  std::uint64_t count(std::uint32_t at) const { return dense() ? tallies[at] : counts[at]; }
  BucketId bucket(std::uint32_t at) const { return buckets.empty() ? no_bucket : buckets[at]; }
  std::optional<std::uint32_t> find(Code code) const;

  /// The `count` heaviest terms, heaviest first, and of equal ones the first by key.
  std::vector<std::uint32_t> heaviest(std::uint32_t count, const KeySource& keys) const;
  /// The terms that weigh `threshold` or more, and the weight of the heaviest other; none if they exceed `most`.
  std::optional<std::vector<std::uint32_t>> at_least(double threshold, std::uint32_t most,
                                                     std::optional<double>& next_weight) const;
  /// `count` terms in key order, after `after` unless that is null.
  std::vector<std::uint32_t> page(const std::string* after, std::uint32_t count, bool descending,
                                  const KeySource& keys);
  double weight(std::uint32_t at) const { return weights.empty() ? static_cast<double>(count(at)) : weights[at]; }

  /// Drops the terms that `accepts` refuses.
  void keep(const std::function<bool(Code)>& accepts);
  /// Adds, with a count of 0, those of `all` that the row lacks. They ascend.
  void include(const std::vector<Code>& all);

  std::vector<std::uint32_t> tallies;
  std::vector<Code> codes;
  std::vector<std::uint64_t> counts;
  /// Empty unless sub-aggregations decide the order.
  std::vector<BucketId> buckets;
  /// Empty where terms weigh what they count.
  std::vector<double> weights;
  /// The positions in key order, where codes are not.
  std::vector<std::uint32_t> by_key;
  std::uint64_t doc_count = 0;
};

}  // namespace troupe::aggs
