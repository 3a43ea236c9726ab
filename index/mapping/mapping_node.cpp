#include "index/mapping/mapping_node.hpp"

#include <array>

#include "base/fiber.hpp"
#include "index/mapping/mapping_errors.hpp"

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

void merge_property(MappingNode& parent, std::string_view name, const Json& definition, const MappingContext& context);

void merge_object(MappingNode& node, const std::string& type, const Json& definition, bool is_new,
                  const MappingContext& context) {
  if (!node.is_object()) throw object_conflict(node.path);
  const NodeKind kind = type.empty() ? node.kind : type == "nested" ? NodeKind::nested : NodeKind::object;
  if (kind != node.kind && !(is_new && node.children.empty())) {
    throw illegal_argument("cannot change object mapping from {}",
                           kind == NodeKind::nested ? "non-nested to nested" : "nested to non-nested");
  }
  node.kind = kind;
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
  for (const auto& [name, multi_field] : fields->members()) {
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
    merge_property(node, name, multi_field, context);
  }
}

void merge_definition(MappingNode& node, const Json& definition, bool is_new, const MappingContext& context) {
  checkpoint();
  const std::string type = type_of(node.name, definition);
  if (type.empty() || type == "object" || type == "nested")
    return merge_object(node, type, definition, is_new, context);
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

/// `name` may have dots, and then leads through objects.
void merge_property(MappingNode& parent, std::string_view name, const Json& definition, const MappingContext& context) {
  const std::size_t dot = name.find('.');
  const std::string head(name.substr(0, dot));
  auto child = std::ranges::lower_bound(parent.children, head, {}, &MappingNode::name);
  const bool is_new = child == parent.children.end() || child->name != head;
  if (is_new) {
    // Each insertion moves the later ones, so a hopeless mapping is stopped here and not after it was built.
    if (const std::int64_t limit = context.total_fields_limit; std::ssize(parent.children) >= limit) {
      throw too_many_fields(limit);
    }
    child = parent.children.insert(child, blank_child(parent, head, context));
  }
  if (dot == std::string_view::npos) return merge_definition(*child, definition, is_new, context);
  if (!child->is_object()) throw object_conflict(child->path);
  merge_property(*child, name.substr(dot + 1), definition, context);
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
    if (!is_new && flag != value.as_bool()) {
      throw Error(400, "mapper_exception",
                  fmt::format("the [{}] parameter can't be updated for the object mapping [{}]", key,
                              path.empty() ? "_doc" : path));
    }
    flag = value.as_bool();
  };
  if (key == "properties") {
    if (value == Json::array()) return true;
    if (!value.is_object()) throw parse_error("properties must be a map type");
    for (const auto& [child, definition] : value.members()) merge_property(*this, child, definition, context);
  } else if (key == "dynamic") {
    dynamic = parse_dynamic_mode(value, path);
  } else if (key == "enabled") {
    set_once(enabled);
  } else if (key == "include_in_parent" && kind == Kind::nested) {
    set_once(include_in_parent);
  } else if (key == "include_in_root" && kind == Kind::nested) {
    set_once(include_in_root);
  } else {
    return false;
  }
  return true;
}

Json MappingNode::to_json(bool include_defaults) const {
  if (kind == Kind::alias) return Json::object({{"type", "alias"}, {"path", alias_target}});
  Json json = mapper ? mapper->definition(include_defaults) : Json::object();
  if (kind == Kind::nested) json["type"] = "nested";
  if (kind == Kind::object && children.empty() && !path.empty()) json["type"] = "object";
  if (include_in_parent) json["include_in_parent"] = true;
  if (include_in_root) json["include_in_root"] = true;
  if (dynamic) json["dynamic"] = dynamic_mode_name(*dynamic);
  if (!enabled) json["enabled"] = false;
  if (!children.empty()) {
    Json::Object members;
    for (const MappingNode& child : children) members.push_back({child.name, child.to_json(include_defaults)});
    json[mapper ? "fields" : "properties"] = std::move(members);
  }
  if (!copy_to.empty()) json["copy_to"] = Json::Array(copy_to.begin(), copy_to.end());
  return json;
}

}  // namespace troupe
