#pragma once

// A cluster's state as the entries of a MetadataStore. Each index and each definition has a key of its own, so a change
// writes only what it touches:
//
//   cluster               {"uuid": ..., "settings": the persistent ones}
//   index/UUID            IndexMetadata::to_stored
//   placement/UUID        in a cluster, where the index's shards are
//   transient             in a cluster, the transient settings
//   deleted/UUID          the name of a deleted index whose folder may still exist
//   custom/KIND/NAME      a template, a script and so on

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/cluster/stores/metadata_store.hpp"

namespace troupe {

/// Without shards, and with nothing derived. Metadata and placements that equal those of `known` are shared with it.
ClusterState restore_state(const MetadataStore::Contents& contents, const ClusterState& known = {});
/// Throws a 400 for what could not be read back. `shared` says that the store is a cluster's.
MetadataStore::Changes state_changes(const ClusterState& before, const ClusterState& after, bool shared = false);

}  // namespace troupe
