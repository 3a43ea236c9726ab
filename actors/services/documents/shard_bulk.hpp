#pragma once

#include <span>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/documents/bulk.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/shards/shard_documents.hpp"

namespace troupe {

/// From a job: analyses the items, which have ids, writes them to this node's `primary`, and leaves each one's outcome
/// in it. Returns once they are durable on every copy that is in sync.
void write_to_shard(const ClusterView& cluster, IndexService& indices, const ShardDocuments& primary,
                    IndexMetadataPtr index, std::uint32_t shard, std::span<BulkItem* const> items,
                    const WriteOptions& options);

}  // namespace troupe
