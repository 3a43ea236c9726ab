#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_tables.hpp"
#include "index/mapping/dynamic_rules.hpp"
#include "index/mapping/mapping.hpp"
#include "index/mapping/mapping_node.hpp"

namespace troupe {

/// What a `Mapping` is made of. It points into itself, so it stays where it was made.
struct MappingTree {
  /// `base`, or an empty mapping, with `update` merged in. Throws a 400.
  MappingTree(std::shared_ptr<const MappingContext> shared, const MappingTree* base, const Json& update);
  MappingTree(const MappingTree&) = delete;
  MappingTree& operator=(const MappingTree&) = delete;
  ~MappingTree();

  /// What a full name stands for.
  struct Entry {
    /// Null for a metadata field; for a subfield that its type adds, the node of the field above.
    const MappingNode* node = nullptr;
    /// Null for an object; for an alias, its target.
    const FieldMapper* field = nullptr;
    /// Where a source holds the values; a multi-field has its parent's.
    std::string_view source_path;
  };

  const Entry* find(std::string_view path) const {
    const auto found = entries.find(path);
    return found == entries.end() ? nullptr : &found->second;
  }

  std::shared_ptr<const MappingContext> context;
  MappingNode root;
  /// The members of the definition that only the root has, such as `_meta` and `dynamic_templates`.
  Json root_options = Json::object();

  // The rest follows from the above.

  DynamicRules dynamic_rules;
  SourceRules source;
  bool routing_required = false;
  /// See `Mapping::timestamp_field`. The field is null unless that name is mapped as a date.
  std::string timestamp_name;
  const FieldMapper* timestamp = nullptr;
  std::int64_t nested_objects_limit = 0;
  HashMap<std::string_view, Entry> entries;
  /// Of the fields and aliases; sorted.
  std::vector<std::string_view> field_names;
  std::vector<std::string> nested_paths;
  std::vector<const MappingNode*> copying_fields;
  /// The paths of those fields, by the path that they copy to.
  HashMap<std::string_view, std::vector<std::string_view>> copied_from;
  /// The bytes by which the full names of all nodes exceed their own.
  std::size_t repeated_name_bytes = 0;
  std::vector<std::pair<std::string_view, std::string_view>> constants;

 private:
  void merge_root_option(const std::string& key, const Json& value, bool is_new);
  void add_entry(std::string_view path, Entry entry);
  void add_entries(const MappingNode& node, std::string_view source_path);
  SparedPaths spared_paths() const;
  void resolve_alias(Entry& alias) const;
  void check_copy(const MappingNode& from, const std::string& to) const;
};

}  // namespace troupe
