#include "actors/cluster/state/allocator.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/fiber.hpp"
#include "index/metadata/index_definition.hpp"

namespace troupe {

auto Allocator::rank_of(const PlacedShard& shard) {
  const NodeLoad* primary = load_.node(shard.placement.primary);
  // Among equals, replicas follow their primary round the ring, so that the last shard still finds a node with room.
  const std::size_t first = primary == nullptr ? 0 : primary->position;
  return
      [this, first, &index = load_.index(shard.index), is_new = shard.placement.copies.empty()](const NodeLoad* node) {
        const std::size_t nodes = load_.nodes().size();
        return std::tuple(index.copies[node->position], load_.weight(*node), is_new ? node->primaries : 0,
                          (node->position + nodes - first) % nodes);
      };
}

template <class Eligible>
const NodeLoad* Allocator::best_node(const Proposal& proposal, const Eligible& is_eligible) {
  checkpoint();
  const auto rank = rank_of(proposal.shard);
  const NodeLoad* best = nullptr;
  Decision best_decision = Decision::no;
  for (const NodeLoad& node : load_.nodes()) {
    if (!is_eligible(node)) continue;
    const bool ranks_first = best == nullptr || rank(&node) < rank(best);
    if (best_decision == Decision::yes && !ranks_first) continue;
    const Decision decision = decide(load_, proposal, node);
    if (permits(decision) && (decision < best_decision || (decision == best_decision && ranks_first))) {
      best = &node;
      best_decision = decision;
    }
  }
  return best;
}

std::int64_t Allocator::primaries_on(const std::string& node) const {
  const NodeLoad* member = load_.node(node);
  return member == nullptr ? 0 : member->primaries;
}

std::string Allocator::place(const PlacedShard& shard) {
  const bool is_first = shard.placement.copies.empty();
  // A single node does not store its placement, so to it every shard is new again after a restart.
  if (is_first && state_.members.size() == 1 && !state_.can_grow()) return state_.members.begin()->first;
  const NodeLoad* best = best_node({shard, is_first ? Proposal::Purpose::first_copy : Proposal::Purpose::replica},
                                   [](const NodeLoad& /*node*/) { return true; });
  return best == nullptr ? std::string() : best->member->id;
}

std::string Allocator::surplus(const PlacedShard& shard) {
  load_.count(shard, 1);
  const IndexLoad& index = load_.index(shard.index);
  std::string chosen = std::ranges::max(shard.placement.readers(), {}, [&](const std::string& id) {
    const NodeLoad& node = *load_.node(id);
    return std::tuple(!load_.admits(index, node), decide(load_, {shard}, node), index.copies[node.position],
                      load_.weight(node), id != shard.placement.primary);
  });
  load_.count(shard, -1);
  return chosen;
}

std::vector<const NodeLoad*> Allocator::ranking(const PlacedShard& shard) {
  std::vector<const NodeLoad*> nodes;
  for (const NodeLoad& node : load_.nodes()) nodes.push_back(&node);
  std::ranges::sort(nodes, {}, rank_of(shard));
  return nodes;
}

const NodeLoad* Allocator::refuge(const PlacedShard& shard, const NodeLoad& source) {
  return best_node({shard, reason_to_move(load_, shard, source), source.member->id},
                   [](const NodeLoad& /*node*/) { return true; });
}

bool Allocator::may_balance(const PlacedShard& shard, const NodeLoad& source) {
  const IndexRules& rules = load_.index(shard.index).rules;
  return source.member->id == shard.placement.primary ? rules.balances_primaries : rules.balances_replicas;
}

std::int64_t Allocator::weight_worth_a_move(const PlacedShard& shard, const NodeLoad& source) {
  // Sizes are known only roughly, and a small gain is not worth copying a shard.
  const std::int64_t slack = source.bytes / 20;
  return load_.weight(source) - load_.weight(1, load_.index(shard.index).shard_bytes[shard.number]) - slack;
}

auto Allocator::balance_test(const PlacedShard& shard, const NodeLoad& source) {
  return [this, &source, &copies = load_.index(shard.index).copies,
          worthwhile = weight_worth_a_move(shard, source)](const NodeLoad& target) {
    const std::int32_t lead = copies[source.position] - copies[target.position];
    return lead > 1 || (lead == 1 && load_.weight(target) < worthwhile);
  };
}

bool Allocator::evens_out(const PlacedShard& shard, const NodeLoad& source, const NodeLoad& target) {
  return balance_test(shard, source)(target);
}

const NodeLoad* Allocator::lighter_node(const PlacedShard& shard, const NodeLoad& source) {
  return best_node({shard, Proposal::Purpose::improvement, source.member->id}, balance_test(shard, source));
}

// A node that has left counts while its place is kept, so a restart drops no copy.
bool expand_replicas(ClusterState& state) {
  bool changed = false;
  std::optional<NodeFilters> general;
  for (const auto& [name, index] : state.indices) {
    if (!expanded_replicas(*index.metadata, 1)) continue;
    if (!general) general.emplace(state.settings, "cluster");
    const NodeFilters own(index.metadata->settings, "index");
    std::set<std::string_view> nodes;
    for (const auto& [id, member] : state.members) {
      if (general->admit(member) && own.admit(member)) nodes.insert(id);
    }
    for (std::size_t shard = 0; index.placement && shard < index.placement->size(); ++shard) {
      for (const ShardCopy& copy : (*index.placement)[shard].copies) {
        const bool has_just_left = copy.state != ShardCopy::State::absent && copy.state != ShardCopy::State::leaving;
        if (!state.members.contains(copy.node) && (copy.awaited || has_just_left)) nodes.insert(copy.node);
      }
    }
    const std::uint32_t wanted = expanded_replicas(*index.metadata, nodes.size()).value_or(0);
    if (wanted == index.metadata->replica_count()) continue;
    state.edit(name).settings.values["index.number_of_replicas"] = std::to_string(wanted);
    changed = true;
  }
  return changed;
}

}  // namespace troupe
