#pragma once

#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/documents/shard_bulk.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

class IndexService;
class IngestService;
struct Delivery;
struct ForwardedOutcome;
struct WriteCall;

/// Takes a bulk's writes to their primaries, with one call for each node. For jobs.
class PrimaryWrites {
 public:
  PrimaryWrites(const ClusterView& cluster, Peers& peers, const ShardHost& host, IndexService& indices,
                const IngestService& ingest);

  /// Leaves each item's outcome in it. Until the timeout it waits for a primary, and sends again the writes whose
  /// primary has gone or been deposed. One that may have been applied by then is sent again only if that does no harm,
  /// and otherwise gets a 503 `write_outcome_unknown_exception`.
  void write(std::vector<ShardItems> unsent, const WriteOptions& options) const;

 private:
  /// Leaves in `unsent`, with the reason as their error, the shards that cannot take writes now but may later.
  std::vector<Delivery> sort_by_node(std::vector<ShardItems>& unsent, const WriteOptions& options) const;
  void deliver(Delivery& delivery, const WriteOptions& options) const;
  /// The node to which a shard's writes go now; or, if that may pass, why there is none. Throws if it will not.
  Result<std::string> primary_of(const ShardAddress& shard, const WriteOptions& options) const;
  /// Throws only before the first write, unless the error `is_reply_lost`.
  void forward(const std::string& node, std::span<const ShardItems> shards, const WriteOptions& options) const;
  std::vector<ForwardedOutcome> write_forwarded(const WriteCall& call) const;

  const ClusterView& cluster_;
  const Peers& peers_;
  const ShardHost& host_;
  IndexService& indices_;
  const IngestService& ingest_;
};

}  // namespace troupe
