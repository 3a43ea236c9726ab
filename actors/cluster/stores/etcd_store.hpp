#pragma once

#include <chrono>
#include <string>
#include <thread>

#include "actors/cluster/stores/etcd_gateway.hpp"
#include "actors/cluster/stores/metadata_store.hpp"
#include "base/mutex.hpp"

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
  std::optional<std::uint64_t> commit(std::uint64_t version, const Changes& changes) override;

  /// Keeps the member's lease alive on a thread of its own; after a lapse it lists it again.
  void join(const Member& member) override;
  /// Gives the lease up, so that the others need not wait for its end.
  void leave() override;
  void await_news() override;

  /// How often a node asks for what others have changed.
  static constexpr std::chrono::milliseconds poll_interval{200};

 private:
  void enlist(const Member& member);
  void keep_lease(const Member& member);
  /// Returns false if the node leaves first.
  bool await_renewal();
  void read_entries();

  EtcdGateway gateway_;
  std::string root_;
  /// As of `revision_`.
  Contents cache_;
  std::int64_t revision_ = 0;

  std::string lease_;
  std::thread keeper_;
  Mutex mutex_;
  Condition leaving_changed_;
  bool leaving_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace troupe
