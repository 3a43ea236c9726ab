#pragma once

// A cluster's state as the entries of a MetadataStore. Each index and each definition has a key of its own, so a change
// writes only what it touches:
//
//   cluster               {"uuid": ..., "settings": the persistent ones}
//   index/UUID            IndexMetadata::to_stored
//   placement/UUID        where the index's shards are
//   transient             the transient settings
//   deleted/UUID          the name of a deleted index whose folder may still exist
//   custom/KIND/NAME      a template, a script and so on

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/cluster/stores/metadata_store.hpp"

namespace troupe {

/// With nothing derived. Metadata and placements that equal those of `known` are shared with it.
ClusterState restore_state(const MetadataStore::Contents& contents, const ClusterState& known = {});
/// Throws a 400 for what could not be read back.
MetadataStore::Changes state_changes(const ClusterState& before, const ClusterState& after);

bool holds_placement(std::string_view key);
/// Whether a cluster of one may forget the entry when it stops: its shards can only be in one place, and its transient
/// settings end with it.
bool lasts_only_with_others(std::string_view key);

}  // namespace troupe
