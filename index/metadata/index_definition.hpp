#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/settings.hpp"
#include "index/metadata/index_metadata.hpp"
#include "index/metadata/mapping_overlay.hpp"

namespace troupe {

/// What a request or a template says of an index that does not exist yet.
struct IndexDefinition {
  /// What was stored is not checked again: an earlier release may have taken what this one refuses.
  enum class Origin { request, stored };

  /// Takes `settings`, `mappings` and `aliases`.
  static IndexDefinition take_from(JsonFields& fields, Origin origin = Origin::request);
  /// The body of `PUT /index`, or null.
  static IndexDefinition from_json(const Json& body);
  /// Leaves out what is empty.
  Json to_json(bool flat_settings) const;

  /// Lays definitions over one another, the last on top.
  static IndexDefinition overlay(std::vector<IndexDefinition> layers, Layering layering);
  /// A new index of this definition. Throws a 400 if the parts do not fit together.
  IndexMetadata instantiate(const std::string& name, const std::string& provided_name) const;

  Settings settings;
  /// An object, or null.
  Json mappings;
  Aliases aliases;
  /// Whether it is the whole index, such as a copy of another: no template applies, nor does a policy adopt it.
  bool stands_alone = false;
};

/// Applies `PUT /index/_settings`; `update` comes from `parse_index_settings`.
void update_index_settings(IndexMetadata& index, const Settings& update);
/// The same, without asking whether the settings may change now.
void apply_index_settings(IndexMetadata& index, const Settings& update);
/// The number of replicas that `auto_expand_replicas` asks for on so many nodes; none if it is off.
std::optional<std::uint32_t> expanded_replicas(const IndexMetadata& index, std::size_t node_count);
/// Adds or replaces an alias, and throws a 400 if it is invalid in itself.
void put_alias(IndexMetadata& index, const std::string& name, Alias alias);
/// How many copies of a shard a `wait_for_active_shards` such as "2" or "all" asks for.
std::uint32_t active_copies_wanted(std::string_view count, const IndexMetadata& index);
/// A request's `count`, or if that is empty, the index's setting.
std::string active_copies_asked(std::string_view count, const IndexMetadata& index);

}  // namespace troupe
