#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/paced_map.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

/// Places in `FieldCapabilities::indices`, in ascending order.
using IndexPlaces = std::vector<std::uint32_t>;

/// What the indices that give a field one type say of it.
struct Capabilities {
  /// Indices come in order.
  void add(std::uint32_t index, bool searchable, bool aggregatable, const Json& field_meta = {});

  IndexPlaces indices;
  IndexPlaces non_searchable;
  IndexPlaces non_aggregatable;
  std::map<std::string, std::set<std::string>> meta;
};

/// By field, then by type.
using CapabilityTable = PacedMap<std::map<std::string, Capabilities>>;

struct FieldCapabilities {
  /// Adds the fields of an index that fit the patterns.
  void add(const IndexMetadata& index, const std::vector<std::string>& patterns);
  /// Gives each field the type "unmapped" in the indices that lack it.
  void add_unmapped();

  std::vector<std::string> indices;
  CapabilityTable fields;
};

}  // namespace troupe
