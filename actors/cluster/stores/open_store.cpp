#include "actors/cluster/stores/open_store.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "actors/cluster/state/refutation.hpp"
#include "actors/cluster/stores/etcd_store.hpp"
#include "actors/cluster/stores/first_format.hpp"
#include "actors/cluster/stores/seen_state.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/net/transport_settings.hpp"
#include "actors/runtime/folder_identity.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Before the node changes anything, so that those who run on are not disturbed.
void refuse_other_protocols(EtcdStore& store, const DataFolder& folder) {
  const std::optional<Member> foreign = store.outlasting_member(
      [&](const Member& member) { return member.protocol != protocol_version && member.id != folder.node_id(); });
  if (foreign) throw other_protocol(foreign->name, foreign->protocol);
}

/// A forerunner in this very folder is dead, since this process has its lock. One in another folder may not be.
void refuse_twin(EtcdStore& store, const DataFolder& folder) {
  const std::optional<Member> twin =
      store.outlasting_member([&, own = folder_identity(folder.path())](const Member& member) {
        return member.id == folder.node_id() && member.folder != own;
      });
  if (!twin) return;
  throw illegal_state(
      "the node [{}] on {} is live, and has this node's id: one data folder is a copy of the other. A new node needs "
      "an empty folder",
      twin->name, twin->host);
}

/// Another node may come first.
void found_cluster(EtcdStore& store, ClusterState own, const std::string& node) {
  if (own.cluster_uuid.empty()) own.cluster_uuid = random_uuid();
  for (auto& [name, index] : own.indices) {
    // An index that was detached from a cluster has one, with its terms.
    if (!index.placement) index.placement = placement_on({.id = node}, index.metadata->shard_count);
  }
  EntryChanges changes = state_changes({}, own);
  changes.merge(format_mark());
  store.commit_as(0, 1, changes);
}

void enter_cluster(EtcdStore& store, const DataFolder& folder) {
  const MetadataLog file = folder.read_metadata();
  const ClusterState own = restore_state(file.version(), file.entries());
  if (store.read_all().version == 0) found_cluster(store, own, folder.node_id());
  const EtcdStore::Contents contents = store.read_all();
  const std::string found = restore_lineage(contents.version, contents.entries).cluster_uuid;
  if (!own.indices.empty() && own.cluster_uuid != found) {
    throw illegal_state(
        "the data folder belongs to the cluster [{}], and etcd holds [{}]; a folder with indices can only found a "
        "cluster or return to its own",
        own.cluster_uuid, found);
  }
  folder.enter_cluster(found);
}

void refute_if_due(EtcdStore& store, const ClusterState& seen, const std::string& node) {
  for (;;) {
    const EtcdStore::Contents contents = store.read_all();
    if (!must_refute(restore_lineage(contents.version, contents.entries), seen, node)) return;
    if (store.commit_as(contents.version, contents.version + 1, refutation(seen, node))) return;
  }
}

void check_return(EtcdStore& store, const DataFolder& folder) {
  const MetadataLog file = folder.read_seen_metadata();
  const ClusterState seen = restore_lineage(file.version(), file.entries());
  const EtcdStore::Contents contents = store.read_all();
  const ClusterState stored = restore_lineage(contents.version, contents.entries);
  if (!continues(stored, seen)) {
    refute_if_due(store, restore_state(file.version(), file.entries()), folder.node_id());
    throw illegal_state("{}", stale_store_reason(stored, seen));
  }
  if (stored.cluster_uuid == folder.cluster_uuid()) return;
  throw illegal_state("the data folder belongs to the cluster [{}], and etcd holds {}", folder.cluster_uuid(),
                      stored.cluster_uuid.empty() ? "none" : '[' + stored.cluster_uuid + ']');
}

/// The mark goes first and alone: the upgrade may take a journal, of which an older Troupe knows nothing.
void upgrade_layout(EtcdStore& store) {
  for (;;) {
    const EtcdStore::Contents contents = store.read_all();
    const bool marked = contents.entries.contains(format_mark().begin()->first);
    const EntryChanges changes = marked ? first_format_upgrade(contents.entries) : format_mark();
    if (changes.empty()) return;
    store.commit_as(contents.version, contents.version + 1, changes);
  }
}

}  // namespace

void outwait_etcd(const std::function<void()>& step) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  for (bool first = true;; first = false) {
    try {
      return step();
    } catch (const Error& error) {
      if (!error.is(etcd_unusable) || std::chrono::steady_clock::now() > deadline) throw;
      if (first) spdlog::warn("waiting for etcd: {}", error.reason);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

std::unique_ptr<MetadataStore> open_store(const Settings& node_settings, const DataFolder& folder) {
  if (!admits_other_nodes(node_settings)) return metadata_file(folder.read_metadata());
  auto store = std::make_unique<EtcdStore>(node_settings);
  outwait_etcd([&] {
    refuse_other_protocols(*store, folder);
    refuse_twin(*store, folder);
    folder.cluster_uuid().empty() ? enter_cluster(*store, folder) : check_return(*store, folder);
    upgrade_layout(*store);
    store->serve(folder.files(), folder.probe_path());
  });
  return store;
}

}  // namespace troupe
