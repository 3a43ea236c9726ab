#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "search/scoring/shard_context.hpp"

namespace troupe {

/// The terms of one field over a shard's segments. Counts include deleted documents, unless the search is restricted:
/// they are then of the documents that it may see. The shard must outlive it.
class FieldWords {
 public:
  /// The field in one segment.
  struct Part {
    const SegmentView* view;
    const SegmentField* field;
  };

  FieldWords(ShardContext& shard, std::string_view field);

  bool empty() const { return parts_.empty(); }
  const std::vector<Part>& parts() const { return parts_; }
  TermStatistics statistics(const Part& part, const TermInfo& term) const;
  TermStatistics statistics(std::string_view term) const;
  /// Of the shard, whether they have the field or not.
  std::uint64_t doc_count() const { return doc_count_; }
  /// The sum of all terms' frequencies. Like the statistics of BM25, it is always of the whole shard.
  std::uint64_t total_freq() const { return total_freq_; }
  /// The number of distinct terms. Over several segments OpenSearch takes the number of documents for it.
  std::uint64_t estimated_size() const {
    return one_segment_ && !empty() ? parts_[0].field->terms().size() : doc_count_;
  }

 private:
  std::vector<Part> parts_;
  std::uint64_t doc_count_ = 0;
  std::uint64_t total_freq_ = 0;
  bool one_segment_;
  bool restricted_;
};

}  // namespace troupe
