#include "index/segment/merge_order.hpp"

namespace troupe {

MergeOrder::MergeOrder(std::span<const SegmentView> inputs, const IndexSort& sort) {
  for (const SegmentView& input : inputs) {
    bases_.push_back(bases_.back() + input.segment->doc_count());
    new_docs.emplace_back(input.segment->doc_count(), no_more_docs);
  }
  const std::vector<std::uint32_t> roots = sort.order_of(inputs);
  in_order_ = std::ranges::is_sorted(roots);
  old_docs_.reserve(bases_.back());
  for (const DocId root : roots) {
    const std::size_t input = std::ranges::upper_bound(bases_, root) - bases_.begin() - 1;
    const Bitset* const is_root = inputs[input].segment->roots();
    DocId doc = root - bases_[input];
    while (is_root != nullptr && doc > 0 && !is_root->test(doc - 1)) --doc;
    for (; bases_[input] + doc <= root; ++doc) {
      new_docs[input][doc] = old_docs_.size();
      old_docs_.push_back(bases_[input] + doc);
    }
  }
}

}  // namespace troupe
