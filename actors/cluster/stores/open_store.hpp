#pragma once

#include <functional>
#include <memory>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/cluster/stores/metadata_store.hpp"
#include "base/settings.hpp"

namespace troupe {

/// The store that a node's settings name, ready for it to join: its own file, or etcd. Blocks.
///
/// It waits a while for etcd, and founds a cluster there if that is empty, from the folder's own indices if it has any.
/// Throws, having changed nothing, if the members speak another protocol, if etcd and the folder belong to different
/// clusters, or if etcd lacks a change that the folder has seen.
std::unique_ptr<MetadataStore> open_store(const Settings& node_settings, const DataFolder& folder);

/// Runs a step of a node's start again, for a minute, while etcd is away. Blocks.
void outwait_etcd(const std::function<void()>& step);

}  // namespace troupe
