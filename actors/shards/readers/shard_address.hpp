#pragma once

#include <cstdint>
#include <string>

#include "base/fields.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

/// A shard, as nodes name it to each other. A later index of the same name has another UUID.
struct ShardAddress {
  static ShardAddress of(const IndexMetadata& index, std::uint32_t shard) { return {index.name, index.uuid, shard}; }

  std::string index;
  std::string uuid;
  std::uint32_t shard = 0;
  TROUPE_FIELDS(index, uuid, shard)
};

}  // namespace troupe
