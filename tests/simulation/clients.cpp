#include "tests/simulation/clients.hpp"

#include <algorithm>
#include <utility>

namespace troupe::simulation {

void Clients::run_until(Time end, Time pause) {
  Timeline& time = world_.time;
  if (time.now() >= end) return;
  time.after(time.between({}, 2 * pause), [this, end, pause] { run_until(end, pause); });
  if (shards_.size() != world_.ledgers.size()) {
    shards_.clear();
    for (const auto& [shard, ledger] : world_.ledgers) shards_.push_back(shard);
  }
  if (shards_.empty()) return;
  const ShardId& shard = shards_[time.random.below(shards_.size())];
  time.random.chance(0.7) ? begin_bulk(shard) : search(shard);
}

void Clients::complain(const std::string& problem) const {
  if (spared_) throw Violation{problem + ", though nothing but planned moves happen"};
}

const ShardPlacement* Clients::view_of(const ShardId& shard) {
  const auto& node = world_.machines[world_.time.random.below(world_.machines.size())].node;
  const IndexEntry* index = node && node->state() ? node->state()->open_index(shard.first) : nullptr;
  return index == nullptr ? nullptr : &(*index->placement)[shard.second];
}

std::shared_ptr<HostedCopy> Clients::copy_on(const std::string& node, const ShardId& shard) {
  const Machine* machine = world_.machine_of(node);
  return machine != nullptr && machine->node ? machine->node->copy_of(shard) : nullptr;
}

void Clients::begin_bulk(const ShardId& shard) {
  test::Random& random = world_.time.random;
  std::vector<Operation>& operations = world_.ledgers[shard].operations;
  const auto bulk = std::make_shared<Bulk>(Bulk{shard});
  for (std::int64_t count = random.chance(0.7) ? 1 : random.between(2, 4); count > 0; --count) {
    Operation operation{.id = ++operations_,
                        .document = random.below(3),
                        .conditional = random.chance(0.4),
                        .began = world_.time.now()};
    for (const Operation& earlier : operations) {
      if (earlier.document == operation.document && random.chance(0.6)) operation.expected = earlier.id;
    }
    bulk->operations.push_back(operations.size());
    operations.push_back(operation);
  }
  bulk->request = {.bulk = operations_,
                   .visibility = random.chance(0.8)
                                     ? Visibility::later
                                     : random.pick<Visibility>({Visibility::wait_for, Visibility::immediate})};
  send(bulk);
}

void Clients::send(const BulkPtr& bulk) {
  const ShardPlacement* view = view_of(bulk->shard);
  const auto primary = view == nullptr ? nullptr : copy_on(view->primary, bulk->shard);
  if (!primary) return retry(bulk);
  bulk->primary = primary;
  primary->node.later(world_.transit().value_or(1s), [this, bulk] {
    const auto copy = bulk->primary.lock();
    if (copy) bulk->term = copy->copy.placement().primary_term;
    Primary* leader = copy && !copy->copy.placement().closed ? copy->copy.primary_in(bulk->term) : nullptr;
    if (leader == nullptr) return retry(bulk);
    leader->admit(bulk->request.bulk, [this, bulk, &node = copy->node](const Result<Done>& admitted) {
      admitted.ok() ? node.later({}, [this, bulk] { apply_next(bulk); }) : retry(bulk);
    });
    copy->advance();
  });
}

void Clients::retry(const BulkPtr& bulk) {
  if (++bulk->attempts < (spared_ ? 50 : 4))
    return world_.time.after(world_.time.between(1ms, 200ms), [this, bulk] { send(bulk); });
  complain("a write finds no primary");
  for (const std::size_t place : bulk->operations)
    world_.ledgers[bulk->shard].operations[place].end = Operation::End::refused;
}

void Clients::apply_next(const BulkPtr& bulk) {
  const auto primary = bulk->primary.lock();
  if (!primary || primary->copy.primary_in(bulk->term) == nullptr) return complain("a write's outcome is unknown");
  if (bulk->ends.size() == bulk->operations.size()) return acknowledge(bulk, *primary);

  Operation& operation = world_.ledgers[bulk->shard].operations[bulk->operations[bulk->ends.size()]];
  for (const Write& write : primary->disk.files().writes) {
    if (write.document == operation.document) operation.found = write.id;
  }
  if (operation.conditional && operation.found != operation.expected) {
    bulk->ends.push_back(Operation::End::read);
    bulk->request.vouches = !world_.breaks(Breach::noops_prove_nothing);
  } else {
    bulk->ends.push_back(Operation::End::written);
    primary->write({operation.id, operation.document, bulk->term});
    bulk->request.seq_no = primary->disk.history().max_seq_no;
  }
  primary->node.later(world_.time.between({}, 3ms), [this, bulk] { apply_next(bulk); });
  primary->advance();
}

void Clients::acknowledge(const BulkPtr& bulk, HostedCopy& primary) {
  if (bulk->request.seq_no == no_seq_no) bulk->request.visibility = Visibility::later;
  const auto answered = [this, bulk, &primary,
                         writes = primary.disk.files().writes](const Result<Acknowledged>& result) {
    result.ok() ? finish(*bulk, primary, writes) : complain("a write fails: " + result.error->reason);
  };
  primary.copy.primary_in(bulk->term)->acknowledge(bulk->request, answered);
  primary.advance();
}

void Clients::finish(const Bulk& bulk, HostedCopy& primary, const std::vector<Write>& writes) {
  Ledger& ledger = world_.ledgers[bulk.shard];
  for (std::size_t i = 0; i < bulk.operations.size(); ++i) {
    Operation& operation = ledger.operations[bulk.operations[i]];
    operation.end = bulk.ends[i];
    operation.ended = world_.time.now();
    ++world_.outcome.acknowledged;
  }
  const std::uint64_t version = primary.node.state()->version;
  if (world_.scenario.traced)
    world_.trace(fmt::format("{} acknowledges {} of [{}][{}]", primary.node.machine().id, bulk.request.bulk,
                             bulk.shard.first, bulk.shard.second));
  const std::size_t own = (bulk.request.seq_no + 1) / world_.stride;
  world_.require(bulk.shard, ledger.acknowledge(writes, own, bulk.request.visibility != Visibility::later, version));
  if (bulk.request.vouches) world_.require(bulk.shard, ledger.acknowledge(writes, writes.size(), false, version));
  world_.require_whole_copy(bulk.shard, "a write was acknowledged");
}

void Clients::search(const ShardId& shard) {
  const ShardPlacement* view = view_of(shard);
  if (view == nullptr || view->primary.empty()) return;
  std::vector<std::string> nodes = view->readers();
  std::ranges::shuffle(nodes, world_.time.random.engine);
  std::ranges::copy(view->fallback_readers(), std::back_inserter(nodes));
  // Where there are faults, a copy that would serve may be out of reach.
  const auto chosen = std::ranges::find_if(nodes, [&](const std::string& node) {
    const auto copy = copy_on(node, shard);
    return copy && (copy->copy.serves_reads() || copy->copy.keeper().phase() == Keeper::Phase::opening) &&
           (spared_ || world_.time.random.chance(0.6));
  });
  if (chosen == nodes.end()) return complain("a search finds no copy");
  const auto copy = copy_on(*chosen, shard);
  copy->later({}, [this, &copy = *copy] {
    if (!copy.copy.serves_reads() || !copy.disk.read()) return;
    ++world_.outcome.searches;
    world_.require(copy.shard, world_.ledgers[copy.shard].check_search(copy.disk.files().writes, copy.disk.visible(),
                                                                       copy.node.state()->version));
  });
}

}  // namespace troupe::simulation
