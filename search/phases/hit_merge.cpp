#include "search/phases/hit_merge.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace troupe {

void HitMerge::add(ShardResult& shard) {
  matches_ += shard.matches;
  max_score_ = std::fmax(max_score_, shard.max_score);
  timed_out_ = timed_out_ || shard.timed_out;
  terminated_early_ = terminated_early_ || shard.terminated_early;

  std::vector<SearchResult::FetchedHit> merged;
  merged.reserve(std::min<std::size_t>(hits_.size() + shard.hits.size(), depth_));
  std::set<SortValue> groups;
  for (std::size_t held = 0, added = 0; merged.size() < depth_ && held + added < hits_.size() + shard.hits.size();) {
    if (added == shard.hits.size() ||
        (held < hits_.size() && request_.sort.before(hits_[held].hit, shard.hits[added]))) {
      merged.push_back(std::move(hits_[held++]));
    } else {
      merged.push_back(
          {std::move(shard.hits[added]), request_.collapse ? std::move(shard.groups[added]) : SortValue()});
      ++added;
    }
    if (request_.collapse && !groups.insert(merged.back().group).second) merged.pop_back();
  }
  hits_ = std::move(merged);
}

void HitMerge::finish(SearchResult& result) {
  result.timed_out = timed_out_;
  if (request_.terminate_after != 0) result.terminated_early = terminated_early_;
  if (request_.count_up_to != SearchRequest::count_nothing) {
    const auto limit = static_cast<std::uint64_t>(request_.count_up_to);
    result.total = {std::min(matches_, limit), matches_ <= limit};
  }
  const bool first_is_best = !hits_.empty() && request_.sort.led_by_score() && !request_.tracks_max_score();
  result.max_score = first_is_best ? hits_[0].hit.score : max_score_;
  hits_.erase(hits_.begin(), hits_.begin() + std::min<std::size_t>(request_.from, hits_.size()));
  result.hits = std::move(hits_);
}

void HitMerge::finish(ShardResult& shard) {
  shard.matches = matches_;
  shard.max_score = max_score_;
  shard.timed_out = timed_out_;
  shard.hits.clear();
  shard.groups.clear();
  for (SearchResult::FetchedHit& merged : hits_) {
    shard.hits.push_back(std::move(merged.hit));
    if (request_.collapse) shard.groups.push_back(std::move(merged.group));
  }
}

}  // namespace troupe
