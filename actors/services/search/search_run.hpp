#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "actors/services/search/request_cache.hpp"
#include "actors/services/search/shard_group.hpp"
#include "search/phases/hit_merge.hpp"
#include "search/phases/search_profile.hpp"

namespace troupe {

/// The phases of a search, as straight-line code on its coordinator's fiber: survey, query, reduce, fetch.
class SearchRun {
 public:
  /// Runs the search, and again from the start whenever it loses a shard that it had already relied on.
  static SearchResult complete(const SearchPlan& plan, ShardGroup& group);

 private:
  struct Restart {};
  /// By place; they outlast a restart.
  using Failures = std::map<std::uint32_t, ShardFailure>;

  SearchRun(const SearchPlan& plan, ShardGroup& group, Failures& failures, SearchProfile& profile);

  SearchResult run();
  SurveyScope survey_scope() const;
  void survey(SurveyScope scope);
  /// The shards that have to run the query, the most promising first.
  std::vector<std::uint32_t> choose_shards();
  void query(const std::vector<std::uint32_t>& order);
  void take(std::uint32_t place, Queried& queried);
  void reduce();
  std::vector<AggregationPart> ask(std::vector<std::pair<std::uint32_t, AggregationQuestion>> questions);
  void fetch();

  /// Calls `start` for each place, and again for each that is retried, and `take` with each reply.
  void for_each_shard(const std::vector<std::uint32_t>& places, const std::function<void(std::uint32_t)>& start,
                      const std::function<void(ShardReply&)>& take);
  /// Returns whether the shard is to be tried again now. Throws if the search must restart or fail.
  bool recover(std::uint32_t place, Error error);
  /// The next reply after the query phase, when a failure no longer leaves anything to go on with.
  ShardReply await_reply();
  void enter(const char* phase);
  void check_failures() const;

  const SearchPlan& plan_;
  const SearchRequest& request_;
  ShardGroup& group_;
  Failures& failures_;
  SearchProfile& profile_;
  const char* phase_ = "query";
  /// By place; empty if there was no survey.
  std::vector<ShardSurvey> surveys_;
  /// By place; empty unless the answer may be cached.
  std::vector<ShardVersion> versions_;
  std::shared_ptr<ScoringStatistics> statistics_;
  HitMerge hits_;
  std::optional<AggregationReducer> aggregations_;
  std::vector<ShardSuggestions> suggestions_;
  /// By place: the hits that came fetched with the query. Those that win are the first.
  std::map<std::uint32_t, Fetched> fetched_;
  std::uint64_t slices_ = 0;
  std::uint32_t answered_ = 0;
  bool cacheable_;
  SearchResult result_;
};

}  // namespace troupe
