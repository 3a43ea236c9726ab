#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/services/indices/index_service.hpp"

namespace troupe {

class StatsService;

/// Met once the write index's primaries have reached it.
struct RolloverCondition {
  enum class Kind { docs, bytes, age_millis };

  Kind kind = Kind::docs;
  std::int64_t threshold = 0;
};

struct Rollover {
  /// Or a data stream.
  std::string alias;
  /// None to count up the old one's name.
  std::optional<std::string> new_index;
  IndexDefinition definition;
  /// One of them must be met, unless there is none.
  std::vector<RolloverCondition> conditions;
  bool dry_run = false;
  ActiveShards wanted;
};

struct RolloverResult {
  std::string old_index;
  std::string new_index;
  /// By condition.
  std::vector<bool> met;
  bool rolled_over = false;
  bool active = false;
};

/// Points the writes of an alias or a data stream at a new index. For jobs.
class RolloverService {
 public:
  RolloverService(Cluster& cluster, SearchService& searches, const StatsService& stats, const IndexService& indices)
      : cluster_(cluster), searches_(searches), stats_(stats), indices_(indices) {}

  RolloverResult roll_over(const Rollover& rollover);
  /// Within `Cluster::update`, and whatever the conditions say. Returns the name of the new index.
  std::string apply(ClusterState& state, const Rollover& rollover) const;

 private:
  std::vector<bool> evaluate(std::span<const RolloverCondition> conditions, const IndexEntry& index) const;

  Cluster& cluster_;
  SearchService& searches_;
  const StatsService& stats_;
  const IndexService& indices_;
};

}  // namespace troupe
