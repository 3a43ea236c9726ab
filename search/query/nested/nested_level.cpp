#include "search/query/nested/nested_level.hpp"

namespace troupe {

NestedLevel::NestedLevel(const Segment& segment, std::string_view path)
    : doc_count_(segment.doc_count()), roots_(segment.roots()), is_roots_(path.empty()) {
  const SegmentField* paths = is_roots_ ? nullptr : segment.field(meta_field::nested_path);
  if (paths == nullptr) return;
  paths_ = &paths->column();
  ordinal_ = paths->terms().ordinal(path);
  is_only_path_ = ordinal_ && paths->terms().size() == 1;
}

bool NestedLevel::has_path(DocId doc) const {
  if (!ordinal_) return false;
  const Column::Slice slice = paths_->slice(doc);
  return !slice.empty() && paths_->value(slice.begin) == *ordinal_;
}

void NestedLevel::keep(DocWindow& docs) const {
  if (is_only_path_) {
    paths_->presence().keep(docs);
  } else if (ordinal_) {
    paths_->keep_range({*ordinal_, *ordinal_}, docs);
  } else if (!is_roots_) {
    docs.clear();
  } else if (roots_ != nullptr) {
    docs.intersect(roots_->words());
  }
}

DocId NestedLevel::ancestor_of(DocId doc) const {
  if (empty()) return no_more_docs;
  if (is_roots_ && roots_ != nullptr) doc = static_cast<DocId>(roots_->next(doc));
  while (doc < doc_count_ && !contains(doc)) ++doc;
  return doc < doc_count_ ? doc : no_more_docs;
}

DocId NestedLevel::block_start(DocId parent) const {
  DocId start = parent;
  while (start > 0 && !is_root(start - 1) && !contains(start - 1)) --start;
  return start;
}

void NestedLevel::append_children(DocId parent, const NestedLevel& children, std::vector<DocId>& out) const {
  if (children.empty()) return;
  for (DocId doc = block_start(parent); doc < parent; ++doc) {
    if (children.contains(doc)) out.push_back(doc);
  }
}

}  // namespace troupe
