#include "actors/cluster/stores/open_store.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "actors/cluster/stores/etcd_store.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/transport_settings.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

constexpr std::chrono::seconds etcd_start_patience{60};
/// Long enough for the leases of nodes that have been killed to run out, also if etcd has just restarted.
constexpr std::chrono::seconds other_protocol_patience{10};

MetadataStore::Contents await_etcd(EtcdStore& store) {
  const auto deadline = std::chrono::steady_clock::now() + etcd_start_patience;
  for (bool first = true;; first = false) {
    try {
      return store.load(0);
    } catch (const Error& error) {
      if (std::chrono::steady_clock::now() > deadline) throw;
      if (first) spdlog::warn("waiting for etcd: {}", error.reason);
    }
    std::this_thread::sleep_for(EtcdStore::poll_interval);
  }
}

/// Before the node changes anything, so that those who run on are not disturbed.
void refuse_other_protocols(EtcdStore& store, const DataFolder& folder) {
  MetadataStore::Contents contents = await_etcd(store);
  const auto deadline = std::chrono::steady_clock::now() + other_protocol_patience;
  const auto is_foreign = [&](const auto& member) {
    return member.second.protocol != protocol_version && member.first != folder.node_id();
  };
  for (;; contents = store.load(contents.version)) {
    const auto foreign = std::ranges::find_if(contents.members, is_foreign);
    if (foreign == contents.members.end()) return;
    if (std::chrono::steady_clock::now() > deadline)
      throw other_protocol(foreign->second.name, foreign->second.protocol);
    std::this_thread::sleep_for(EtcdStore::poll_interval);
  }
}

void find_or_found_cluster(EtcdStore& store, const DataFolder& folder) {
  const std::string joined = folder.cluster_uuid();
  ClusterState own = joined.empty() ? restore_state(folder.open_metadata()->load(0)) : ClusterState();
  if (joined.empty() && store.load(0).version == 0) {
    if (own.cluster_uuid.empty()) own.cluster_uuid = random_uuid();
    for (auto& [name, index] : own.indices)
      index.placement = placement_on({.id = folder.node_id()}, index.metadata->shard_count);
    store.commit(0, state_changes({}, own));  // Another node may have come first.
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

}  // namespace

std::unique_ptr<MetadataStore> open_store(const Settings& node_settings, const DataFolder& folder) {
  if (!admits_other_nodes(node_settings)) return folder.open_metadata();
  auto store = std::make_unique<EtcdStore>(node_settings);
  refuse_other_protocols(*store, folder);
  find_or_found_cluster(*store, folder);

  return store;
}

}  // namespace troupe
