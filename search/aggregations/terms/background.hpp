#pragma once

#include <optional>

#include "base/hash_tables.hpp"
#include "search/aggregations/framework/matcher.hpp"
#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {

/// The documents that significant terms stand out against, on one shard: those that a filter matches, or all. As in
/// OpenSearch, all means all that the segments hold, deleted and nested ones too. A restricted search has only those
/// that it may see.
class Background {
 public:
  /// `keys` are made from `values`, and must outlive this. `filter` may be null.
  Background(const BoundValues& values, KeySource& keys, const Query* filter);

  std::uint64_t size();
  std::uint64_t frequency(const std::string& key);

 private:
  /// Counts the documents, and unless their terms come from analysis, all terms.
  void survey();
  std::uint64_t frequency_in_postings(const std::string& term) const;

  BoundValues values_;
  KeySource& keys_;
  std::optional<Matcher> filter_;
  std::string nested_path_;
  /// Whether live documents are counted one by one: for a filter, or because each weighs its `_doc_count`.
  bool listed_;
  /// Whether frequencies are read from the index, and not counted from the column.
  bool from_postings_;
  std::optional<std::uint64_t> size_;
  HashMap<Code, std::uint64_t> counted_;
  /// If they are `listed_`, by segment.
  std::vector<Bitset> matched_;
};

}  // namespace troupe::aggs
