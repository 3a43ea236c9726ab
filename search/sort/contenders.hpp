#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/sort/key_reader.hpp"
#include "search/sort/shard_sort.hpp"

namespace troupe {

/// A point in the order of a shard's documents: hits lie after one such edge, and before another.
class Edge {
 public:
  /// Of the documents that tie with `values`, those before `doc` are before the edge.
  void set(const std::vector<SortValue>& values, DocId doc);
  bool is_set() const { return !values_.empty(); }
  const std::vector<SortValue>& values() const { return values_; }
  DocId doc() const { return doc_; }

  /// The values' places among the sort's current ranks.
  const std::vector<Place>& places(const ShardSort& sort);

 private:
  std::vector<SortValue> values_;
  DocId doc_ = 0;
  std::vector<Place> places_;
  /// The `ShardSort::ranking` of the places; 0 if there are none.
  std::uint64_t placed_in_ = 0;
};

/// Those documents of one window that lie between two edges, compared by their ranks.
class Contenders {
 public:
  explicit Contenders(ShardSort& sort);

  /// The ranks on the first key that the edges leave; an edge that is not set is open.
  ValueBounds window(Edge& after, Edge& bottom) const;

  /// Returns the contenders' numbers, which the caller may reorder. `scores` may be null.
  std::span<std::uint32_t> select(std::span<const DocId> docs, const float* scores, Edge& after, Edge& bottom);
  DocId doc(std::uint32_t contender) const { return docs_[contender]; }
  float score(std::uint32_t contender) const { return scores_[contender]; }
  std::int64_t rank(std::size_t key, std::uint32_t contender) const { return ranks_[key][contender]; }
  bool before(std::uint32_t a, std::uint32_t b) const;
  /// Fills `hit`, whose memory is reused.
  void make_hit(std::uint32_t contender, Hit& hit) const;

 private:
  /// Negative if the contender is before the edge, and otherwise positive.
  int side_of(std::uint32_t contender, Edge& edge) const;

  ShardSort& sort_;
  std::vector<DocId> docs_;
  std::vector<float> scores_;
  bool scored_ = false;
  /// By key, then by contender.
  std::vector<std::vector<std::int64_t>> ranks_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace troupe
