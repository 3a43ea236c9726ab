#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/documents/bulk.hpp"
#include "actors/shards/readers/shard_address.hpp"

namespace troupe {

class IndexService;
class IngestService;
class ShardHost;

/// The items of a bulk that go to one shard. They have ids.
struct ShardItems {
  ShardAddress shard;
  std::vector<BulkItem*> items;
};

/// From a job: analyses the items, writes them to this node's primaries, and leaves each one's outcome in it. Returns
/// once they are durable on every copy that is in sync. It takes a few fibers, however many shards it waits for.
void write_to_shards(const ClusterView& cluster, const ShardHost& host, IndexService& indices,
                     const IngestService& ingest, std::span<const ShardItems> shards, const WriteOptions& options);

}  // namespace troupe
