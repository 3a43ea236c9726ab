#pragma once

#include <functional>
#include <memory>

#include "search/aggregations/terms/term_filter.hpp"
#include "search/aggregations/terms/term_table.hpp"

namespace troupe::aggs {

/// Counts the documents of each term, for each owner.
class TermCounter {
 public:
  virtual ~TermCounter() = default;

  /// Before `add`: `take` will be given this filter, so what it refuses need not be counted.
  virtual void expect(const BoundFilter& /*filter*/) {}
  virtual void add(const Block& block) = 0;
  virtual void finish() = 0;
  /// Called once, after `finish`. It leaves out the terms that `filter` refuses, unless that is null. The table lacks
  /// its `order`; `buckets` gets the bucket of each entry.
  virtual TermTable take(const BoundFilter* filter, std::vector<BucketId>& buckets) = 0;
  // Only with eager sub-aggregations, before `take`.
  /// Passes on the buckets of `owner`, some at a time, and returns their documents.
  virtual std::uint64_t for_each_bucket(BucketId /*owner*/, const std::function<void(Owners)>& /*take*/) { return 0; }
  /// A table of just these buckets, as those of the owner 0, without its `order`.
  virtual TermTable excerpt(Owners /*buckets*/) const { return {}; }
  /// The owner by which the eager sub-aggregations know a term.
  virtual BucketId bucket(BucketId /*owner*/, Code /*code*/) { return no_bucket; }
};

/// `eager` are the sub-aggregations that are collected for every term. `keys` must outlive the counter. `top_count` is
/// the number of winners, if those have the greatest counts and the table will go to a pool unfiltered; otherwise 0.
std::unique_ptr<TermCounter> make_term_counter(ShardScope& scope, KeySource& keys,
                                               std::span<const AggregationPtr> eager, std::uint32_t top_count = 0);

/// For plain counts of a bounded number of codes.
std::unique_ptr<TermCounter> make_tally_counter(KeySource& keys, std::uint32_t top_count);

}  // namespace troupe::aggs
