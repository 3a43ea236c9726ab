#pragma once

#include <string>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe::test {

inline MappingPtr mapping_with(const std::string& field) {
  return Mapping::parse(Json::object({{"properties", Json::object({{field, Json::object({{"type", "long"}})}})}}), {});
}

/// Its only copies are on the node "a".
inline IndexEntry make_index(const std::string& name, const std::string& uuid, std::uint32_t shards) {
  const IndexMetadata index{.name = name, .uuid = uuid, .mapping = mapping_with("n"), .shard_count = shards};
  return {std::make_shared<const IndexMetadata>(index), placement_on({.id = "a"}, shards)};
}

}  // namespace troupe::test
