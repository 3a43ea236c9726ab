#include "index/shard/routing.hpp"

#include "base/murmur3.hpp"

namespace troupe {
namespace {

std::uint32_t floor_mod(std::int32_t value, std::uint32_t modulus) {
  const std::int32_t rest = value % static_cast<std::int32_t>(modulus);
  return rest < 0 ? rest + modulus : rest;
}

}  // namespace

ShardRouter::ShardRouter(const IndexMetadata& index)
    : shard_count_(index.shard_count),
      routing_shard_count_(index.routing_shard_count),
      partition_size_(index.settings.integer("index.routing_partition_size", 1)) {}

std::uint32_t ShardRouter::shard_at(std::string_view routing, std::uint32_t offset) const {
  const auto hash = static_cast<std::int32_t>(static_cast<std::uint32_t>(murmur3_as_utf16(routing)) + offset);
  return floor_mod(hash, routing_shard_count_) / (routing_shard_count_ / shard_count_);
}

std::uint32_t ShardRouter::shard_of(std::string_view id, std::string_view routing) const {
  if (shard_count_ == 1) return 0;
  return shard_at(routing.empty() ? id : routing,
                  partition_size_ > 1 ? floor_mod(murmur3_as_utf16(id), partition_size_) : 0);
}

std::vector<std::uint32_t> ShardRouter::shards_for(std::span<const std::string> routing) const {
  std::vector<bool> chosen(shard_count_, routing.empty());
  for (const std::string& value : routing) {
    for (std::uint32_t offset = 0; offset < partition_size_; ++offset) chosen[shard_at(value, offset)] = true;
  }
  std::vector<std::uint32_t> shards;
  for (std::uint32_t shard = 0; shard < shard_count_; ++shard) {
    if (chosen[shard]) shards.push_back(shard);
  }
  return shards;
}

}  // namespace troupe
