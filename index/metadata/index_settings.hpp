#pragma once

#include <functional>
#include <string>

#include "base/settings.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {

const SettingRegistry& index_settings();

/// Reads a request's `settings`, in which the prefix "index." is optional. Throws a 400 for a setting that is unknown,
/// private or of a bad value. Null may remove an unknown one that `is_held`, as an earlier release may have stored it.
Settings parse_index_settings(const Json& object, const std::function<bool(const std::string&)>& is_held = {});

}  // namespace troupe
