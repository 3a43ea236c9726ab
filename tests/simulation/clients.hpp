#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tests/simulation/hosted_copy.hpp"

namespace troupe::simulation {

/// Write and search through any node, by what that node believes, and keep the ledgers.
class Clients {
 public:
  /// With `spared`, the world has no faults, so no request may fail.
  Clients(World& world, bool spared) : world_(world), spared_(spared) {}

  /// Until then, with about this pause between requests.
  void run_until(Time end, Time pause);

 private:
  struct Bulk {
    ShardId shard;
    /// Their places in the ledger.
    std::vector<std::size_t> operations;
    std::vector<Operation::End> ends;
    AckRequest request;
    int attempts = 0;
    std::int64_t term = 0;
    std::weak_ptr<HostedCopy> primary;
  };
  using BulkPtr = std::shared_ptr<Bulk>;

  /// A node that has joined, and what it believes of the shard; null if the one that was drawn is down.
  const ShardPlacement* view_of(const ShardId& shard);
  std::shared_ptr<HostedCopy> copy_on(const std::string& node, const ShardId& shard);
  void begin_bulk(const ShardId& shard);
  void send(const BulkPtr& bulk);
  void retry(const BulkPtr& bulk);
  void apply_next(const BulkPtr& bulk);
  void acknowledge(const BulkPtr& bulk, HostedCopy& primary);
  void finish(const Bulk& bulk, HostedCopy& primary, const std::vector<Write>& writes);
  void search(const ShardId& shard);
  void complain(const std::string& problem) const;

  World& world_;
  bool spared_;
  std::vector<ShardId> shards_;
  std::uint32_t operations_ = 0;
};

}  // namespace troupe::simulation
