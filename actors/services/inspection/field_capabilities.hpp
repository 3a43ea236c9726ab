#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "index/metadata/index_metadata.hpp"

namespace troupe {

using IndexNames = std::set<std::string>;

/// What the indices that give a field one type say of it.
struct Capabilities {
  void add(const std::string& index, bool searchable, bool aggregatable, const Json& field_meta = {});

  IndexNames indices;
  IndexNames non_searchable;
  IndexNames non_aggregatable;
  std::map<std::string, std::set<std::string>> meta;
};

/// By field, then by type.
using CapabilityTable = std::map<std::string, std::map<std::string, Capabilities>>;

struct FieldCapabilities {
  /// Adds the fields of an index that fit the patterns.
  void add(const IndexMetadata& index, const std::vector<std::string>& patterns);
  /// Gives each field the type "unmapped" in the indices that lack it.
  void add_unmapped();

  std::vector<std::string> indices;
  CapabilityTable fields;
};

}  // namespace troupe
