// Which copies move. A shard has one move at a time, and each is counted as done before the next is chosen.

#include <algorithm>
#include <utility>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/shard_change.hpp"

namespace troupe {
namespace {

class MoveSearch {
 public:
  explicit MoveSearch(const ClusterState& state) : allocator_(state), load_(allocator_.load()) {
    for (const auto& [name, index] : state.indices) {
      for (std::uint32_t number = 0; number < index.placement->size(); ++number) {
        const ShardPlacement& placement = (*index.placement)[number];
        if (is_at_rest(placement)) shards_.push_back({{*index.metadata, number, placement}});
      }
    }
  }

  std::vector<Move> run() {
    for (Movable& movable : shards_) evict(movable);
    if (!may_balance_more()) return std::move(moves_);
    for (const auto& [movable, source] : copies_by_burden()) {
      if (!movable->moves && may_balance_more())
        start(*movable, *source, allocator_.lighter_node(movable->shard, *source));
    }
    return std::move(moves_);
  }

 private:
  struct Movable {
    PlacedShard shard;
    bool moves = false;
  };
  using MovableCopy = std::pair<Movable*, const NodeLoad*>;

  bool may_balance_more() const { return load_.recoveries() < load_.rules().recoveries_for_balance; }

  /// Replicas first, as they need no handing over.
  void evict(Movable& movable) {
    const ShardPlacement& placement = movable.shard.placement;
    for (const bool primary : {false, true}) {
      for (const ShardCopy& copy : placement.copies) {
        const NodeLoad* source = (copy.node == placement.primary) == primary ? holder_of(copy) : nullptr;
        if (source != nullptr && !movable.moves && !permits(decide(load_, {movable.shard}, *source)))
          start(movable, *source, allocator_.refuge(movable.shard, *source));
      }
    }
  }

  std::int64_t least_weight(const IndexLoad& index) const {
    std::int64_t least = INT64_MAX;
    for (const NodeLoad& node : load_.nodes()) {
      if (load_.weight(node) < least && load_.admits(index, node)) least = load_.weight(node);
    }
    return least;
  }

  /// Those for which a lighter node may exist, from the heaviest node down.
  std::vector<MovableCopy> copies_by_burden() {
    std::vector<MovableCopy> copies;
    std::int64_t lightest = 0;
    const IndexMetadata* index = nullptr;
    for (Movable& movable : shards_) {
      const PlacedShard& shard = movable.shard;
      if (std::exchange(index, &shard.index) != &shard.index) lightest = least_weight(load_.index(shard.index));
      for (const ShardCopy& copy : shard.placement.copies) {
        const NodeLoad* source = holder_of(copy);
        if (source == nullptr || !shard.placement.is_complete() || !allocator_.may_balance(shard, *source)) continue;
        if (load_.index(shard.index).copies[source->position] > 1 ||
            lightest < allocator_.weight_worth_a_move(shard, *source))
          copies.emplace_back(&movable, source);
      }
    }
    std::ranges::stable_sort(copies, {}, [&](const MovableCopy& copy) {
      return std::pair(-load_.weight(*copy.second), copy.second->member->id == copy.first->shard.placement.primary);
    });
    return copies;
  }

  const NodeLoad* holder_of(const ShardCopy& copy) const { return copy.is_active() ? load_.node(copy.node) : nullptr; }

  void start(Movable& movable, const NodeLoad& source, const NodeLoad* target) {
    if (target == nullptr) return;
    const PlacedShard& shard = movable.shard;
    ShardPlacement moving = shard.placement;
    moving.copies.push_back({.node = target->member->id, .replaces = source.member->id});
    load_.count(shard, -1);
    load_.count({shard.index, shard.number, moving}, 1);
    movable.moves = true;
    moves_.push_back({shard.index.name, shard.number, source.member->id, target->member->id});
  }

  Allocator allocator_;
  ClusterLoad& load_;
  std::vector<Movable> shards_;
  std::vector<Move> moves_;
};

}  // namespace

bool is_at_rest(const ShardPlacement& shard) {
  return shard.is_led() && std::ranges::all_of(shard.copies, [](const ShardCopy& copy) {
           return copy.state == ShardCopy::State::absent ? !copy.awaited : copy.state == ShardCopy::State::started;
         });
}

std::vector<Move> due_moves(const ClusterState& state) {
  return state.members.size() < 2 ? std::vector<Move>() : MoveSearch(state).run();
}

bool plan_moves(ClusterState& state) {
  const std::vector<Move> moves = due_moves(state);
  std::map<std::string, IndexPlacement> changed;
  for (const Move& move : moves) {
    IndexPlacement& placement = changed.try_emplace(move.index, *state.indices.at(move.index).placement).first->second;
    add_copy(placement[move.shard], state.members.at(move.target), move.source);
  }
  for (auto& [name, placement] : changed) keep_placement(state.indices.at(name).placement, std::move(placement));
  return !moves.empty();
}

}  // namespace troupe
