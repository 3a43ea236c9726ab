#pragma once

// The weights from which queries are put together. `boost` is the product of all boosts down to the weight, and `score`
// is what each match of a constant weight gets.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "index/codec/value_bounds.hpp"
#include "index/mapping/field_type.hpp"
#include "search/scoring/weight.hpp"

namespace troupe {

class ShardContext;
struct TermStatistics;

/// How a query is weighed.
struct Scoring {
  float boost = 1;
  /// False below a filter, and wherever else nobody reads the scores.
  bool needed = true;

  static constexpr Scoring none() { return {1, false}; }
  Scoring boosted(float factor) const { return {boost * factor, needed}; }
};

WeightPtr all_weight(float score);
WeightPtr none_weight(std::string reason = {});

/// Scored by the field's similarity. `statistics` replace the term's own, for queries that blend several terms'.
WeightPtr term_weight(ShardContext& shard, const FieldType& field, std::string term, Scoring scoring,
                      const TermStatistics* statistics = nullptr);
/// Several terms scored as if they were one, as Lucene's SynonymQuery.
WeightPtr synonym_weight(ShardContext& shard, const FieldType& field, std::vector<std::string> terms, Scoring scoring);
/// Lucene's PhraseQuery, or with several terms in a slot, its MultiPhraseQuery. There are at least two slots,
/// and only the last may have a selector.
WeightPtr phrase_weight(ShardContext& shard, const FieldType& field, std::vector<PhraseSlot> slots, std::uint32_t slop,
                        Scoring scoring);
std::string describe_phrase(std::string_view field, std::span<const PhraseSlot> slots, std::uint32_t slop);

/// Lucene's BooleanQuery: without `must` or `filter` at least one `should` has to match, so that `must_not` alone
/// matches nothing.
struct BoolClauses {
  std::vector<WeightPtr> must;
  std::vector<WeightPtr> filter;
  std::vector<WeightPtr> should;
  std::vector<WeightPtr> must_not;
  std::uint32_t minimum_should_match = 0;
};
WeightPtr bool_weight(BoolClauses clauses);
WeightPtr dis_max_weight(std::vector<WeightPtr> queries, float tie_breaker);
WeightPtr constant_weight(WeightPtr filter, float score);
/// `positive`, with its score multiplied by `negative_boost` where `negative` matches too.
WeightPtr boosting_weight(WeightPtr positive, WeightPtr negative, float negative_boost);
/// `weight`, for which a highlighter marks what `shown` looks for.
WeightPtr highlighted_as(WeightPtr weight, WeightPtr shown);
/// `weight`, a phrase or any of some terms, under a description that takes the place of its own in explanations too.
WeightPtr described_as(WeightPtr weight, std::string description);

/// The documents that have the field.
WeightPtr exists_weight(std::string field, float score);
/// The documents with a value within any of `ranges` in a number field's column.
WeightPtr number_weight(ShardContext& shard, std::string field, std::vector<ValueBounds> ranges, float score,
                        std::string description);

/// The documents that hold any chosen term.
WeightPtr selected_terms_weight(std::string field, std::shared_ptr<const TermSelector> selector, float score,
                                std::string description);
/// The same, scored by the sum of those terms' scores. There may be any number of them: they are read one after
/// another, for at least `batch_windows` windows at a time.
WeightPtr summed_terms_weight(ShardContext& shard, const FieldType& field, TermSelectorPtr selector, float boost,
                              std::string description, std::uint32_t batch_windows = 64);
/// The same as `selected_terms_weight` for a list of terms in any order, and for a range of them.
WeightPtr term_set_weight(std::string field, std::vector<std::string> terms, float score, std::string description);
WeightPtr term_range_weight(ShardContext& shard, std::string field, TermRange range, float score,
                            std::string description);

}  // namespace troupe
