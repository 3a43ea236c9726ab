#pragma once

#include <functional>
#include <vector>

#include "search/aggregations/framework/block.hpp"

namespace troupe::aggs {

/// Keeps blocks, to collect them once the coordinator has said which buckets matter. A document costs one bit, unless
/// its block has several owners or scores.
class Recording {
 public:
  void add(const Block& block);
  /// Passes the blocks on in their order, and forgets them.
  void replay(const std::function<void(const Block&)>& take);

 private:
  struct Entry {
    BlockOrigin origin;
    BucketId owner_limit;
    std::uint32_t size;
    /// Otherwise the documents are a window in `windows_`.
    bool listed;
    bool has_owners;
    bool has_scores;
  };

  std::vector<Entry> entries_;
  std::vector<DocWindow> windows_;
  std::vector<DocId> docs_;
  std::vector<BucketId> owners_;
  std::vector<float> scores_;
};

}  // namespace troupe::aggs
