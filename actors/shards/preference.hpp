#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/local_node.hpp"

namespace troupe {

/// A request's `preference`: which shards it reads, and which of their copies first.
class Preference {
 public:
  /// Throws a 400 if it is malformed.
  explicit Preference(std::string text);

  const std::string& text() const { return text_; }
  bool includes(std::uint32_t shard) const { return shards_.empty() || shards_.contains(shard); }
  /// Takes the nodes whose copies can serve, and leaves those that may, in the order in which to try them.
  void order(std::vector<std::string>& nodes, const LocalNode& self, const ClusterState& state, const IndexEntry& index,
             std::uint32_t shard) const;

 private:
  std::string text_;
  std::set<std::uint32_t> shards_;
  std::string kind_;
  std::vector<std::string> nodes_;
  /// Which copy comes first.
  std::uint64_t turn_ = 0;
};

}  // namespace troupe
