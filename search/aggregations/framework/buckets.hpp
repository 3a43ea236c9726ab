#pragma once

#include <cstdint>
#include <vector>

#include "search/aggregations/framework/collector.hpp"

namespace troupe::aggs {

/// The buckets of a collector, for all its owners: their document counts, and the collectors below them.
class Buckets {
 public:
  Buckets(ShardScope& scope, std::span<const AggregationPtr> children) : scope_(scope), children_(scope, children) {}

  /// Each document goes to the bucket that the block names as its owner.
  void add(const Block& block);
  /// Those of the block's documents that are in `docs` go to the bucket `owner * slots + slot`.
  void add(const Block& block, const DocWindow& docs, std::uint32_t slot = 0, std::uint32_t slots = 1);
  /// Each document goes to the buckets listed for it, which are distinct and below `limit`.
  void add(const Block& block, const Values<BucketId>& buckets, BucketId limit);
  /// The number of buckets that `slots` for each of the block's owners make; throws if they cannot be numbered.
  BucketId slot_limit(const Block& block, std::uint32_t slots) const;

  void finish() { children_.finish(); }
  std::uint64_t count(BucketId bucket) const {
    return (bucket < counts_.size() ? counts_[bucket] : 0) + (bucket < weighed_.size() ? weighed_[bucket] : 0);
  }
  /// Gives `table` the counts and the children of `buckets`.
  void build(Owners buckets, AggregationTable& table);
  /// A table whose rows have `slots` buckets each.
  AggregationTable build_slots(Owners owners, std::uint32_t slots);

 private:
  ShardScope& scope_;
  /// A shard has fewer documents than these can count. Those of a segment with `_doc_count` go to `weighed_`.
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint64_t> weighed_;
  Collectors children_;
};

}  // namespace troupe::aggs
