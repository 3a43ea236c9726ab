#pragma once

#include <vector>

#include "search/phases/search_request.hpp"
#include "search/phases/search_result.hpp"
#include "search/phases/shard_results.hpp"

namespace troupe {

/// Merges the shards' hits and counts as they arrive, keeping no more than `depth` hits.
class HitMerge {
 public:
  HitMerge(const SearchRequest& request, std::uint32_t depth) : request_(request), depth_(depth) {}

  /// Moves the hits out of `shard`.
  void add(ShardResult& shard);
  /// Gives `result` its page, not yet fetched, its total and its flags.
  void finish(SearchResult& result);
  /// For the parts of one shard: gives the first of them the hits, the count and the flags of all.
  void finish(ShardResult& shard);

 private:
  const SearchRequest& request_;
  std::uint32_t depth_;
  /// Best first.
  std::vector<SearchResult::FetchedHit> hits_;
  std::uint64_t matches_ = 0;
  float max_score_ = std::numeric_limits<float>::quiet_NaN();
  bool timed_out_ = false;
  bool terminated_early_ = false;
};

}  // namespace troupe
