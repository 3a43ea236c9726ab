#include "search/aggregations/framework/block.hpp"

#include <algorithm>

#include "index/mapping/field_type.hpp"

namespace troupe::aggs {

BlockOrigin BlockOrigin::of(const SegmentView& segment) {
  const SegmentField* doc_counts = segment.segment->field(meta_field::doc_count);
  return {&segment, doc_counts == nullptr ? nullptr : &doc_counts->column()};
}

bool has_doc_counts(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.segments(),
                             [](const SegmentView& segment) { return BlockOrigin::of(segment).doc_counts != nullptr; });
}

std::span<const DocId> Block::docs() const {
  if (docs_ == nullptr) {
    window_->to_docs(made_docs_);
    docs_ = made_docs_.data();
  }
  return {docs_, size_};
}

const DocWindow& Block::window() const {
  if (window_ == nullptr) window_ = &made_window_.emplace(DocWindow::of(docs()));
  return *window_;
}

ValueBounds Block::bounds(const Column& column) const {
  if (docs_ != nullptr) return column.bounds(docs_[0], docs_[size_ - 1] + 1);
  std::uint32_t last = DocWindow::word_count - 1;
  while (window_->words[last] == 0) --last;
  return column.bounds(window_->next(window_->base), window_->base + last * 64 + std::bit_width(window_->words[last]));
}

}  // namespace troupe::aggs
