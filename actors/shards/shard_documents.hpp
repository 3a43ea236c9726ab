#pragma once

// How a job reads and writes the documents of one shard. The work that may touch the disk happens in the job.

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "actors/shards/shard_host.hpp"
#include "index/shard/stored_document.hpp"
#include "index/shard/visibility.hpp"
#include "index/shard/write_batch.hpp"

namespace troupe {

template <class T>
class Replies;

/// This node's copy of a shard, for one job.
class ShardDocuments {
 public:
  /// Throws a 503 unless this node has a copy.
  ShardDocuments(const ShardHost& host, const ShardAddress& shard) : copy_(host.copy_of(shard)) {}

  bool is_primary() const;
  /// Whether it has yet to open or to fail.
  bool recovers() const;

  /// With `realtime`, it sees every write that was applied; otherwise what searches see.
  std::optional<StoredDocument> get(std::string_view id, bool realtime) const;
  /// For a primary: applies the writes in order, and returns before they are durable. It waits while there is no room.
  std::vector<WriteOutcome> apply(std::shared_ptr<WriteBatch> batch) const;
  /// For a primary, also after `apply` has failed: asks for a reply once the job may answer, which takes every copy
  /// that is in sync, and returns its place. This object outlasts it. The parameters are those of an `AckRequest`.
  std::size_t ask_to_acknowledge(std::int64_t seq_no, Visibility visibility, bool vouches,
                                 Replies<Acknowledged>& replies) const;
  void refresh() const;

  DocumentCounters& counters() const;

 private:
  /// The primary tells jobs apart by this.
  std::uint64_t bulk() const { return reinterpret_cast<std::uintptr_t>(this); }

  std::shared_ptr<const LocalCopy> copy_;
};

}  // namespace troupe
