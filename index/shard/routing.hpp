#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/metadata/index_metadata.hpp"

namespace troupe {

/// Says which shard of an index holds a document, by the hash that OpenSearch uses.
class ShardRouter {
 public:
  explicit ShardRouter(const IndexMetadata& index);

  /// `routing` is empty if the document has none.
  std::uint32_t shard_of(std::string_view id, std::string_view routing) const;
  /// The shards that may hold documents with any of these routing values, ascending; all shards for no values.
  std::vector<std::uint32_t> shards_for(std::span<const std::string> routing) const;

 private:
  std::uint32_t shard_at(std::string_view routing, std::uint32_t offset) const;

  std::uint32_t shard_count_;
  std::uint32_t routing_shard_count_;
  std::uint32_t partition_size_;
};

}  // namespace troupe
