#include "index/metadata/mapping_overlay.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/fiber.hpp"

namespace troupe {
namespace {

bool defines_object(const Json& definition) {
  const Json* type = definition.find("type");
  return definition.is_object() && (type == nullptr || *type == "object" || *type == "nested");
}

/// Each template is `{name: definition}`. The first that fits a field wins, so their order matters.
void overlay_dynamic_templates(Json::Array& lower, const Json::Array& upper, Layering layering) {
  std::ptrdiff_t front = 0;
  for (const Json& added : upper) {
    const auto same = std::find_if(lower.begin() + front, lower.end(), [&](const Json& held) {
      return added.is_object() && !added.members().empty() && held.find(added.members().front().key) != nullptr;
    });
    if (layering == Layering::legacy) {
      if (same != lower.end()) lower.erase(same);
      lower.insert(lower.begin() + front++, added);
    } else if (same != lower.end()) {
      *same = added;
    } else {
      lower.push_back(added);
    }
  }
}

/// Objects merge, and a list gains the items that it lacks.
void overlay_meta(Json& lower, const Json& upper) {
  checkpoint();
  if (lower.is_object() && upper.is_object()) {
    for (const auto& [key, value] : upper.members()) overlay_meta(lower[key], value);
  } else if (lower.is_array() && upper.is_array()) {
    for (const Json& item : upper.items()) {
      checkpoint();
      if (std::ranges::find(lower.items(), item) == lower.items().end()) lower.push_back(item);
    }
  } else {
    lower = upper;
  }
}

void overlay_object(Json& lower, const Json& upper, Layering layering, int depth);

/// A dotted name is the same field as its nested form.
void overlay_property(Json& properties, std::string_view name, const Json& definition, Layering layering, int depth) {
  checkpoint();
  if (depth > Json::max_depth) throw mapper_error("the mapping is nested too deeply at [{}]", name);
  const std::size_t dot = name.find('.');
  Json& held = properties[name.substr(0, dot)];
  if (dot != std::string_view::npos) {
    if (!defines_object(held)) held = Json::object();
    return overlay_property(held["properties"], name.substr(dot + 1), definition, layering, depth + 2);
  }
  if (!defines_object(held) || !defines_object(definition)) held = Json();
  overlay_object(held, definition, layering, depth + 1);
}

void overlay_object(Json& lower, const Json& upper, Layering layering, int depth) {
  if (!upper.is_object()) {
    lower = upper;
    return;
  }
  if (!lower.is_object()) lower = Json::object();
  for (const auto& [key, value] : upper.members()) {
    Json& held = lower[key];
    if (key == "properties" && value.is_object()) {
      if (!held.is_object()) held = Json::object();
      for (const auto& [name, definition] : value.members())
        overlay_property(held, name, definition, layering, depth + 1);
    } else if (key == "dynamic_templates" && held.is_array() && value.is_array()) {
      overlay_dynamic_templates(held.items(), value.items(), layering);
    } else if (layering == Layering::composable && depth == 0 && key == "_meta") {
      overlay_meta(held, value);
    } else if (held.is_object() && !(layering == Layering::composable && depth == 0 && key == "_source")) {
      overlay_object(held, value, layering, depth + 1);
    } else {
      held = value;
    }
  }
}

/// Removes from each layer the entries of `properties` that a higher one has under the same name.
void drop_replaced_properties(std::vector<Json>& layers) {
  std::set<std::string> higher;
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    Json* properties = layer->find("properties");
    if (properties == nullptr || !properties->is_object()) continue;
    std::erase_if(properties->members(), [&](const JsonMember& field) { return !higher.insert(field.key).second; });
  }
}

}  // namespace

Json overlay_mappings(std::vector<Json> layers, Layering layering) {
  std::erase_if(layers, [](const Json& layer) { return layer.is_null(); });
  if (layers.size() == 1) return std::move(layers.front());
  if (layering == Layering::legacy) drop_replaced_properties(layers);
  Json composed;
  for (const Json& layer : layers) overlay_object(composed, layer, layering, 0);
  return composed;
}

}  // namespace troupe
