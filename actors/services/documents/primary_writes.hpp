#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/documents/bulk.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

class IndexService;
struct ForwardedOutcome;
struct WriteCall;

/// Takes one shard's writes to its primary, on whichever node. For jobs.
class PrimaryWrites {
 public:
  using Items = std::span<BulkItem* const>;

  PrimaryWrites(const ClusterView& cluster, Peers& peers, const ShardHost& host, IndexService& indices);

  /// Leaves each item's outcome in it. Until the timeout it waits for a primary, and sends again the writes whose
  /// primary has gone or been deposed. One that may have been applied by then is sent again only if that does no harm,
  /// and otherwise gets a 503 `write_outcome_unknown_exception`.
  void write(const IndexMetadata& index, std::uint32_t shard, Items items, const WriteOptions& options) const;

 private:
  /// One attempt. Returns, having sent nothing, why the shard cannot take writes now; or throws.
  std::optional<Error> attempt(const IndexMetadata& index, std::uint32_t shard, Items items,
                               const WriteOptions& options) const;
  void write_here(const ShardAddress& shard, Items items, const WriteOptions& options) const;
  void forward(const std::string& primary, const ShardAddress& shard, Items items, const WriteOptions& options) const;
  std::vector<ForwardedOutcome> write_forwarded(const WriteCall& call) const;

  const ClusterView& cluster_;
  const Peers& peers_;
  const ShardHost& host_;
  IndexService& indices_;
};

}  // namespace troupe
