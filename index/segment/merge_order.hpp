#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "index/segment/index_sort.hpp"
#include "index/segment/segment.hpp"

namespace troupe {

/// Which documents a merge keeps, and where each goes. Nested documents stay with their root, which follows them.
class MergeOrder {
 public:
  MergeOrder(std::span<const SegmentView> inputs, const IndexSort& sort);

  DocId doc_count() const { return old_docs_.size(); }
  /// Whether documents stay in the order of the inputs.
  bool in_order() const { return in_order_; }
  /// The input that a new document comes from, and its number there.
  std::pair<std::uint32_t, DocId> origin(DocId doc) const {
    const std::uint32_t input = std::ranges::upper_bound(bases_, old_docs_[doc]) - bases_.begin() - 1;
    return {input, old_docs_[doc] - bases_[input]};
  }

  /// Calls `visit` for all documents in their new order: each time with an input, and up to a window's worth of its
  /// documents, which ascend.
  template <class Visit>
  void for_each_stretch(const Visit& visit) const {
    std::vector<DocId> docs;
    for (DocId doc = 0; doc < doc_count(); docs.clear()) {
      const std::uint32_t input = origin(doc).first;
      do docs.push_back(old_docs_[doc++] - bases_[input]);
      while (doc < doc_count() && docs.size() < DocWindow::size && old_docs_[doc] > old_docs_[doc - 1] &&
             old_docs_[doc] < bases_[input + 1]);
      visit(input, std::span<const DocId>(docs));
    }
  }

  /// For each input, the new number of each of its documents; `no_more_docs` for one that is dropped.
  std::vector<std::vector<DocId>> new_docs;

 private:
  /// Where each input starts when all are numbered in a row, and where the last ends.
  std::vector<DocId> bases_{0};
  /// In that numbering.
  std::vector<DocId> old_docs_;
  bool in_order_;
};

}  // namespace troupe
