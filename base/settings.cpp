#include "base/settings.hpp"

#include <absl/strings/ascii.h>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

void flatten(const Json& object, const std::string& prefix, Settings& out) {
  for (const auto& [key, value] : paced(object.members())) {
    if (value.is_object()) {
      flatten(value, prefix + key + '.', out);
      continue;
    }
    if (prefix.size() > piece_bytes) checkpoint();
    Json& slot = out.values[prefix + key];
    if (value.is_array()) {
      slot = Json::array();
      for (std::string& item : paced(value.as_strings())) slot.push_back(std::move(item));
    } else if (!value.is_null()) {
      slot = value.as_string();
    }
  }
}

}  // namespace

Settings Settings::from_json(const Json& object) {
  Settings settings;
  flatten(object, "", settings);
  return settings;
}

Json Settings::to_json(bool flat) const {
  Json root = Json::object();
  for (const auto& [name, value] : paced(values, 4)) {
    Json* parent = &root;
    std::string_view rest = name;
    for (int depth = 1; !flat && depth < Json::max_depth / 2; ++depth) {
      const std::size_t dot = rest.find('.');
      if (dot == std::string_view::npos) break;
      const Json* existing = parent->find(rest.substr(0, dot));
      // Where "a" is a setting itself, "a.b" keeps its dot.
      if (existing != nullptr && !existing->is_object()) break;
      parent = &(*parent)[rest.substr(0, dot)];
      rest.remove_prefix(dot + 1);
    }
    // The names are distinct, and a group of this one would sort after it.
    if (parent->is_null()) *parent = Json::object();
    parent->members().push_back({std::string(rest), value});
  }
  return root;
}

const Json* Settings::find(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() || found->second.is_null() ? nullptr : &found->second;
}

std::optional<std::string> Settings::text(std::string_view name) const {
  const Json* value = find(name);
  return value == nullptr ? std::nullopt : std::optional(value->as_string());
}

bool Settings::flag(std::string_view name, bool otherwise) const {
  const Json* value = find(name);
  return value == nullptr ? otherwise : value->as_bool();
}

std::int64_t Settings::integer(std::string_view name, std::int64_t otherwise) const {
  const auto value = text(name);
  if (!value) return otherwise;
  if (const auto number = parse_number<std::int64_t>(*value)) return *number;
  throw illegal_argument("Failed to parse value [{}] for setting [{}]", *value, name);
}

std::chrono::nanoseconds Settings::duration(std::string_view name, std::chrono::nanoseconds otherwise) const {
  const auto value = text(name);
  // An earlier release may have stored minutes as "M".
  return value ? parse_duration(absl::AsciiStrToLower(*value), name) : otherwise;
}

Settings Settings::below(std::string_view prefix) const {
  Settings part;
  for (auto it = values.lower_bound(prefix); it != values.end() && it->first.starts_with(prefix); ++it) {
    part.values.emplace(it->first.substr(prefix.size()), it->second);
  }
  return part;
}

}  // namespace troupe
