#include "http/api/stats/shard_census.hpp"

#include <array>
#include <charconv>

namespace troupe {

ShardCensus::ShardCensus(std::span<const IndexEntry> indices) {
  std::vector<IndexEntry> open(indices.begin(), indices.end());
  std::erase_if(open, [](const IndexEntry& index) { return !index.shards; });
  std::vector<Result<ShardStats>> results = shard_stats(open);
  auto result = results.begin();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t number = 0; number < index.metadata->shard_count; ++number) {
      Shard& shard = shards.emplace_back(Shard{.index = index, .number = number});
      if (!index.shards) continue;
      shard.error = result->error;
      if (result->ok()) shard.stats = std::move(result->value);
      ++result;
    }
  }
}

void ShardCensus::for_each_index(const std::function<void(const IndexEntry&, std::span<const Shard>)>& visit) const {
  for (std::span<const Shard> rest = shards; !rest.empty();) {
    const IndexEntry& index = rest.front().index;
    visit(index, rest.first(index.metadata->shard_count));
    rest = rest.subspan(index.metadata->shard_count);
  }
}

std::vector<IndexEntry> all_indices(const ClusterState& state) {
  std::vector<IndexEntry> indices;
  indices.reserve(state.indices.size());
  for (const auto& [name, index] : state.indices) indices.push_back(index);
  return indices;
}

std::string segment_name(const SegmentStats& segment) {
  std::array<char, 16> name{'_'};
  return {name.begin(), std::to_chars(name.begin() + 1, name.end(), segment.number, 36).ptr};
}

}  // namespace troupe
