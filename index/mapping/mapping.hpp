#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.hpp"
#include "base/settings.hpp"
#include "index/mapping/field_type.hpp"
#include "index/segment/document.hpp"
#include "index/segment/index_sort.hpp"
#include "index/source/source_rules.hpp"

namespace troupe {

class AnalysisRegistry;
class Mapping;
struct MappingTree;
using MappingPtr = std::shared_ptr<const Mapping>;

/// An index's fields and analyzers. Immutable: a change makes a new one. Thread-safe.
class Mapping {
 public:
  /// `definition` is what `_mapping` takes, or null. `index_settings` have names that start with "index.". Parse
  /// `to_json()` again when the settings change. Throws a 400 for a bad definition or bad analysis settings.
  static MappingPtr parse(const Json& definition, const Settings& index_settings);
  explicit Mapping(std::unique_ptr<const MappingTree> tree);
  ~Mapping();

  /// This mapping with `update` merged in. Throws if they conflict.
  MappingPtr merge(const Json& update) const;
  /// Throws the `objection` of any field that `before`, which may be null, does not have, and refuses names that have
  /// grown too long. `merge` calls it.
  void check_new_fields(const Mapping* before) const;
  /// As `_mapping` shows it; `parse` takes it back.
  Json to_json() const;

  /// By full dotted name; null for an object or an unmapped name. Knows multi-fields, aliases and `_id`, `_routing`,
  /// `_seq_no`, `_version`, `_ignored`, `_doc_count`, `_nested_path`.
  const FieldType* field(std::string_view name) const;
  /// For a name below a flat_object, such as "labels.release": a keyword field with a `term_prefix`. Otherwise null.
  FieldTypePtr keyed_field(std::string_view name) const;
  /// The sorted names of the fields that fit a pattern with `*`, with aliases and multi-fields. The names of metadata
  /// fields are among them only if the pattern starts with `_`.
  std::vector<std::string> field_names(std::string_view pattern) const;
  /// What the mapping says of one field or alias, as `_mapping/field` shows it; null if there is none.
  Json field_definition(std::string_view name, bool include_defaults) const;
  /// The paths in a source that give a field its values: its own (its parent's for a multi-field, its target's for an
  /// alias), and those of the fields that are copied to it.
  std::vector<std::string> source_paths(std::string_view name) const;

  /// Nested objects are objects too.
  bool is_object(std::string_view path) const;
  bool is_nested(std::string_view path) const;
  /// The path of the nearest nested object around a field or object, never `path` itself; empty if there is none.
  std::string_view nested_parent(std::string_view path) const;
  /// The fields at any depth below an object, without aliases.
  std::vector<const FieldType*> fields_below(std::string_view path) const;

  /// A built-in analyzer or one of the index's; null if there is none of that name.
  const Analyzer* analyzer(std::string_view name) const;
  const AnalysisRegistry& analysis() const;
  bool routing_required() const;
  /// The field of which `_data_stream_timestamp` demands one value in each document; empty for none.
  const std::string& timestamp_field() const;
  /// The name and the value of each `constant_keyword`. Segments do not store them: see `Segment::assume_constant`.
  const std::vector<std::pair<std::string_view, std::string_view>>& constants() const;
  const SourceRules& source() const;
  /// What `index.sort.*` asks for, less the keys that cannot be sorted by, which an index of format 1 may have.
  IndexSort index_sort() const;
  /// Throws a 400 unless a new index may have those settings.
  void check_index_sort(std::string_view index) const;

  /// A document in a log was acknowledged, perhaps by a release that took more than this one does.
  enum class Origin { request, log };

  /// Analyses `document.source` into the members that follow it. If the source brings fields that dynamic
  /// mapping must add, returns the update instead: merge it and parse again. Throws a 400 for a bad document. Comments
  /// and a byte-order mark are removed from the source.
  std::optional<Json> parse_document(Document& document, Origin origin = Origin::request) const;

 private:
  std::unique_ptr<const MappingTree> tree_;
};

}  // namespace troupe
