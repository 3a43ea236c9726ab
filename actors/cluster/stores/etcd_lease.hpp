#pragma once

#include <string>

#include "actors/cluster/stores/disk_probe.hpp"
#include "actors/cluster/stores/etcd_gateway.hpp"
#include "actors/cluster/stores/ticker.hpp"
#include "actors/runtime/signal.hpp"

namespace troupe {

/// The lease under which a node is listed in etcd. It is renewed as long as the node's disk answers: the others would
/// wait for a node that lives and cannot write. Thread-safe.
class EtcdLease {
 public:
  /// `lapsed` is notified again and again while the lease `has_lapsed`.
  EtcdLease(EtcdGateway& gateway, FileSystem& files, std::string probe_path, Signal& lapsed);

  /// Takes a new lease, and puts a key under it.
  void take(const std::string& key, const std::string& value);
  /// Ends it at once if etcd is there, so that the others need not wait for it to run out.
  void give_up();
  /// Whether there is none, though the disk answers.
  bool has_lapsed() const { return id().empty() && !probe_.hangs(); }
  bool disk_hangs() const { return probe_.hangs(); }

 private:
  std::string id() const;
  /// Returns whether that was still the lease.
  bool forget(const std::string& lease);
  void renew();

  EtcdGateway& gateway_;
  Signal& lapsed_;
  DiskProbe probe_;
  mutable Mutex mutex_;
  std::string id_ ABSL_GUARDED_BY(mutex_);
  Ticker ticker_;
};

}  // namespace troupe
