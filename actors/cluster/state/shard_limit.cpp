#include "actors/cluster/state/shard_limit.hpp"

#include <algorithm>

namespace troupe {
namespace {

std::int64_t open_shard_copies(const ClusterState& state) {
  std::int64_t copies = 0;
  for (const auto& [name, index] : state.indices) {
    if (!index.metadata->closed) copies += index.metadata->shard_count * (index.metadata->replica_count() + 1);
  }
  return copies;
}

}  // namespace

void check_shard_limit(const ClusterState& before, const ClusterState& after) {
  const std::int64_t nodes = std::max<std::int64_t>(1, std::ssize(after.members));
  const std::int64_t limit = nodes * after.settings.integer("cluster.max_shards_per_node", 1000);
  const std::int64_t held = open_shard_copies(before);
  const std::int64_t wanted = open_shard_copies(after);
  if (wanted <= held || wanted <= limit) return;
  throw Error(400, "validation_exception",
              fmt::format("Validation Failed: 1: this action would add [{}] total shards, but this cluster currently "
                          "has [{}]/[{}] maximum shards open;",
                          wanted - held, held, limit));
}

}  // namespace troupe
