#include "index/mapping/property_groups.hpp"

#include "base/hash_tables.hpp"
#include "base/pacing.hpp"

namespace troupe {

std::vector<Property> properties_in(const Json& object) {
  std::vector<Property> properties;
  properties.reserve(object.members().size());
  for (const JsonMember& member : paced(object.members())) properties.push_back({member.key, &member.value});
  return properties;
}

std::vector<PropertyGroup> group_by_child(std::span<const Property> properties, bool dots_lead_on) {
  std::vector<PropertyGroup> groups;
  HashMap<std::string_view, std::size_t> places(properties.size());
  for (const auto& [name, definition] : paced(properties, 4)) {
    const std::size_t dot = dots_lead_on ? name.find('.') : std::string_view::npos;
    const auto [place, is_new] = places.try_emplace(name.substr(0, dot), groups.size());
    if (is_new) push_paced(groups, {place->first});
    std::vector<PropertyGroup::Part>& parts = groups[place->second].parts;
    if (dot == std::string_view::npos) {
      parts.push_back({definition});
      continue;
    }
    if (parts.empty() || parts.back().definition != nullptr) parts.emplace_back();
    push_paced(parts.back().below, {name.substr(dot + 1), definition});
  }
  return groups;
}

}  // namespace troupe
