#include "search/aggregations/buckets/doc_queue.hpp"

#include <algorithm>
#include <tuple>

namespace troupe::aggs {

void DocQueue::flush(const SegmentView& segment, bool with_scores, Buckets& buckets) {
  // They mostly come by document, and then only the few entries of each need sorting.
  if (!std::ranges::is_sorted(entries_, {}, &Entry::doc)) sort_paced(entries_, {}, &Entry::doc);
  Pacer pacer;
  for (auto from = entries_.begin(), to = from; from != entries_.end(); from = to, pacer.tick()) {
    while (to != entries_.end() && to->doc == from->doc) ++to;
    if (to - from > 1) std::ranges::sort(from, to, {}, &Entry::bucket);
  }
  grow(buckets_, entries_.size());
  grow(places_, entries_.size());

  BlockArray<DocId> docs;
  BlockArray<float> scores;
  BlockOrigin origin = BlockOrigin::of(segment);
  if (with_scores) origin.scores = scores.data();
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const DocId base = DocWindow::base_of(entry->doc);
    std::uint32_t doc_count = 0;
    std::size_t size = 0;
    BucketId limit = 0;
    for (; entry != entries_.end() && entry->doc - base < DocWindow::size; ++entry) {
      if (doc_count == 0 || docs[doc_count - 1] != entry->doc) {
        docs[doc_count++] = entry->doc;
        scores[entry->doc - base] = entry->score;
      } else if (buckets_[size - 1] == entry->bucket) {
        continue;
      }
      buckets_[size] = entry->bucket;
      places_[size++] = doc_count - 1;
      limit = std::max(limit, entry->bucket + 1);
    }
    const Block block(origin, {docs.data(), doc_count}, nullptr, 1);
    limit == 1 ? buckets.add(block) : buckets.add(block, {{buckets_.data(), size}, places_.data()}, limit);
  }
  entries_.clear();
}

}  // namespace troupe::aggs
