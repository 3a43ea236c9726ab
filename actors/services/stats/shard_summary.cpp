#include "actors/services/stats/shard_summary.hpp"

#include <algorithm>
#include <utility>

namespace troupe {

ShardSummary::ShardSummary(std::span<const IndexEntry> indices, bool primaries_only) {
  for (const IndexEntry& index : indices) {
    for (const ShardPlacement& shard : *index.placement)
      successful += primaries_only ? 1 : std::max<std::size_t>(shard.active_count(), 1);
    total += index.metadata->shard_count * (primaries_only ? 1 : 1 + index.metadata->replica_count());
  }
  total = std::max(total, successful);
}

void ShardSummary::fail(const IndexMetadata& index, std::uint32_t shard, Error error) {
  --successful;
  failures.push_back({index.name, shard, std::move(error)});
}

void ShardSummary::note(std::span<const IndexEntry> indices, std::span<const Result<Done>> results) {
  auto result = results.begin();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard, ++result) {
      if (const auto& error = result->error) fail(*index.metadata, shard, *error);
    }
  }
}

}  // namespace troupe
