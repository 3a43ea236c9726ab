#include "search/aggregations/buckets/doc_queue.hpp"

#include <algorithm>
#include <tuple>

namespace troupe::aggs {

void DocQueue::flush(const SegmentView& segment, bool with_scores, Buckets& buckets) {
  const auto before = [](const Entry& a, const Entry& b) {
    return std::tie(a.doc, a.bucket) < std::tie(b.doc, b.bucket);
  };
  if (!std::is_sorted(entries_.begin(), entries_.end(), before)) sort_paced(entries_, before);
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
