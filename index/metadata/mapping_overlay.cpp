#include "index/metadata/mapping_overlay.hpp"

#include <absl/hash/hash.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/hash_tables.hpp"
#include "base/json_object_builder.hpp"
#include "base/pacing.hpp"
#include "index/mapping/property_groups.hpp"

namespace troupe {
namespace {

bool defines_object(const Json& definition) {
  const Json* type = definition.find("type");
  return definition.is_object() && (type == nullptr || *type == "object" || *type == "nested");
}

/// Each template is `{name: definition}`. The first that fits a field wins, so their order matters.
void overlay_dynamic_templates(Json::Array& lower, const Json::Array& upper, Layering layering) {
  // The places in `lower` of the templates that can still be replaced, by name and then in order.
  std::multimap<std::string, std::size_t> places;
  const auto name_of = [](const Json& named) {
    return named.is_object() && !named.members().empty() ? &named.members().front().key : nullptr;
  };
  for (const Json& held : paced(lower, 8)) {
    if (const std::string* name = name_of(held)) places.emplace(*name, &held - lower.data());
  }
  std::vector<bool> replaced(lower.size());
  Json::Array front;
  for (const Json& added : paced(upper, 16)) {
    const std::string* name = name_of(added);
    const auto same = name == nullptr ? places.end() : places.lower_bound(*name);
    const bool found = same != places.end() && same->first == *name;
    if (layering == Layering::legacy) {
      push_paced(front, added);
      if (found) replaced[places.extract(same).mapped()] = true;
    } else if (found) {
      lower[same->second] = added;
    } else {
      if (name != nullptr) places.emplace(*name, lower.size());
      push_paced(lower, added);
    }
  }
  if (layering != Layering::legacy) return;
  for (Json& held : paced(lower)) {
    if (!replaced[&held - lower.data()]) push_paced(front, std::move(held));
  }
  lower = std::move(front);
}

/// The same for values that are equal, whatever the order of their members.
std::size_t hash_of(const Json& value) {
  if (value.is_scalar()) return std::hash<std::string>()(value.as_string());
  std::size_t hash = 0;
  if (value.is_array()) {
    for (const Json& item : paced(value.items())) hash = absl::HashOf(hash, hash_of(item));
  } else if (value.is_object()) {
    for (const JsonMember& member : paced(value.members())) hash += absl::HashOf(member.key, hash_of(member.value));
  }
  return hash;
}

void add_lacking_items(Json::Array& lower, const Json::Array& upper) {
  // By hash; where two items share one, the later takes the next that is free.
  HashMap<std::size_t, std::size_t> places(lower.size() + upper.size());
  const auto is_first = [&](const Json& item, std::size_t place) {
    for (std::size_t hash = hash_of(item);; ++hash) {
      const auto [known, is_new] = places.try_emplace(hash, place);
      if (is_new || lower[known->second] == item) return is_new;
    }
  };
  for (const Json& held : paced(lower, 8)) is_first(held, &held - lower.data());
  for (const Json& item : paced(upper, 8)) {
    if (is_first(item, lower.size())) push_paced(lower, item);
  }
}

/// The members of `value`, to be changed and put back; none if it is no object.
JsonObjectBuilder members_to_change(Json& value) {
  return JsonObjectBuilder(value.is_object() ? std::move(value.members()) : Json::Object());
}

/// Objects merge, and a list gains the items that it lacks.
void overlay_meta(Json& lower, const Json& upper) {
  checkpoint();
  if (lower.is_object() && upper.is_object()) {
    JsonObjectBuilder members = members_to_change(lower);
    for (const auto& [key, value] : upper.members()) overlay_meta(members[key], value);
    lower = members.take();
  } else if (lower.is_array() && upper.is_array()) {
    add_lacking_items(lower.items(), upper.items());
  } else {
    lower = upper;
  }
}

void overlay_object(Json& lower, const Json& upper, Layering layering, int depth);

/// An object's `disable_objects`, or what holds if it has none.
bool is_flat(const Json& object, bool otherwise = false) {
  const Json* const given = object.find("disable_objects");
  return given != nullptr ? *given == true || *given == "true" : otherwise;
}

/// Unless their object is `flat`, a dotted name is the same field as its nested form.
void overlay_properties(Json& lower, std::span<const Property> upper, bool flat, Layering layering, int depth) {
  if (depth > Json::max_depth && !upper.empty())
    throw mapper_error("the mapping is nested too deeply at [{}]", upper.front().name);
  JsonObjectBuilder properties = members_to_change(lower);
  for (const PropertyGroup& group : group_by_child(upper, !flat)) {
    checkpoint();
    Json& held = properties[group.child];
    for (const auto& [definition, below] : group.parts) {
      if (definition == nullptr) {
        if (!defines_object(held)) held = Json::object();
        const bool has_flat_child = is_flat(held);
        overlay_properties(held["properties"], below, has_flat_child, layering, depth + 2);
      } else {
        if (!defines_object(held) || !defines_object(*definition)) held = Json();
        overlay_object(held, *definition, layering, depth + 1);
      }
    }
  }
  lower = properties.take();
}

void overlay_object(Json& lower, const Json& upper, Layering layering, int depth) {
  if (!upper.is_object()) {
    lower = upper;
    return;
  }
  const bool flat = is_flat(upper, is_flat(lower));
  JsonObjectBuilder members = members_to_change(lower);
  for (const auto& [key, value] : upper.members()) {
    checkpoint();
    Json& held = members[key];
    if (key == "properties" && value.is_object()) {
      overlay_properties(held, properties_in(value), flat, layering, depth + 1);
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
  lower = members.take();
}

/// Removes from each layer the entries of `properties` that a higher one has under the same name.
void drop_replaced_properties(std::vector<Json>& layers) {
  std::set<std::string> higher;
  Pacer pacer;
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    Json* properties = layer->find("properties");
    if (properties == nullptr || !properties->is_object()) continue;
    std::erase_if(properties->members(), [&](const JsonMember& field) {
      pacer.tick(8);
      return !higher.insert(field.key).second;
    });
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
