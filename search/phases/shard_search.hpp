#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "search/phases/query_phase.hpp"
#include "search/phases/rescore.hpp"

namespace troupe {

/// One search on one shard, from its survey to its fetch. It knows nothing of actors: one at a time runs it, on a
/// fiber.
class ShardSearch {
 public:
  /// Throws a 400 if the request passes the index's limits.
  ShardSearch(SearchRequestPtr request, ShardRole role, ShardReader reader, std::string node_id);

  const SearchRequest& request() const { return *request_; }

  ShardSurvey survey(SurveyScope scope);
  /// Binds the query, with all shards' statistics unless those are null.
  void prepare(const std::shared_ptr<const ScoringStatistics>& statistics);
  /// After `prepare`, for exchanging findings and limits.
  QueryPhase& phase() { return *phase_; }
  /// Matches, counts and collects.
  void run();
  /// Rescores, completes the aggregations and suggests.
  ShardResult finish();

  /// After `finish`: whether the coordinator may have questions about aggregations.
  bool expects_questions() const { return aggregations_.has_value(); }
  AggregationPart answer(const AggregationQuestion& question) { return aggregations_->answer(question); }
  /// After `prepare`: whether to fetch a hit costs little, and fails only if the copy does.
  bool fetches_cheaply() const;
  /// The members of each hit's JSON object.
  std::vector<std::string> fetch(std::span<const Hit> hits);

 private:
  void check_limits() const;
  void weigh();

  SearchRequestPtr request_;
  ShardRole role_;
  ShardContext shard_;
  /// The request's query, within the filter of its alias.
  WeightPtr query_;
  /// The same, less what `slice` and `min_score` take away.
  WeightPtr matcher_;
  WeightPtr post_filter_;
  std::vector<std::shared_ptr<Rescorer>> rescorers_;
  std::optional<ShardSort> sort_;
  std::optional<QueryPhase> phase_;
  std::optional<ShardAggregations> aggregations_;
};

}  // namespace troupe
