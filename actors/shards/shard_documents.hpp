#pragma once

// How a job reads and writes the documents of one shard. The work that may touch the disk happens in the job.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/shards/shards.hpp"
#include "index/shard/visibility.hpp"
#include "index/shard/write_batch.hpp"

namespace troupe {

/// One shard of an open index, for one job. The index's entry must outlive it.
class ShardDocuments {
 public:
  ShardDocuments(const IndexShards& shards, std::uint32_t shard) : shards_(shards), shard_(shard) {}

  /// With `realtime`, it sees every write that was applied; otherwise what searches see.
  std::optional<StoredDocument> get(std::string_view id, bool realtime) const;
  /// Applies the writes in order, and returns before they are durable. It waits while the shard has no room for them.
  std::vector<WriteOutcome> apply(std::shared_ptr<WriteBatch> batch) const;
  /// Waits until the writes up to `seq_no` may be acknowledged, which takes every copy that is in sync.
  Acknowledged await(std::int64_t seq_no, Visibility visibility) const;
  void refresh() const;

  DocumentCounters& counters() const;

 private:
  const IndexShards& shards_;
  std::uint32_t shard_;
};

}  // namespace troupe
