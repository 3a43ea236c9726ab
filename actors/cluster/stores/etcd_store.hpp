#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "actors/cluster/stores/etcd_gateway.hpp"
#include "actors/cluster/stores/metadata_store.hpp"

namespace troupe {

/// A cluster's metadata and members in etcd, below `troupe/CLUSTER_NAME/`:
///
///   live/version    the store's version, which every commit compares and sets
///   live/nodes/ID   a member, under its lease
///   meta/KEY        an entry
class EtcdStore final : public MetadataStore {
 public:
  explicit EtcdStore(const Settings& node_settings);
  ~EtcdStore() override { leave(); }

  Contents load(std::uint64_t known_version) override;
  bool commit(std::uint64_t version, const Changes& changes) override;

  /// Lists the member, and keeps its lease alive on a thread of its own; after a lapse it lists it again.
  void join(const Member& member);
  /// Gives the lease up, so that the others need not wait for its end.
  void leave();

 private:
  void enlist(const Member& member);
  void keep_lease(const Member& member);
  void read_entries();

  EtcdGateway gateway_;
  std::string root_;
  /// As of `revision_`.
  Contents cache_;
  std::int64_t revision_ = 0;

  std::string lease_;
  std::thread keeper_;
  std::mutex mutex_;
  std::condition_variable leaving_changed_;
  bool leaving_ = false;
};

}  // namespace troupe
