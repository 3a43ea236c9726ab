#pragma once

#include <cstdint>
#include <vector>

#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

using Term = BucketOrder::Standing;

/// The best terms of one row, of those that were offered with their totals over all shards.
class Winners {
 public:
  Winners(const TermPlan& plan, Reduction& reduction) : plan_(&plan), reduction_(&reduction) {}

  void offer(Term term);
  /// Takes the winners from a row that has the totals of all terms. Nothing is offered besides.
  void pick(TermRow& row);
  bool full() const { return terms_.size() == plan_->size; }
  /// The terms in their order.
  std::vector<Term> take();

  /// The documents of all terms that could win, offered or not.
  std::uint64_t eligible_docs = 0;

 private:
  const TermPlan* plan_;
  Reduction* reduction_;
  /// A heap with the worst on top, unless they were picked.
  std::vector<Term> terms_;
  bool picked_ = false;
};

/// What the aggregations that pick terms have in common: the winners as buckets.
class TermResults : public BucketResults {
 public:
  explicit TermResults(std::string type) : BucketResults(std::move(type), Layout::list) {}

  /// Makes buckets of the winners, asks the shards of `first` for their sub-aggregations, and reduces those.
  void fill(Reduction& reduction, const Aggregation& aggregation, const Rows& first, std::vector<Winners> winners);

 protected:
  /// By bucket.
  std::vector<Term> terms_;
  /// By row: the documents of the terms that could have won but did not.
  std::vector<std::uint64_t> other_docs_;
  /// By row: where its buckets end.
  std::vector<std::uint32_t> ends_;
};

/// The exact winners of each row of the shards' first results.
std::vector<Winners> find_winners(Reduction& reduction, const Aggregation& aggregation, const TermPlan& plan,
                                  const Rows& first);

}  // namespace troupe::aggs
