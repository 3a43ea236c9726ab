#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.hpp"
#include "index/segment/document.hpp"
#include "index/segment/index_sort.hpp"

namespace troupe {

/// A segment of documents.
struct SegmentStats {
  /// The API calls it "_" and this in base 36.
  std::uint64_t number = 0;
  /// Nested documents count, as in OpenSearch.
  std::uint64_t docs = 0;
  std::uint64_t deleted_docs = 0;
  std::uint64_t bytes = 0;
  bool committed = false;
  /// Whether searches see it yet.
  bool searched = false;
  IndexSort sort;
  TROUPE_FIELDS(number, docs, deleted_docs, bytes, committed, searched, sort)
};

/// Something that a shard does in the background, since it was opened.
struct ShardActivity {
  std::uint64_t total = 0;
  std::uint64_t current = 0;
  std::chrono::nanoseconds time{};
};

/// One shard's storage at one moment.
struct StorageStats {
  std::vector<SegmentStats> segments;
  /// Sums over `segments`.
  std::uint64_t docs = 0;
  std::uint64_t deleted_docs = 0;
  /// The segment files in use, without the log.
  std::uint64_t store_bytes = 0;
  /// Memory held by writes that are in no segment yet.
  std::uint64_t buffer_bytes = 0;

  std::uint64_t indexed = 0;
  std::uint64_t deleted = 0;
  /// Whether writes wait for segments to be built or merged, and how long they have in all.
  bool throttled = false;
  std::chrono::nanoseconds throttle_time{};

  ShardActivity refreshes;
  /// Requests that wait for a refresh.
  std::uint64_t refresh_listeners = 0;
  ShardActivity flushes;
  /// Those that no request asked for.
  std::uint64_t periodic_flushes = 0;
  ShardActivity merges;
  /// The inputs of the merges that have ended, and of those that run.
  std::uint64_t merged_docs = 0;
  std::uint64_t merged_bytes = 0;
  std::uint64_t merging_docs = 0;
  std::uint64_t merging_bytes = 0;

  /// What the log holds beyond the last commit; it keeps nothing else.
  std::uint64_t log_operations = 0;
  std::uint64_t log_bytes = 0;
  /// Since the oldest of its files was last written; 0 if there is none.
  std::chrono::nanoseconds log_age{};

  std::int64_t max_seq_no = no_seq_no;
  std::int64_t durable_seq_no = no_seq_no;
  std::int64_t primary_term = 1;
  /// Of the last commit.
  std::uint64_t commit_generation = 0;
  std::string commit_id;
  std::uint64_t commit_docs = 0;
  /// Writes that were replayed from the log when the shard opened.
  std::uint64_t recovered_operations = 0;
};

}  // namespace troupe
