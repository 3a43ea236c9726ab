#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/indices/word_list_folder.hpp"
#include "index/metadata/index_definition.hpp"

namespace troupe {

/// A definition that new indices start from.
struct Template {
  /// Of `_template`, `_index_template` and `_component_template`.
  enum class Kind { legacy, composable, component };

  /// Throws a 400.
  static Template from_json(Kind kind, const Json& body, IndexDefinition::Origin origin);
  Json to_json(bool flat_settings) const;

  Kind kind = Kind::legacy;
  std::vector<std::string> patterns;
  /// A legacy template's `order`, a composable one's `priority`.
  std::optional<std::int64_t> rank;
  std::optional<std::int64_t> version;
  std::vector<std::string> composed_of;
  /// Set if it makes data streams, and no plain indices.
  std::optional<std::string> timestamp_field;
  Json meta;
  IndexDefinition definition;
};

/// The key of `ClusterState::custom` that holds templates of this kind.
const std::string& template_key(Template::Kind kind);
/// By name, and each without its `definition` and its `meta`, which may be large.
PacedMap<Template> template_outlines(const ClusterState& state, Template::Kind kind);
/// One that exists, whole.
Template stored_template(const ClusterState& state, Template::Kind kind, const std::string& name);

/// Adds or replaces a template. Throws a 400 if that leaves any template unusable, two tied for an index, or a data
/// stream without its template.
void put_template(const WordListFolder& word_lists, ClusterState& state, const std::string& name,
                  const Template& added);
/// Returns whether any fits. Throws a 400 if another is composed of one that does, or a data stream has it.
bool remove_templates(ClusterState& state, Template::Kind kind, std::string_view pattern);

/// The index that a definition would give, with the files that it names as they are now. Throws a 400.
IndexMetadata try_definition(const WordListFolder& word_lists, IndexDefinition definition, const std::string& index);

/// What a template, over its components, gives an index of that name.
IndexDefinition compose_template(const ClusterState& state, const Template& composable, std::string_view index);
/// The name of the composable template that applies to an index; empty for none.
std::string winning_template(const ClusterState& state, std::string_view index, bool hidden);
/// The name of the template that makes this name a data stream; empty if it is one for an index.
std::string stream_template(const ClusterState& state, std::string_view name);
/// What a template of data streams gives a backing index.
IndexDefinition backing_definition(const ClusterState& state, const Template& composable, std::string_view index);
/// Throws a 400 unless a stream's documents can be written to an index with this mapping.
void check_backing_mapping(const Mapping& mapping);
/// `requested` over the winning composable template, or else over all legacy templates that match. For the name of a
/// data stream, that is without the timestamp.
IndexDefinition apply_templates(const ClusterState& state, std::string_view index, const IndexDefinition& requested);

}  // namespace troupe
