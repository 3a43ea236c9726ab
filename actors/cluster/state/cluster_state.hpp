#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/lineage.hpp"
#include "actors/cluster/state/placement.hpp"
#include "base/error.hpp"
#include "base/paced_map.hpp"
#include "base/settings.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

struct IndexEntry {
  IndexMetadataPtr metadata;
  /// Null only within `Cluster::update`, for an index that is being added.
  IndexPlacementPtr placement;
};

/// The cluster's metadata and where its shards are. Shared as immutable: requests read one without asking any actor.
struct ClusterState {
  using Definitions = PacedMap<Json>;

  /// Within `Cluster::update`: a copy of the index's metadata, with the next version, that takes its place.
  IndexMetadata& edit(std::string_view index);
  /// What `custom` holds of one kind; perhaps nothing.
  const Definitions& definitions(const std::string& kind) const;
  /// The entry of this very index, not of a later one of its name; null if it is gone.
  const IndexEntry* same_index(const IndexMetadata& index) const;
  const IndexEntry* same_index(std::string_view name, std::string_view uuid) const;
  /// The same, but throws a 404 if it is gone.
  const IndexEntry& require_index(std::string_view name, std::string_view uuid) const;
  /// Null unless an index of this name is open.
  const IndexEntry* open_index(std::string_view name) const;
  /// Open and closed, hidden or not.
  std::vector<IndexEntry> all_indices() const;
  std::string cluster_name() const;
  /// The member with the lowest id; empty if there is none.
  std::string leader() const { return members.empty() ? std::string() : members.begin()->first; }
  std::vector<std::string> member_ids() const;
  std::vector<std::string> members_but(const std::string& node) const;
  /// Whether other nodes can ever join, and with them replicas.
  bool can_grow() const;
  /// Whether an index, an alias or a data stream has this name.
  bool has_name(std::string_view name) const;
  /// Computes `settings`, `aliases` and `data_streams`. Throws a 400 for an alias on which its indices disagree, and
  /// for a name that stands for two things.
  void derive(const Settings& node_settings);
  /// The same for a changed copy of `before`, which looks only at the aliases that differ.
  void derive(const Settings& node_settings, const ClusterState& before);

  std::uint64_t version = 0;
  std::string cluster_uuid;
  std::map<std::string, IndexEntry, std::less<>> indices;
  Settings persistent_settings;
  Settings transient_settings;
  /// Templates, stored scripts, transforms and the like: JSON by kind, then by name. A kind has no slash in it.
  std::map<std::string, Definitions> custom;

  // `Cluster::update` derives the rest.

  /// The live nodes. They come and go without a change of `version`.
  Members members;
  /// Empty where no other node can join.
  Lineage lineage;
  /// The names of deleted indices whose files may still exist, by UUID.
  std::map<std::string, std::string> tombstones;
  /// The settings in force: transient over persistent over the node's own. Those at their default are absent.
  Settings settings;
  /// The indices of each alias, sorted.
  PacedMap<std::vector<std::string>> aliases;
  /// The backing indices of each data stream, by generation: the last takes its writes. A stream is nothing but these.
  PacedMap<std::vector<std::string>> data_streams;
};

using ClusterStatePtr = std::shared_ptr<const ClusterState>;

/// Visits each name whose metadata or placement the two states do not share. An entry is null where there is none.
void for_each_changed_index(const ClusterState& before, const ClusterState& after,
                            const std::function<void(const IndexEntry* was, const IndexEntry* is)>& visit);

}  // namespace troupe
