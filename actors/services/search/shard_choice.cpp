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

void gather_on_few_nodes(std::vector<ShardTarget>& targets) {
  std::vector<std::string> asked;
  const auto is_here = [](const ShardTarget::Copy& copy) { return !copy.is_fallback && !copy.is_remote; };
  const auto is_asked = [&](const ShardTarget::Copy& copy) {
    return !copy.is_fallback && std::ranges::find(asked, copy.node) != asked.end();
  };
  for (ShardTarget& target : targets) {
    auto& copies = target.copies;
    if (copies.empty() || !target.preference.empty()) continue;
    auto best = std::ranges::find_if(copies, is_here);
    if (best == copies.end()) best = std::ranges::find_if(copies, is_asked);
    if (best == copies.end()) {
      asked.push_back(copies[0].node);
    } else {
      std::rotate(copies.begin(), best, best + 1);
    }
  }
}

}  // namespace troupe
