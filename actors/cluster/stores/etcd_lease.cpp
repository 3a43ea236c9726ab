#include "actors/cluster/stores/etcd_lease.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace troupe {
namespace {

/// A dead node is noticed within this, and half a second more.
constexpr int lease_seconds = 3;
constexpr std::chrono::milliseconds lease_renewal{500};

}  // namespace

EtcdLease::EtcdLease(EtcdGateway& gateway, FileSystem& files, std::string probe_path, Signal& lapsed)
    : gateway_(gateway),
      lapsed_(lapsed),
      probe_(files, std::move(probe_path)),
      ticker_(lease_renewal, [this] { renew(); }) {}

void EtcdLease::take(const std::string& key, const std::string& value) {
  const std::string lease = gateway_.post("/v3/lease/grant", Json::object({{"TTL", lease_seconds}}))["ID"].as_string();
  Json put = etcd_pair(key, value);
  put["lease"] = lease;
  gateway_.post("/v3/kv/put", put);
  const Lock lock(mutex_);
  id_ = lease;
}

void EtcdLease::give_up() {
  const std::string lease = id();
  if (lease.empty() || !forget(lease) || gateway_.is_away()) return;
  try {
    gateway_.post("/v3/lease/revoke", Json::object({{"ID", lease}}));
  } catch (const Error& error) {
    spdlog::info("the lease stays until it runs out: {}", error.reason);
  }
}

std::string EtcdLease::id() const {
  const Lock lock(mutex_);
  return id_;
}

bool EtcdLease::forget(const std::string& lease) {
  const Lock lock(mutex_);
  if (id_ != lease) return false;
  id_.clear();
  return true;
}

void EtcdLease::renew() {
  const std::string lease = id();
  if (!lease.empty() && probe_.hangs()) {
    spdlog::error("the disk has not answered for {} seconds; this node leaves the cluster until it does",
                  DiskProbe::patience.count());
    give_up();
  } else if (!lease.empty()) {
    try {
      // A lease that has run out is no error: the answer only lacks its TTL.
      if (gateway_.post("/v3/lease/keepalive", Json::object({{"ID", lease}})).find("TTL") == nullptr && forget(lease))
        spdlog::warn("this node's lease in etcd has run out");
    } catch (const Error& error) {
      spdlog::debug("cannot renew the lease: {}", error.reason);
    }
  }
  if (has_lapsed()) lapsed_.notify();
}

}  // namespace troupe
