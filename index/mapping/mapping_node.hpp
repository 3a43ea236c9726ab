#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "index/mapping/field_mapper.hpp"

namespace troupe {

/// What happens to a document's field that is not mapped: the parameter `dynamic`.
enum class DynamicMode { add, ignore, strict, strict_allow_templates, false_allow_templates };
std::string_view dynamic_mode_name(DynamicMode mode);

/// An object, a field or an alias of a mapping.
struct MappingNode {
  enum class Kind { object, nested, field, alias };

  bool is_object() const { return kind == Kind::object || kind == Kind::nested; }
  /// The nested object that this node's children belong to.
  const std::string& nested_scope() const { return kind == Kind::nested ? path : nested_parent; }
  std::string child_path(std::string_view child) const { return (path.empty() ? "" : path + '.').append(child); }

  const MappingNode* find(std::string_view child) const {
    // The first letters mostly decide, without a call.
    const auto precedes = [](std::string_view a, std::string_view b) {
      return a.empty() || b.empty() || a[0] == b[0] ? a < b : std::char_traits<char>::lt(a[0], b[0]);
    };
    const auto found = std::ranges::lower_bound(children, child, precedes,
                                                [](const MappingNode& node) { return std::string_view(node.name); });
    return found != children.end() && found->name == child ? &*found : nullptr;
  }

  /// A child with this definition, without adding it. Throws a 400.
  MappingNode make_child(std::string_view child, const Json& definition, const MappingContext& context) const;
  /// Merges in one parameter of an object, such as `properties`; false if objects have no such parameter. `is_new` says
  /// that no document can have been indexed under this node. Throws a 400, and may then have been changed in part.
  bool merge_object_parameter(std::string_view key, const Json& value, bool is_new, const MappingContext& context);
  /// Merges in a definition's `disable_objects`. It says how to read the `properties`, so it comes first.
  void merge_flatness(const Json& definition, bool is_new);
  Json to_json(bool include_defaults = false) const;

  Kind kind = Kind::object;
  /// The last part of `path`, which has no dot unless the parent is flat. Both are empty for the root.
  std::string name;
  std::string path;
  /// The parts of `path`.
  std::int64_t depth = 0;
  /// The path of the nearest nested object around this node.
  std::string nested_parent;
  /// An object's properties or a field's multi-fields, by name.
  std::vector<MappingNode> children;

  FieldMapperPtr mapper;
  std::vector<std::string> copy_to;
  std::string alias_target;

  bool enabled = true;
  /// `disable_objects`: all children are fields, whose names may hold dots. None if the mapping does not say.
  std::optional<bool> flat;
  /// None for that of the object around it.
  std::optional<DynamicMode> dynamic;
  bool include_in_parent = false;
  bool include_in_root = false;
};

/// The error for a definition that would turn a field into an object, or the reverse.
Error object_conflict(std::string_view path);

}  // namespace troupe
