#pragma once

#include <array>
#include <future>

#include "base/hash_tables.hpp"
#include "cli/load/bulk_batch.hpp"
#include "cli/load/bulk_item_maker.hpp"
#include "cli/load/rejects_file.hpp"

namespace troupe {

struct LoadTotals {
  std::uint64_t accepted = 0;
  std::uint64_t replaced = 0;
};

/// Keeps several bulk requests on their way while the caller reads on. Each *lane* has one batch that travels and one
/// that fills, which bounds the memory. An id always takes the same lane, and is in a batch only once, so the items of
/// one document are written in the file's order even if some are sent again.
class BulkPipeline {
 public:
  /// The arguments must outlive it. `totals` and `rejects` are touched only within its calls.
  BulkPipeline(const ServerClient& client, const LoadOptions& options, LoadTotals& totals, RejectsFile& rejects);
  BulkPipeline(const BulkPipeline&) = delete;
  BulkPipeline& operator=(const BulkPipeline&) = delete;
  ~BulkPipeline() { stop_ = true; }

  /// Waits if the lane is full. Like `finish`, it throws if a request has failed as a whole.
  void add(const OutgoingItem& item, std::uint64_t line, std::string_view written);
  /// Returns once every item is accepted or rejected.
  void finish();

 private:
  struct Lane {
    BulkBatch filling;
    HashSet<std::string> filling_ids;
    BulkBatch travelling;
    /// Last, since its destructor waits for the thread that reads `travelling`.
    std::future<BatchOutcome> outcome;
  };

  void dispatch(Lane& lane);
  void await(Lane& lane);
  std::optional<Error> collect(Lane& lane);

  const ServerClient& client_;
  const LoadOptions& options_;
  LoadTotals& totals_;
  RejectsFile& rejects_;
  std::string target_;
  std::atomic<bool> stop_ = false;
  /// For items without an id.
  std::size_t next_lane_ = 0;
  std::array<Lane, 3> lanes_;
};

}  // namespace troupe
