#pragma once

// A cluster's state as entries. What changes apart has a key of its own, so that a change costs what it changes:
//
//   cluster                     {"uuid": ..., "settings": the persistent ones}
//   transient                   the transient settings
//   indices/NAME/head           its UUID, number of shards and version, whether it is closed, and its data stream
//   indices/NAME/settings
//   indices/NAME/list/SETTING   the text of a word list, which the entry above leaves out
//   indices/NAME/mapping
//   indices/NAME/alias/ALIAS
//   indices/NAME/shard/NUMBER   where the shard's copies are
//   deleted/UUID                the name of a deleted index whose folder may still exist
//   custom/KIND/NAME            a template, a script and so on
//   era, writer/ID              the lineage
//   format                      in etcd, the number of this layout

#include <cstdint>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/cluster/stores/entries.hpp"

namespace troupe {

/// Parses only what changes: the rest stays shared. It derives nothing.
void restore_changes(ClusterState& state, const EntryChanges& changes);
ClusterState restore_state(std::uint64_t version, const Entries& entries);
/// Only what `continues` and `must_refute` ask of a store, from entries of any format.
ClusterState restore_lineage(std::uint64_t version, const Entries& entries);
Error unreadable_entry(std::string_view key, const Error& why);

EntryChanges state_changes(const ClusterState& before, const ClusterState& after);
EntryChanges lineage_changes(const Lineage& before, const Lineage& after);
/// Throws a 400 for a value that is nested too deeply to be read back, which a request within the limit can bring
/// about.
void check_readable(const EntryChanges& changes);
/// The entry that keeps a Troupe that knows only format 1 from reading etcd, as it refuses a key that it does not know.
EntryChanges format_mark();

bool holds_placement(std::string_view key);
bool holds_tombstone(std::string_view key);
/// Of the cluster or of an index, with the version that a change of them raises.
bool holds_settings(std::string_view key);
/// Whether a cluster of one may forget the entry when it stops: its shards can only be in one place, and its transient
/// settings end with it.
bool lasts_only_with_others(std::string_view key);

}  // namespace troupe
