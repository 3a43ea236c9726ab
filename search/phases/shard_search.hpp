#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "search/phases/query_phase.hpp"
#include "search/phases/rescore.hpp"

namespace troupe {

/// One search on one shard, from its survey to its fetch. It knows nothing of actors: one at a time runs it, on a
/// fiber. A long query or fetch is shared with helpers, each of which has a search of its own on the same snapshot.
class ShardSearch {
 public:
  /// Throws a 400 if the request passes the index's limits. Without `cores`, which outlive it, it works alone.
  ShardSearch(SearchRequestPtr request, ShardRole role, ShardReader reader, std::string node_id,
              SpareCores* cores = nullptr);
  ~ShardSearch();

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
  /// `part` is 0, or names one of the `further_aggregations`.
  AggregationPart answer(const AggregationQuestion& question, std::uint32_t part = 0);
  /// After `prepare`: whether to fetch a hit costs little, and fails only if the copy does.
  bool fetches_cheaply() const;
  /// The members of each hit's JSON object.
  std::vector<std::string> fetch(std::vector<Hit> hits);

 private:
  struct Help;

  void check_limits() const;
  void weigh();
  /// What a helper calls for a search like this one, prepared.
  std::function<std::unique_ptr<ShardSearch>()> twin_maker() const;

  /// How many parts its query may have.
  std::uint32_t most_parts() const;
  void form_crew();
  void run_part();
  ShardResult finish_part();
  void add_other_parts(ShardResult& result);

  struct Page;
  /// Renders the pieces of the page that `member` takes; all if it is null.
  void fetch_pieces(Page& page, Crew::Member* member);

  SearchRequestPtr request_;
  ShardRole role_;
  SpareCores* cores_;
  ShardContext shard_;
  std::shared_ptr<const ScoringStatistics> statistics_;
  /// What binding the query took, and would take a helper.
  std::chrono::nanoseconds setup_{};
  /// The request's query, within the filter of its alias.
  WeightPtr query_;
  /// The same, less what `slice` and `min_score` take away.
  WeightPtr matcher_;
  WeightPtr post_filter_;
  std::vector<std::shared_ptr<Rescorer>> rescorers_;
  std::optional<ShardSort> sort_;
  std::optional<QueryPhase> phase_;
  std::optional<ShardAggregations> aggregations_;
  std::optional<Crew> crew_;
  std::optional<ShardPart> part_;
  /// By the number of the helper, less one. After `finish`, those that may be asked about aggregations.
  std::vector<std::shared_ptr<Help>> help_;
};

}  // namespace troupe
