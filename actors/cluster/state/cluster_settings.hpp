#pragma once

#include <cstddef>
#include <string_view>

#include "base/settings.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {

/// The settings of a cluster and of its nodes. Those that are not dynamic are given when a node starts.
const SettingRegistry& cluster_settings();

/// Throws a 400 for a setting that is unknown or of a bad value.
void check_node_settings(const Settings& settings);
/// The same for an update, which may hold only dynamic settings, and null for any that is `held`: an earlier release
/// may have stored what this one refuses. `scope` is "persistent" or "transient".
void check_cluster_update(const Settings& update, const Settings& held, std::string_view scope);

/// The bytes that a setting, or else its default, gives as a size or as a percentage of the machine's memory.
std::size_t memory_setting(const Settings& settings, std::string_view name);

}  // namespace troupe
