#pragma once

#include <memory>
#include <string>
#include <vector>

#include "index/mapping/field_type.hpp"
#include "index/segment/snapshot.hpp"
#include "search/suggest/context_filter.hpp"
#include "search/suggest/key_matcher.hpp"

namespace troupe {

/// One input of one document.
struct Completion {
  float score = 0;
  std::string text;
  /// Within the shard. An input of a nested document counts for its root.
  DocId doc = 0;
};

/// Finds one shard's completions: by score, then text, then document. The snapshot and the field must outlive it.
///
/// The keys that match are runs of a segment's terms. Runs wait in a queue by their bounds, and the most promising is
/// split until its entries come out, so few are read however many match.
class CompletionSearch {
 public:
  CompletionSearch(const Snapshot& snapshot, const FieldType& field, ContextFilter contexts,
                   std::vector<std::unique_ptr<KeyMatcher>> matchers)
      : snapshot_(snapshot), field_(field), contexts_(std::move(contexts)), matchers_(std::move(matchers)) {}

  /// Best first; at most one for each document, and with `distinct_texts`, for each text.
  std::vector<Completion> best(std::size_t count, bool distinct_texts);
  /// The values through which a document was found, by context; null in a field without contexts.
  Json matched_contexts(DocId shard_doc);

 private:
  class Queue;

  void add_runs(const SegmentView& view, KeyMatcher& matcher, Queue& queue) const;
  bool matches(const CompletionEntry& entry);

  const Snapshot& snapshot_;
  const FieldType& field_;
  ContextFilter contexts_;
  std::vector<std::unique_ptr<KeyMatcher>> matchers_;
};

}  // namespace troupe
