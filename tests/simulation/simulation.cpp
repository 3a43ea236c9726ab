#include "tests/simulation/simulation.hpp"

#include <algorithm>

#include "tests/simulation/clients.hpp"
#include "tests/simulation/faults.hpp"

namespace troupe::simulation {
namespace {

class Run {
 public:
  explicit Run(const Scenario& scenario) : world_(scenario) {}

  Outcome complete() {
    try {
      found_cluster();
      endure();
      heal();
    } catch (const Violation& violation) {
      world_.outcome.violation = violation.what;
    } catch (const std::exception& error) {
      world_.outcome.violation = fmt::format("an exception: {}", error.what());
    }
    world_.outcome.fingerprint = world_.time.fingerprint();
    world_.outcome.steps = world_.time.steps();
    world_.outcome.shards = world_.ledgers.size();
    return world_.outcome;
  }

 private:
  void found_cluster() {
    test::Random& random = world_.time.random;
    const Scenario& scenario = world_.scenario;
    world_.stride = random.pick<std::int64_t>({1, 4000});
    world_.slowest_disk = random.pick<Time>({200us, 5ms, 100ms});
    for (auto count = scenario.nodes != 0 ? scenario.nodes : random.between(3, 5); count > 0; --count)
      world_.start(world_.add_machine());
    world_.time.run_for(1s);
    admin_.create_indices(scenario.indices != 0 ? scenario.indices : 1 + random.below(2));
    world_.time.run_for(spared_ || scenario.nodes != 0 ? 3s : world_.time.between(10ms, 1s));
  }

  void endure() {
    const Time length = 20s;
    const Time end = world_.time.now() + length;
    const auto nodes = static_cast<int>(world_.machines.size());
    clients_.run_until(
        end, world_.scenario.nodes != 0 ? Time(50ms) / nodes : world_.time.random.pick<Time>({60ms, 200ms, 1s}));
    if (spared_) {
      for (int move = 0; move < 8; ++move)
        world_.time.after(world_.time.between({}, length), [this] { admin_.plan_a_move(); });
    } else {
      faults_.run_until(end, world_.scenario.nodes != 0 ? 300ms : world_.time.random.pick<Time>({300ms, 1s, 2s}));
    }
    world_.time.run_for(length + 1ms);
  }

  /// What keeps the shard from being green, with equal copies.
  std::string unrest_of(const ShardId& shard) {
    if (!world_.store()->indices.contains(shard.first))
      throw Violation{fmt::format("the index [{}] is lost", shard.first)};
    const ShardPlacement& placement = (*world_.store()->indices.at(shard.first).placement)[shard.second];
    if (placement.blank && placement.closed) return {};
    if (!placement.is_led() || !placement.is_complete() ||
        placement.count(ShardCopy::State::absent) + placement.wanted != placement.copies.size())
      return describe(placement);
    const std::vector<Write>* first = nullptr;
    for (const std::string& id : placement.readers()) {
      const Machine* machine = world_.machine_of(id);
      if (machine == nullptr || !machine->files.contains(shard)) return fmt::format("{} has no files", id);
      const auto copy = machine->node->copy_of(shard);
      if (placement.closed) continue;
      if (!copy || !copy->copy.serves_reads()) return fmt::format("{} does not serve", id);
      if (id == placement.primary && copy->copy.primary_in(placement.primary_term) == nullptr)
        return fmt::format("{} does not lead", id);
      if (first == nullptr) first = &copy->disk.files().writes;
      if (*first != copy->disk.files().writes) return fmt::format("the copy on {} differs from the primary", id);
    }
    return {};
  }

  std::string unrest() {
    if (world_.store()->members.size() != world_.machines.size()) return "a node has not joined";
    std::string found;
    for (const auto& [shard, ledger] : world_.ledgers) {
      const std::string problem = unrest_of(shard);
      if (problem.empty()) continue;
      found = fmt::format("[{}][{}] {}", shard.first, shard.second, problem);
      if (ledger.destroyed) admin_.force_primary(shard);
    }
    return found;
  }

  void heal() {
    world_.trace("the faults end");
    const Time patience = world_.scenario.nodes != 0 ? 600s : 100s;
    const Time deadline = world_.time.now() + patience;
    // Twice in a row, a lease apart: a node that has just died still looks well.
    for (int calm = 0; calm < 2;) {
      if (!world_.store()->persistent_settings.values.empty()) admin_.lift_filters();
      world_.time.run_for(calm == 0 ? 2s : 4s);
      const std::string problem = unrest();
      calm = problem.empty() ? calm + 1 : 0;
      if (calm == 0 && world_.time.now() > deadline) throw Violation{"the cluster does not turn green: " + problem};
    }
    for (const auto& [shard, ledger] : world_.ledgers) {
      const ShardPlacement& placement = (*world_.store()->indices.at(shard.first).placement)[shard.second];
      world_.require(shard, ledger.check_linearizable(world_.machine_of(placement.primary)->files[shard].writes));
    }
  }

  World world_;
  /// Some runs have planned moves and no faults.
  bool spared_ = world_.scenario.nodes == 0 && world_.time.random.chance(0.05);
  Operator admin_{world_};
  Clients clients_{world_, spared_};
  Faults faults_{world_, admin_};
};

}  // namespace

Outcome simulate(const Scenario& scenario) { return Run(scenario).complete(); }

}  // namespace troupe::simulation
