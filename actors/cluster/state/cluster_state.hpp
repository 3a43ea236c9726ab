#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/placement.hpp"
#include "base/error.hpp"
#include "base/settings.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

/// The actors of an index's shards; opaque here, so that this header needs no CAF.
struct IndexShards;

struct IndexEntry {
  IndexMetadataPtr metadata;
  /// Null while the index is closed.
  std::shared_ptr<const IndexShards> shards;
  /// Null on a single node, which holds every primary.
  IndexPlacementPtr placement;
};

/// The cluster's metadata and where its shards are. Shared as immutable: requests read one without asking any actor.
struct ClusterState {
  using Definitions = std::map<std::string, Json>;

  /// Within `Node::update`: a copy of the index's metadata, with the next version, that takes its place.
  IndexMetadata& edit(std::string_view index);
  /// What `custom` holds of one kind; perhaps nothing.
  const Definitions& definitions(const std::string& kind) const;
  /// The entry of this very index, not of a later one of its name; null if it is gone.
  const IndexEntry* same_index(const IndexMetadata& index) const;
  std::string cluster_name() const;
  /// Computes `settings` and `aliases`. Throws a 400 for an alias on which its indices disagree.
  void derive(const Settings& node_settings);

  std::uint64_t version = 0;
  std::string cluster_uuid;
  std::map<std::string, IndexEntry, std::less<>> indices;
  Settings persistent_settings;
  Settings transient_settings;
  /// Templates, stored scripts, transforms and the like: JSON by kind, then by name. A kind has no slash in it.
  std::map<std::string, Definitions> custom;

  // `Node::update` derives the rest.

  /// The live nodes; none on a single node. They come and go without a change of `version`.
  Members members;
  /// The names of deleted indices whose files may still exist, by UUID. Only these folders are ever removed.
  std::map<std::string, std::string> tombstones;
  /// The settings in force: transient over persistent over the node's own. Those at their default are absent.
  Settings settings;
  /// The indices of each alias, sorted.
  std::map<std::string, std::vector<std::string>, std::less<>> aliases;
};

using ClusterStatePtr = std::shared_ptr<const ClusterState>;

}  // namespace troupe
