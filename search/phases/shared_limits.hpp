#pragma once

#include <vector>

#include "search/phases/search_request.hpp"
#include "search/phases/shard_results.hpp"

namespace troupe {

/// Turns what all shards have found so far into what each may skip.
///
/// Every value that it is given belongs to a distinct matching document, so the `depth`-th best of them is never better
/// than the last hit of the final page, in whatever order findings come. The count only grows, and so is never too
/// high. Values that cannot be compared make no bound, and are left for the merge of the hits to report.
class SharedLimits {
 public:
  explicit SharedLimits(const SearchRequest& request) : request_(&request) {}

  void add(Findings findings);
  /// Takes over what is tighter in the limits that others have drawn from the same search.
  void adopt(Limits others);

  const Limits& limits() const { return limits_; }
  /// Grows whenever the limits change.
  std::uint64_t version() const { return version_; }
  /// Whether these limits would spare work to one who has `others`.
  bool tightens(const Limits& others) const;
  /// Whether a shard with this survey can add nothing to the answer any more.
  bool spares(const ShardSurvey& survey) const;

 private:
  bool is_better(const std::vector<SortValue>& bottom, const std::vector<SortValue>& other) const;
  void keep_best(std::vector<SortValue> values);

  const SearchRequest* request_;
  /// A heap with the worst first.
  std::vector<std::vector<SortValue>> best_;
  std::uint64_t matches_ = 0;
  Limits limits_;
  std::uint64_t version_ = 0;
};

}  // namespace troupe
