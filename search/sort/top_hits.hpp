#pragma once

#include <optional>
#include <span>
#include <vector>

#include "search/sort/contenders.hpp"

namespace troupe {

/// What collectors of the best hits share: the edges between which a document must lie, and what these spare a search.
class HitCollector {
 public:
  /// `sort` must outlive this.
  HitCollector(ShardSort& sort, std::uint32_t limit) : sort_(&sort), limit_(limit) {}
  HitCollector(HitCollector&&) = default;
  HitCollector& operator=(HitCollector&&) = default;
  virtual ~HitCollector() = default;

  /// Only hits after these values are wanted, and of those that tie with them, the documents from `doc` on.
  void start_after(const std::vector<SortValue>& values, DocId doc) { after_.set(values, doc); }
  /// Nothing that is strictly worse than these values is wanted.
  void cut_off(const std::vector<SortValue>& values) { lower_bottom(values, no_more_docs); }

  /// The values beyond which nothing is wanted; empty for none.
  const std::vector<SortValue>& bottom() const { return bottom_.values(); }

  /// The ranks on the first key, in the sort's current segment, that can still be hits.
  ValueBounds open_ranks() { return sort_->contenders().window(after_, bottom_); }
  /// What a document of the shard from `first` on must score to be a hit.
  float min_score(DocId first) const;

  /// `docs` ascend within the sort's current segment, and within one window if a key is computed or nested. `scores` is
  /// null unless the sort needs them, or the hits are to have them.
  virtual void collect(std::span<const DocId> docs, const float* scores) = 0;

 protected:
  void lower_bottom(const std::vector<SortValue>& values, DocId doc);

  ShardSort* sort_;
  std::uint32_t limit_;
  Edge after_;
  Edge bottom_;
};

/// Keeps the best hits of those it is shown. Where ranks last, hits get their values only when they are asked for.
class TopHits final : public HitCollector {
 public:
  using HitCollector::HitCollector;

  void collect(std::span<const DocId> docs, const float* scores) override;
  /// The sort values of the hits that have come since the last call.
  std::vector<std::vector<SortValue>> take_news();
  /// The hits, best first. Their `shard` is 0.
  std::vector<Hit> take();

 private:
  struct Entry {
    Hit hit;
    bool has_values = false;
    bool reported = false;
  };

  /// An entry, by its place among `entries_`, with its first rank if ranks last.
  struct Ticket {
    std::int64_t rank;
    std::uint32_t entry;
  };

  bool before(Ticket a, Ticket b) const { return a.rank != b.rank ? a.rank < b.rank : wins_tie(a.entry, b.entry); }
  bool wins_tie(std::uint32_t a, std::uint32_t b) const;
  /// Writes a contender to the entry that is not in the heap.
  Ticket write_spare(std::uint32_t contender);
  /// The entry's hit, with its values.
  Hit& hit_of(std::uint32_t entry);

  std::vector<Entry> entries_;
  /// If ranks last: by entry, then by key.
  std::vector<std::int64_t> ranks_;
  std::uint32_t spare_ = 0;
  /// The worst comes first.
  std::vector<Ticket> heap_;
};

}  // namespace troupe
