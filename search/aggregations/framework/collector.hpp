#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "search/aggregations/framework/aggregation.hpp"
#include "search/aggregations/framework/block.hpp"
#include "search/aggregations/framework/growth.hpp"
#include "search/aggregations/messages.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe::aggs {

using Owners = std::span<const BucketId>;

/// What the collectors of one search on one shard share.
struct ShardScope {
  ShardContext& shard;
  const Weight& query;
  std::uint32_t shard_index;
  std::uint32_t shard_count;
  bool needs_scores;
  /// By `Aggregation::id`.
  std::vector<Collector*> collectors{};
  std::vector<std::vector<ValueStyle>> styles{};
  /// See `AggregationPart::with_meta`.
  std::vector<std::uint32_t> with_meta{};
};

/// One aggregation on one shard, for all buckets of its parent. Blocks come in the order of their segments.
/// Any owner that no block has named stands for a bucket without documents.
class Collector {
 public:
  Collector() = default;
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  virtual ~Collector() = default;

  virtual void collect(const Block& block) = 0;
  /// Called once, after the last block and before all that follows.
  virtual void finish() {}
  /// A table with a row for each of `owners`.
  virtual AggregationTable build(Owners owners) = 0;
  /// A table with a row for each item.
  virtual AggregationTable answer(const AggregationQuestion& question);

  /// As `build`, with no more than `Aggregation::order_values` reads.
  virtual AggregationTable build_for_order(Owners owners) { return build(owners); }
  /// Replaces `owners` with some of them. It may drop those whose `property` it knows to be from 0 to below `floor`.
  virtual void drop_below(double /*floor*/, std::string_view /*property*/, std::vector<BucketId>& /*owners*/) const {}
};

/// The collectors of sibling aggregations.
class Collectors {
 public:
  Collectors(ShardScope& scope, std::span<const AggregationPtr> aggregations);

  void collect(const Block& block);
  void finish();
  std::vector<AggregationTable> build(Owners owners);

 private:
  std::vector<CollectorPtr> collectors_;
  Pacer pacer_;
};

/// Passes every document that the search may see to `take`, with a score of 1 and the owner 0.
void for_each_live_block(const ShardScope& scope, const std::function<void(const Block&)>& take);
/// The same for what is nested in those documents at `path`; for themselves if it is empty.
void for_each_live_block(const ShardScope& scope, std::string_view path, const std::function<void(const Block&)>& take);

}  // namespace troupe::aggs
