#include "search/fetch/fetched_doc.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "index/source/source_text.hpp"
#include "search/query/nested/nested_level.hpp"

namespace troupe {

FetchedDoc::FetchedDoc(const ShardContext& shard, const Hit& hit, SourceCache& sources)
    : mapping_(shard.mapping()),
      hit_(hit),
      sources_(sources),
      view_(shard.snapshot().segment_of(hit.doc)),
      doc_(hit.doc - view_.doc_base),
      root_(doc_) {
  const Bitset* roots = segment().roots();
  if (roots == nullptr || roots->test(doc_)) return;
  root_ = roots->next(doc_);
  locate_nested();
}

void FetchedDoc::locate_nested() {
  const SegmentField& paths = *segment().field(meta_field::nested_path);
  level_ = paths.terms().term(paths.column().value(paths.column().slice(doc_).begin));
  DocId child = doc_;
  for (std::string_view path = level_; !path.empty();) {
    const std::string_view parent_path = mapping_.nested_parent(path);
    const NestedLevel parents(segment(), parent_path);
    const DocId parent = parents.ancestor_of(child);
    std::vector<DocId> siblings;
    parents.append_children(parent, NestedLevel(segment(), path), siblings);
    steps_.insert(steps_.begin(), {std::string(path.substr(parent_path.empty() ? 0 : parent_path.size() + 1)),
                                   static_cast<std::size_t>(std::ranges::find(siblings, child) - siblings.begin())});
    child = parent;
    path = parent_path;
  }
}

std::string_view FetchedDoc::kept_source() {
  if (level_.empty()) return sources_.read(segment(), root_);
  if (nested_source_) return *nested_source_;
  std::string_view object = sources_.read(segment(), root_);
  for (const NestedStep& step : steps_) {
    std::vector<std::string_view> siblings;
    find_source_items(object, step.field, siblings);
    if (step.offset >= siblings.size()) {
      throw illegal_argument("Cannot find the nested object [{}] in the source of document [{}]; write it as an object",
                             level_, segment().id(root_));
    }
    object = siblings[step.offset];
  }
  return nested_source_.emplace(fmt::format("{{{}:{}}}", Json(level_).dump(), object));
}

SourceIndex& FetchedDoc::kept_values() { return kept_values_ ? *kept_values_ : kept_values_.emplace(kept_source()); }

SourceIndex& FetchedDoc::visible_values() {
  if (mapping_.source().hides_nothing()) return kept_values();
  return visible_values_ ? *visible_values_ : visible_values_.emplace(visible_source());
}

std::string_view FetchedDoc::visible_source() {
  const SourceRules& rules = mapping_.source();
  if (rules.hides_nothing()) return kept_source();
  if (!visible_source_) visible_source_ = rules.visible(kept_source());
  return *visible_source_;
}

}  // namespace troupe
