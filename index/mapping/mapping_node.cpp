#include "index/mapping/mapping_node.hpp"

#include <array>

#include "base/json_strings.hpp"
#include "base/pacing.hpp"
#include "index/mapping/mapping_errors.hpp"
#include "index/mapping/property_groups.hpp"

namespace troupe {
namespace {

using NodeKind = MappingNode::Kind;

constexpr auto dynamic_mode_names =
    std::to_array<std::string_view>({"true", "false", "strict", "strict_allow_templates", "false_allow_templates"});

DynamicMode parse_dynamic_mode(const Json& value, std::string_view path) {
  const auto* found = std::ranges::find(dynamic_mode_names, value.as_string());
  if (found == dynamic_mode_names.end()) {
    throw illegal_argument("Could not convert [{}.dynamic] to boolean", path.empty() ? "_doc" : path);
  }
  return static_cast<DynamicMode>(found - dynamic_mode_names.begin());
}

Error unchangeable_parameter(std::string_view key, std::string_view path) {
  return {400, "mapper_exception",
          fmt::format("the [{}] parameter can't be updated for the object mapping [{}]", key,
                      path.empty() ? "_doc" : path)};
}

/// The type that a definition names; empty for an object that names none.
std::string type_of(std::string_view name, const Json& definition) {
  if (!definition.is_object()) {
    throw mapper_error("Expected map for property [fields] on field [{}] but got [{}]", name, definition.token_name());
  }
  if (const Json* type = definition.find("type")) {
    if (type->is_null()) throw mapper_error("No type specified for field [{}]", name);
    return type->as_string();
  }
  if (definition.members().empty() || definition.find("properties") != nullptr ||
      definition.find("enabled") != nullptr || definition.find("dynamic") != nullptr) {
    return {};
  }
  throw mapper_error("No type specified for field [{}]", name);
}

bool is_object_type(std::string_view type) { return type.empty() || type == "object" || type == "nested"; }

void merge_properties(MappingNode& parent, std::span<const Property> properties, const MappingContext& context);

void merge_object(MappingNode& node, const std::string& type, const Json& definition, bool is_new,
                  const MappingContext& context) {
  if (!node.is_object()) throw object_conflict(node.path);
  const NodeKind kind = type.empty() ? node.kind : type == "nested" ? NodeKind::nested : NodeKind::object;
  if (kind != node.kind && !(is_new && node.children.empty())) {
    throw illegal_argument("cannot change object mapping from {}",
                           kind == NodeKind::nested ? "non-nested to nested" : "nested to non-nested");
  }
  node.kind = kind;
  node.merge_flatness(definition, is_new);
  for (const auto& [key, value] : definition.members()) {
    if (key == "type" || node.merge_object_parameter(key, value, is_new, context)) continue;
    throw mapper_error("Mapping definition for [{}] has unsupported parameters:  [{} : {}]", node.name, key,
                       java_preview(value));
  }
}

void merge_alias(MappingNode& node, const Json& definition, bool is_new) {
  if (!is_new && node.kind != NodeKind::alias) {
    throw illegal_argument("Cannot merge a field alias mapping [{}] with a mapping that is not for a field alias.",
                           node.path);
  }
  const Json* target = definition.find("path");
  if (target == nullptr) throw mapper_error("The [path] property must be specified for field [{}].", node.name);
  for (const auto& [key, value] : definition.members()) {
    if (key == "type" || key == "path") continue;
    throw mapper_error("Mapping definition for [{}] has unsupported parameters:  [{} : {}]", node.name, key,
                       java_preview(value));
  }
  node.kind = NodeKind::alias;
  node.alias_target = target->as_string();
}

void merge_field(MappingNode& node, const std::string& type, const Json& definition, bool is_new,
                 const MappingContext& context) {
  FieldMapperPtr mapper = FieldMapper::make({node.path, type, definition, context, node.nested_parent});
  if (node.kind == NodeKind::alias) {
    throw illegal_argument("Cannot merge a field alias mapping [{}] with a mapping that is not for a field alias.",
                           node.path);
  }
  if (!is_new && node.is_object()) throw object_conflict(node.path);
  if (node.mapper) node.mapper->check_update(*mapper);
  node.kind = NodeKind::field;
  node.mapper = std::move(mapper);
  const Json* copy_to = definition.find("copy_to");
  node.copy_to = copy_to == nullptr || copy_to->is_null() ? std::vector<std::string>() : copy_to->as_strings();

  const Json* fields = definition.find("fields");
  if (fields == nullptr || *fields == Json::array()) return;
  if (!fields->is_object()) throw mapper_error("expected map for property [fields] on field [{}]", node.name);
  for (const auto& [name, multi_field] : paced(fields->members())) {
    if (name.find('.') != std::string::npos) {
      throw mapper_error("Field name [{}] which is a multi field of [{}] cannot contain '.'", name, node.name);
    }
    const std::string inner = type_of(name, multi_field);
    if (inner.empty()) throw mapper_error("no type specified for property [{}]", name);
    if (inner == "object" || inner == "nested" || inner == "alias") {
      throw mapper_error("Type [{}] cannot be used in multi field", inner);
    }
    if (multi_field.find("copy_to") != nullptr) {
      throw illegal_argument("[copy_to] may not be used to copy from a multi-field: [{}]", node.child_path(name));
    }
  }
  merge_properties(node, properties_in(*fields), context);
}

void merge_definition(MappingNode& node, const Json& definition, bool is_new, const MappingContext& context) {
  checkpoint();
  const std::string type = type_of(node.name, definition);
  if (is_object_type(type)) return merge_object(node, type, definition, is_new, context);
  type == "alias" ? merge_alias(node, definition, is_new) : merge_field(node, type, definition, is_new, context);
}

MappingNode blank_child(const MappingNode& parent, std::string_view name, const MappingContext& context) {
  if (name.empty()) throw illegal_argument("name cannot be empty string");
  const std::int64_t limit =
      std::min<std::int64_t>(context.settings.integer("index.mapping.depth.limit", 20), Json::max_depth / 2 - 8);
  if (parent.is_object() && parent.depth >= limit) {
    throw MappingLimitError(
        illegal_argument("Limit of mapping depth [{}] has been exceeded due to object field [{}]", limit, parent.path));
  }
  if (const std::int64_t longest = context.settings.integer("index.mapping.field_name_length.limit", INT64_MAX);
      std::ssize(name) > longest) {
    throw illegal_argument("Field name [{}] is longer than the limit of [{}] characters", name, longest);
  }
  return {.name = std::string(name),
          .path = parent.child_path(name),
          .depth = parent.depth + 1,
          .nested_parent = parent.nested_scope()};
}

void merge_group(MappingNode& child, const PropertyGroup& group, bool is_new, const MappingContext& context) {
  for (const auto& [definition, below] : group.parts) {
    if (definition != nullptr) {
      merge_definition(child, *definition, is_new, context);
    } else {
      if (!child.is_object()) throw object_conflict(child.path);
      merge_properties(child, below, context);
    }
    is_new = false;
  }
}

void refuse_objects(const MappingNode& flat_parent, const PropertyGroup& group) {
  for (const PropertyGroup::Part& part : group.parts) {
    if (!is_object_type(type_of(group.child, *part.definition))) continue;
    throw mapper_error(
        "Cannot add the object [{}], because [{}] has [disable_objects]: name its fields with dots instead",
        flat_parent.child_path(group.child), flat_parent.path.empty() ? "_doc" : flat_parent.path);
  }
}

void merge_properties(MappingNode& parent, std::span<const Property> properties, const MappingContext& context) {
  std::vector<MappingNode> added;
  for (const PropertyGroup& group : group_by_child(properties, parent.flat != true)) {
    checkpoint();
    if (parent.flat == true) refuse_objects(parent, group);
    if (const MappingNode* held = parent.find(group.child)) {
      merge_group(parent.children[held - parent.children.data()], group, false, context);
      continue;
    }
    // A hopeless mapping is stopped here, and not after it was built.
    if (const std::int64_t limit = context.total_fields_limit; std::ssize(parent.children) + std::ssize(added) >= limit)
      throw too_many_fields(limit);
    push_paced(added, blank_child(parent, group.child, context));
    merge_group(added.back(), group, true, context);
  }
  if (added.empty()) return;
  sort_paced(added, {}, &MappingNode::name);
  std::vector<MappingNode> all;
  all.reserve(parent.children.size() + added.size());
  Pacer pacer;
  std::merge(std::move_iterator(parent.children.begin()), std::move_iterator(parent.children.end()),
             std::move_iterator(added.begin()), std::move_iterator(added.end()), std::back_inserter(all),
             pacing([](const MappingNode& a, const MappingNode& b) { return a.name < b.name; }, pacer));
  parent.children = std::move(all);
}

}  // namespace

std::string_view dynamic_mode_name(DynamicMode mode) { return dynamic_mode_names.at(static_cast<std::size_t>(mode)); }

Error object_conflict(std::string_view path) {
  return illegal_argument("can't merge a non object mapping [{}] with an object mapping", path);
}

MappingNode MappingNode::make_child(std::string_view child, const Json& definition,
                                    const MappingContext& context) const {
  MappingNode node = blank_child(*this, child, context);
  merge_definition(node, definition, true, context);
  return node;
}

bool MappingNode::merge_object_parameter(std::string_view key, const Json& value, bool is_new,
                                         const MappingContext& context) {
  const auto set_once = [&](bool& flag) {
    if (!is_new && flag != value.as_bool()) throw unchangeable_parameter(key, path);
    flag = value.as_bool();
  };
  if (key == "properties") {
    if (value == Json::array()) return true;
    if (!value.is_object()) throw parse_error("properties must be a map type");
    merge_properties(*this, properties_in(value), context);
  } else if (key == "dynamic") {
    dynamic = parse_dynamic_mode(value, path);
  } else if (key == "enabled") {
    set_once(enabled);
  } else if (key == "include_in_parent" && kind == Kind::nested) {
    set_once(include_in_parent);
  } else if (key == "include_in_root" && kind == Kind::nested) {
    set_once(include_in_root);
  } else {
    return key == "disable_objects";
  }
  return true;
}

void MappingNode::merge_flatness(const Json& definition, bool is_new) {
  const Json* const given = definition.find("disable_objects");
  if (given == nullptr) return;
  if (!is_new && given->as_bool() != flat.value_or(false)) throw unchangeable_parameter("disable_objects", path);
  flat = given->as_bool();
}

Json MappingNode::to_json(bool include_defaults) const {
  checkpoint();
  if (kind == Kind::alias) return Json::object({{"type", "alias"}, {"path", alias_target}});
  Json json = mapper ? mapper->definition(include_defaults) : Json::object();
  if (kind == Kind::nested) json["type"] = "nested";
  if (kind == Kind::object && children.empty() && !path.empty()) json["type"] = "object";
  if (include_in_parent) json["include_in_parent"] = true;
  if (include_in_root) json["include_in_root"] = true;
  if (dynamic) json["dynamic"] = dynamic_mode_name(*dynamic);
  if (!enabled) json["enabled"] = false;
  if (flat) json["disable_objects"] = *flat;
  if (!children.empty()) {
    Json::Object members;
    for (const MappingNode& child : children) members.push_back({child.name, child.to_json(include_defaults)});
    json[mapper ? "fields" : "properties"] = std::move(members);
  }
  if (!copy_to.empty()) json["copy_to"] = json_strings(copy_to);
  return json;
}

}  // namespace troupe
