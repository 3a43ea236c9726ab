#include "actors/cluster/membership.hpp"

#include <spdlog/spdlog.h>

#include <thread>

#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/peers.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

constexpr std::chrono::milliseconds etcd_poll_interval{200};
constexpr std::chrono::seconds etcd_start_patience{60};
/// Does nothing: any call brings the callee's state up to the caller's.
constexpr const char* catch_up_procedure = "cluster/catch_up";

MetadataStore::Contents await_etcd(EtcdStore& store) {
  const auto deadline = std::chrono::steady_clock::now() + etcd_start_patience;
  for (bool first = true;; first = false) {
    try {
      return store.load(0);
    } catch (const Error& error) {
      if (std::chrono::steady_clock::now() > deadline) throw;
      if (first) spdlog::warn("waiting for etcd: {}", error.reason);
    }
    std::this_thread::sleep_for(etcd_poll_interval);
  }
}

void log_members(const Members& before, const Members& after) {
  for (const auto& [id, member] : before) {
    if (!after.contains(id)) spdlog::warn("node {} has left the cluster", Json(member.name).dump());
  }
  for (const auto& [id, member] : after) {
    if (!before.contains(id) || before.at(id) != member)
      spdlog::info("node {} has joined the cluster", Json(member.name).dump());
  }
}

}  // namespace

void find_or_found_cluster(EtcdStore& store, const DataFolder& folder) {
  const std::string joined = folder.cluster_uuid();
  ClusterState own = joined.empty() ? restore_state(folder.open_metadata()->load(0)) : ClusterState();
  if (await_etcd(store).version == 0 && joined.empty()) {
    if (own.cluster_uuid.empty()) own.cluster_uuid = random_uuid();
    const ShardPlacement here{.primary = folder.node_id(),
                              .copies = {{folder.node_id(), ShardCopy::State::in_sync, random_uuid()}}};
    for (auto& [name, index] : own.indices)
      index.placement = std::make_shared<IndexPlacement>(index.metadata->shard_count, here);
    store.commit(0, state_changes({}, own, true));  // Another node may have come first.
  }
  const std::string found = restore_state(store.load(0)).cluster_uuid;
  const std::string& expected = joined.empty() && !own.indices.empty() ? own.cluster_uuid : joined;
  if (!expected.empty() && expected != found) {
    throw illegal_state(
        "the data folder belongs to the cluster [{}], and etcd holds {}; a folder with indices can only found a "
        "cluster or return to its own",
        expected, found.empty() ? "none" : '[' + found + ']');
  }
  if (joined.empty()) folder.set_cluster_uuid(found);
}

Membership::Membership(Node& node, EtcdStore& store, StateKeeper& keeper)
    : node_(node), store_(store), keeper_(keeper) {
  node.peers()->serve(catch_up_procedure, [](std::string_view /*request*/) { return std::string(); });
  store.join(node.peers()->self());
  // The first state that this process acts on has been planned for it: its copies' roles are never its forerunner's.
  run_job(node.runtime(), [&] {
    keeper.join();
    spread_state(node);
  });
  following_ = start_job(
      node.runtime(), [this] { follow(); },
      [this](const std::optional<Error>& /*cancelled*/) { followed_.set_value(); });
}

Membership::~Membership() {
  following_.cancel("the node is shutting down");
  followed_.get_future().wait();
  store_.leave();
}

void Membership::follow() {
  const this_job::Cancellable between_rounds;
  Members known;
  for (std::string trouble;; this_job::sleep_for(etcd_poll_interval)) {
    try {
      ClusterState state = *keeper_.refresh();
      log_members(std::exchange(known, state.members), state.members);
      if (node_.leads() && plan_placement(state, now_millis())) keeper_.update([](ClusterState& /*next*/) {});
      if (!std::exchange(trouble, {}).empty()) spdlog::info("the cluster's state can be read again");
    } catch (const Error& error) {
      if (std::exchange(trouble, error.reason).empty())
        spdlog::warn("cannot follow the cluster's state: {}", error.reason);
    }
  }
}

void spread_state(const Node& node) {
  const ClusterStatePtr state = node.state();
  std::vector<Peers::Call> calls;
  for (const auto& [id, member] : state->members) {
    if (id != node.id()) calls.push_back({id, catch_up_procedure});
  }
  node.peers()->call_all(std::move(calls));
}

}  // namespace troupe
