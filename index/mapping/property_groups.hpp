#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace troupe {

/// A member of a mapping's `properties`. A name with dots leads through objects.
struct Property {
  std::string_view name;
  const Json* definition = nullptr;
};

/// All that a list of properties says of one child, so that it is looked up once however many names lead through it.
struct PropertyGroup {
  /// The child's own definition; or else a run of properties below it, named from there.
  struct Part {
    const Json* definition = nullptr;
    std::vector<Property> below;
  };

  std::string_view child;
  /// In the order of the list.
  std::vector<Part> parts;
};

/// They point into `object`.
std::vector<Property> properties_in(const Json& object);
/// In the order in which the list first names each child. Unless `dots_lead_on`, each name is a child's.
std::vector<PropertyGroup> group_by_child(std::span<const Property> properties, bool dots_lead_on = true);

}  // namespace troupe
