#pragma once

// Makes the state for a store that is lost, or older than the cluster, from what the nodes' folders hold.

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// A copy's last write. Of several copies, the one at the highest has every acknowledged write if any of them has.
struct CopyPosition {
  bool operator==(const CopyPosition&) const = default;
  bool operator<(const CopyPosition& other) const {
    return std::pair(term, seq_no) < std::pair(other.term, other.seq_no);
  }

  std::int64_t term = 0;
  std::int64_t seq_no = -1;
};

/// What a stopped node's folder holds.
struct FolderSummary {
  std::string node;
  /// The newest that the node has seen.
  ClusterState state;
  /// By index UUID and shard number; only copies whose checksums are good.
  std::map<std::pair<std::string, std::uint32_t>, CopyPosition> copies;
};

struct RebuiltState {
  /// A shard of which no given folder has a copy that is known to be in sync.
  struct Shortfall {
    enum class Kind {
      /// It waits for a node whose folder was not given.
      waits,
      /// It goes on from the best copy that is left, which may lack acknowledged writes.
      stale,
      /// There is no whole copy, so it is red.
      lost,
    };

    std::string index;
    std::uint32_t shard = 0;
    Kind kind = Kind::lost;
  };

  /// Whether acknowledged writes may be lost if the cluster goes on from it.
  bool risks_data() const;

  /// Of a new era, and with no primaries: the next plan appoints them. Nothing is derived.
  ClusterState state;
  /// Nodes that hold copies, and whose folders were not given.
  std::set<std::string> missing_nodes;
  /// Nodes that have followed another history than the one that gives the settings, definitions and aliases.
  std::set<std::string> forked_nodes;
  std::vector<Shortfall> shortfalls;
  /// Where two histories each had an index of one name: the new name of the second, and its old one.
  std::map<std::string, std::string> renamed;
};

/// Takes at least one folder. Throws a 400 if they are of different clusters, or if a node is there twice.
RebuiltState rebuild_state(std::span<const FolderSummary> folders);

}  // namespace troupe
