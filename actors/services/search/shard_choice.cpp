#include "actors/services/search/shard_choice.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace troupe {

ChosenShards choose_shards(const ShardReads& reads, const ClusterState& state, const ShardChoice& choice) {
  const Preference preference(choice.preference);
  const std::vector<std::string> asked_routing = split_list(choice.routing);
  ChosenShards chosen;
  for (IndexTarget& target : resolve_indices(state, choice.indices, choice.options)) {
    const IndexMetadata& index = *target.index.metadata;

    if (!target.filter.is_null()) chosen.scopes[index.name].filter = std::move(target.filter);

    reads.add_targets(state, target.index, routed_shards(target, asked_routing), preference, chosen.targets);
  }
  std::ranges::stable_sort(chosen.targets, {}, &ShardTarget::shard);
  return chosen;
}

}  // namespace troupe
