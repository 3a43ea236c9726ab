#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/settings.hpp"
#include "search/aggregations/aggregations.hpp"
#include "search/aggregations/framework/growth.hpp"
#include "search/aggregations/framework/results.hpp"

namespace troupe::aggs {

class TermPools;

/// The setting `search.max_buckets`.
std::uint64_t max_buckets(const Settings& cluster_settings);
Error too_many_buckets(std::uint64_t limit, std::uint64_t wanted);

/// One shard's share of a result: a row, or a bucket, of one of its tables.
struct Part {
  std::uint32_t begin() const { return table->begin(index); }
  std::uint32_t end() const { return table->ends[index]; }
  /// Another row or bucket of the same table.
  Part at(std::uint32_t other) const { return {table, other, shard}; }

  const AggregationTable* table = nullptr;
  std::uint32_t index = 0;
  std::uint32_t shard = 0;
};

/// For each of some results, its parts in the order of their shards. One that no shard knows has none.
class Rows {
 public:
  std::uint32_t size() const { return ends_.size(); }
  std::span<const Part> operator[](std::uint32_t row) const {
    return {parts_.data() + (row == 0 ? 0 : ends_[row - 1]), parts_.data() + ends_[row]};
  }

  void add(const Part& part) { parts_.push_back(part); }
  /// Makes a row of the parts added since the last.
  void close_row() { ends_.push_back(parts_.size()); }
  /// Forgets them instead.
  void drop_row() { parts_.resize(ends_.empty() ? 0 : ends_.back()); }
  /// Where these parts are buckets: the rows of their `child`-th sub-aggregation.
  Rows below(std::size_t child) const;

 private:
  std::vector<Part> parts_;
  std::vector<std::uint32_t> ends_;
};

/// For tables from `Buckets::build_slots`: adds the parts of one of a row's buckets to `buckets`, and returns its
/// count.
std::uint64_t add_slot(std::span<const Part> row, std::uint32_t slot, std::uint32_t slots, Rows& buckets);

/// The coordinator's work on one request. It goes down the tree, and reduces each aggregation for all its rows at once,
/// so that a round of questions serves them all.
class Reduction {
 public:
  /// What it took to settle one aggregation's terms.
  struct Exchange {
    std::string name;
    /// The first results count as a round.
    std::uint32_t rounds = 1;
    std::uint64_t terms = 0;
    bool paged = false;
  };

  Reduction(const Settings& cluster_settings, std::int64_t now_millis);

  /// The tables of `siblings` are the children of those in `buckets`.
  void reduce_aggregations(const Siblings& siblings, const Rows& buckets, Level& level);
  /// `parent` is null at the top.
  void run_pipelines(const Siblings& siblings, Level& level, BucketResults* parent);
  void reduce_children(const Aggregation& aggregation, const Rows& buckets, BucketResults& results) {
    reduce_aggregations(aggregation.children, buckets, results.children);
    run_pipelines(aggregation.children, results.children, &results);
  }
  /// For tables from `Buckets::build_slots`: fills `results`, and reduces the children.
  void reduce_slots(const Aggregation& aggregation, const Rows& rows, std::uint32_t slots, BucketResults& results);

  /// Call it before making buckets that the response will show. Throws past `search.max_buckets`.
  void count_buckets(std::uint64_t count);
  /// Throws if `count` more would be too many.
  void check_buckets(std::uint64_t count) const;

  /// How the shards read the aggregation's `source`-th values. Throws if they cannot be compared.
  ValueStyle style(const Aggregation& aggregation, std::size_t source = 0) const;
  ValueFormatPtr format(const Aggregation& aggregation, std::size_t source = 0) const {
    return make_value_format(style(aggregation, source).format);
  }
  Exchange& exchange(const Aggregation& aggregation);

  const std::int64_t now_millis;
  Pacer pacer;
  /// The first results, by shard.
  std::map<std::uint32_t, AggregationPart> shards;
  const AskShards* ask = nullptr;
  /// The terms of the shards in this process.
  TermPools* pools = nullptr;
  /// False after a timeout.
  bool complete = true;
  std::map<std::uint32_t, Exchange> exchanges;

 private:
  std::uint64_t max_buckets_;
  std::uint64_t bucket_count_ = 0;
};

/// One round of questions about one aggregation. It holds the answers.
class Round {
 public:
  /// Names an item, and later its row of the answer.
  struct Ticket {
    std::uint32_t shard = 0;
    std::uint32_t row = 0;
  };

  Round(Reduction& reduction, const Aggregation& aggregation, AggregationQuestion::Kind kind);

  /// Asks about the bucket that owns the row `about`. A node that holds the terms answers for its shard.
  Ticket add(const Part& about, AggregationQuestion::Item item);
  Ticket add(std::uint32_t shard, AggregationQuestion::Item item);
  /// Waits for the answers. Does nothing if nothing was asked.
  void run();
  Part answer(Ticket ticket) const { return {&answers_.at(ticket.shard), ticket.row, ticket.shard}; }

 private:
  Reduction& reduction_;
  const Aggregation& aggregation_;
  AggregationQuestion::Kind kind_;
  struct Asked {
    AggregationQuestion question;
    bool held_here = false;
  };
  /// By shard.
  std::map<std::uint32_t, Asked> asked_;
  std::map<std::uint32_t, AggregationTable> answers_;
};

}  // namespace troupe::aggs
