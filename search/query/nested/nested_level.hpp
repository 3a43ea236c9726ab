#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/segment/segment.hpp"

namespace troupe {

/// The documents of one nested path in one segment, or for the empty path, its root documents.
///
/// A document follows all that are nested in it, so its descendants are the run of documents just before it. Deletes
/// are the caller's concern. Making one costs a term lookup. A view of the segment; thread-safe.
class NestedLevel {
 public:
  NestedLevel(const Segment& segment, std::string_view path);

  bool empty() const { return !is_roots_ && !ordinal_; }
  DocId doc_count() const { return doc_count_; }
  bool contains(DocId doc) const { return is_roots_ || is_only_path_ ? is_root(doc) == is_roots_ : has_path(doc); }
  /// Keeps the documents of this level.
  void keep(DocWindow& docs) const;

  /// The document of this level that `doc` is nested in, at any depth; `doc` itself if it is of this level.
  /// `no_more_docs` if none follows.
  DocId ancestor_of(DocId doc) const;
  /// All that is nested in `parent`, a document of this level, lies from the document returned up to `parent`.
  /// Documents of paths that are not below this one may lie there too.
  DocId block_start(DocId parent) const;
  /// Appends, in order, the documents of the deeper level `children` that are nested in `parent`, which is of this one.
  void append_children(DocId parent, const NestedLevel& children, std::vector<DocId>& out) const;

 private:
  bool is_root(DocId doc) const { return roots_ == nullptr || roots_->test(doc); }

  bool has_path(DocId doc) const;

  DocId doc_count_;
  const Bitset* roots_;
  const Column* paths_ = nullptr;
  std::optional<Ordinal> ordinal_;
  bool is_roots_;
  /// Whether every nested document of the segment is of this level.
  bool is_only_path_ = false;
};

}  // namespace troupe
