#pragma once

#include <vector>

#include "search/aggregations/framework/buckets.hpp"

namespace troupe::aggs {

/// Documents of one segment, gathered in any order, on their way into buckets.
class DocQueue {
 public:
  void push(DocId doc, BucketId bucket, float score) { entries_.push_back({doc, bucket, score}); }
  /// Adds each document to each of its buckets once, and forgets them.
  void flush(const SegmentView& segment, bool with_scores, Buckets& buckets);

 private:
  struct Entry {
    DocId doc;
    BucketId bucket;
    float score;
  };

  std::vector<Entry> entries_;
  std::vector<BucketId> buckets_;
  std::vector<std::uint32_t> places_;
};

}  // namespace troupe::aggs
