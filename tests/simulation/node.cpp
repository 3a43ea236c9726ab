#include "tests/simulation/node.hpp"

#include <algorithm>
#include <utility>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "actors/cluster/state/refutation.hpp"
#include "tests/simulation/hosted_copy.hpp"

namespace troupe::simulation {

Node::Node(World& world, Machine& machine, std::string incarnation)
    : world_(world),
      machine_(machine),
      self_{.id = machine.id, .name = machine.id, .incarnation = std::move(incarnation)},
      writer_(world.time.random.engine()) {
  later(world_.time.between(1ms, 100ms), [this] { tick(); });
}

std::shared_ptr<HostedCopy> Node::copy_of(const ShardId& shard) const {
  const auto found = copies_.find(shard);
  return found == copies_.end() ? nullptr : found->second;
}

void Node::tick() {
  later(500ms, [this] { tick(); });
  fail_silent_calls();
  const Time now = world_.time.now();
  if (now >= machine_.full_until && now >= machine_.hung_until && state_) machine_.metadata = state_;
  if (!world_.reaches_store(machine_) || !may_follow(*world_.store())) return;
  if (now >= machine_.hung_until || now < machine_.hung_since + 10s) world_.renew_lease(self_);
  // Its first state is planned for this process, so that no copy resumes the role of a forerunner.
  if (!state_ && updates_.empty()) update([](ClusterState&) {}, [](const Result<Done>&) {});
  if (state_ != world_.store()) hear_of_news();
  plan_if_leading();
}

bool Node::may_follow(const ClusterState& store) {
  const ClusterStatePtr& seen = state_ ? state_ : machine_.metadata;
  if (!seen || seen.get() == &store || continues(store, *seen) || world_.breaks(Breach::any_store_is_followed))
    return true;
  if (must_refute(store, *seen, self_.id)) {
    ClusterState refuted = store;
    refuted.custom[refutations_kind][self_.id] = seen->version;
    ++refuted.version;
    world_.commit(std::move(refuted), false);
  }
  return false;
}

void Node::hear_of_news() {
  if (!state_ || std::exchange(hearing_, true)) return;
  later(world_.transit().value_or(500ms), [this] {
    hearing_ = false;
    if (world_.reaches_store(machine_) && world_.time.now() >= machine_.hung_until && may_follow(*world_.store()))
      take(world_.store());
  });
}

void Node::take(const ClusterStatePtr& next) {
  if (next == state_) return;
  if (world_.time.now() >= machine_.full_until) machine_.metadata = next;
  const ClusterStatePtr before = std::exchange(state_, next);
  static const decltype(ClusterState::indices) none;
  const auto& earlier = before ? before->indices : none;
  auto old = earlier.begin();
  for (const auto& [name, index] : next->indices) {
    const bool known = old != earlier.end() && (old->second.metadata == index.metadata || old->first == name);
    const IndexEntry* was = known ? &old++->second : nullptr;
    if (was == nullptr || was->placement != index.placement) place(index, was);
  }
  later({}, [this] { plan_if_leading(); });
}

void Node::place(const IndexEntry& index, const IndexEntry* before) {
  for (std::uint32_t number = 0; number < index.placement->size(); ++number) {
    const ShardPlacement& placement = (*index.placement)[number];
    const ShardId shard{index.metadata->name, number};
    if (!placement.runs_on(self_.id)) {
      if (auto ended = copies_.extract(shard)) ended.mapped()->stop(placement.copy_on(self_.id) != nullptr);
    } else if (const auto running = copy_of(shard); !running) {
      (copies_[shard] = std::make_shared<HostedCopy>(*this, shard, placement))->advance();
    } else if (before == nullptr || (*before->placement)[number] != placement) {
      running->place(placement);
    }
    const bool too_early =
        world_.breaks(Breach::files_go_when_a_move_begins) &&
        std::ranges::find(placement.copies, self_.id, &ShardCopy::replaces) != placement.copies.end();
    if (too_early && machine_.files.contains(shard)) machine_.files[shard].unreadable = true;
    if (too_early || (placement.can_spare_files_on(self_.id) && machine_.files.erase(shard) != 0))
      world_.require_whole_copy(shard, "files were deleted");
  }
}

void Node::plan_if_leading() {
  const std::int64_t now = world_.time.millis();
  if (!state_ || state_->leader() != self_.id || planning_ || (planned_ == state_ && now < plan_due_millis_)) return;
  planned_ = state_;
  plan_due_millis_ = next_plan_millis(*state_).value_or(INT64_MAX);
  if (ClusterState trial = *state_; !plan_placement(trial, now) && !plan_moves(trial)) return;
  planning_ = true;
  const auto plan = [&time = world_.time](ClusterState& next) {
    plan_placement(next, time.millis());
    plan_moves(next);
  };
  update(plan, [this](const Result<Done>&) {
    planning_ = false;
    planned_.reset();
  });
}

}  // namespace troupe::simulation
