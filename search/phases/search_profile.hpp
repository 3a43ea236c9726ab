#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "search/phases/search_result.hpp"
#include "search/phases/shard_results.hpp"

namespace troupe {

/// Notes when each phase and shard of a search ran, for `profile` and `phase_took`. Times count from its creation.
class SearchProfile {
 public:
  /// Unless it is `wanted`, nothing is noted.
  explicit SearchProfile(bool wanted) : wanted_(wanted) {}

  void enter(const char* phase) {
    if (wanted_) phases_.emplace_back(phase, elapsed());
  }
  /// The shard is asked to run its query, which may wait for others on its node.
  void shard_is_asked(std::uint32_t place) {
    if (wanted_) shards_[place] = {.start = elapsed()};
  }
  /// `waited` and `ran` are by the clock of its node, whose reply comes when all of its shards have ended.
  void shard_ends(std::uint32_t place, const std::string& index, std::uint32_t number, ShardProfile profile,
                  std::chrono::nanoseconds waited, std::chrono::nanoseconds ran);
  /// The value of the response's `profile`. `aggregations` is what their reducer says of its rounds, or null.
  std::string finish(const Json& aggregations) const;
  PhaseTimes phase_times() const;

 private:
  struct Shard {
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::string id;
    ShardProfile profile;
  };

  std::int64_t elapsed() const { return (std::chrono::steady_clock::now() - start_).count(); }

  std::int64_t end_of(std::size_t phase) const {
    return phase + 1 < phases_.size() ? phases_[phase + 1].second : elapsed();
  }

  bool wanted_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<std::pair<const char*, std::int64_t>> phases_;
  std::map<std::uint32_t, Shard> shards_;
};

}  // namespace troupe
