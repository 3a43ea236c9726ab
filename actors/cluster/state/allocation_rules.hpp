#pragma once

// The settings that say where copies of shards may be. An earlier release stored any value for them, so one that cannot
// be read counts as not set.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/net/member.hpp"
#include "base/disk_space.hpp"
#include "base/settings.hpp"

namespace troupe {

/// The `require`, `include` and `exclude` settings of the cluster or of one index.
class NodeFilters {
 public:
  /// `scope` is "cluster" or "index", and must outlive it.
  NodeFilters(const Settings& settings, std::string_view scope);

  bool admit(const Member& node) const { return obstacle(node) == nullptr; }
  /// Names the setting that keeps copies off a node which is not admitted.
  std::string refusal(const Member& node) const;

 private:
  enum class Kind { require, include, exclude };

  struct Filter {
    bool admits(const Member& node) const;

    Kind kind = Kind::require;
    /// By attribute.
    std::map<std::string, std::vector<std::string>> patterns;
  };

  const Filter* obstacle(const Member& node) const;

  std::string_view scope_;
  std::vector<Filter> filters_;
};

/// Throws a 400 for a watermark that is malformed, or for a disk that would reach them out of order.
void check_watermarks(const Settings& settings);

struct ClusterRules {
  /// An attribute of nodes, over whose values the copies of each shard spread.
  struct Awareness {
    std::string attribute;
    /// Values that count even while no node has them.
    std::vector<std::string> forced;
  };

  explicit ClusterRules(const Settings& settings);

  NodeFilters filters;
  std::vector<Awareness> awareness;
  bool heeds_disks;
  Watermark low;
  Watermark high;
  Watermark flood_stage;
  /// Limits are INT64_MAX where there is none.
  std::int64_t copies_per_node;
  std::int64_t moves_to_node;
  std::int64_t moves_from_node;
  std::int64_t moves;
  /// Moves that only even out the nodes wait while this many copies recover.
  std::int64_t recoveries_for_balance;
};

struct IndexRules {
  IndexRules(const Settings& index, const Settings& cluster);

  NodeFilters filters;
  std::int64_t copies_per_node;
  /// Whether it gets new replicas, and its copies move, unless an operator asks.
  bool allocates;
  bool balances_primaries;
  bool balances_replicas;
};

}  // namespace troupe
