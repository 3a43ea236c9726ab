#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fields.hpp"
#include "search/query/terms/fuzzy_terms.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {

/// How a query that stands for many terms is scored: its `rewrite` option.
struct TermRewrite {
  enum class Method {
    constant,
    /// The sum of all the terms' scores.
    scoring,
    /// These keep the `size` terms that are most like the query's, and of equals, the first. They score each term as
    /// it is, by its likeness alone, or as if it were as frequent as the most frequent of them.
    top_terms,
    top_terms_boost,
    top_terms_blended,
  };

  static std::optional<TermRewrite> take(JsonFields& fields, std::string_view key);

  Method method = Method::constant;
  std::uint32_t size = UINT32_MAX;
  /// `constant_score_blended`, the default of `query_string`. Only a search_as_you_type field tells it from
  /// `constant_score`: it then scores an indexed prefix as a term.
  bool blended = false;
};

/// The terms that a pattern or a misspelt word stands for.
class TermExpansion {
 public:
  explicit TermExpansion(std::shared_ptr<const TermSelector> selector);
  explicit TermExpansion(FuzzyTerms fuzzy);

  /// The documents with any of the terms.
  WeightPtr weigh(ShardContext& shard, const FieldType& field, TermRewrite rewrite, Scoring scoring,
                  std::string description) const;
  /// The `size` best terms of the shard. Throws if they are more than a query may have clauses.
  std::vector<std::string> best_terms(ShardContext& shard, const FieldType& field, std::uint32_t size) const;

 private:
  struct Candidate;
  std::vector<Candidate> best(ShardContext& shard, const FieldType& field, std::uint32_t size) const;

  std::shared_ptr<const TermSelector> selector_;
  /// Null unless terms differ in likeness.
  const FuzzyTerms* fuzzy_ = nullptr;
};

/// The terms that start with `prefix`.
TermRange prefix_range(std::string prefix);

/// The shard's own counts, even where a search scores by those of all shards.
TermStatistics own_term_statistics(const ShardContext& shard, const std::string& field, std::string_view term);

}  // namespace troupe
