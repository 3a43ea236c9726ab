#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "index/codec/column.hpp"
#include "index/segment/segment.hpp"
#include "index/segment/snapshot.hpp"

namespace troupe::aggs {

/// A collector's number for one of its buckets. To the collectors below, it is the owner of the bucket's documents.
using BucketId = std::uint32_t;
/// An owner without documents.
constexpr BucketId no_bucket = UINT32_MAX;

/// Room for something about each document of a block. Not initialised.
template <class T>
using BlockArray = std::array<T, DocWindow::size + 64>;

/// What all blocks that stem from one window share.
struct BlockOrigin {
  static BlockOrigin of(const SegmentView& segment);

  /// How many documents `doc` stands for.
  std::uint64_t doc_count(DocId doc) const {
    const Column::Slice given = doc_counts == nullptr ? Column::Slice() : doc_counts->slice(doc);
    return given.empty() ? 1 : doc_counts->value(given.begin);
  }

  const SegmentView* segment = nullptr;
  /// The `_doc_count` column; null in most segments.
  const Column* doc_counts = nullptr;
  /// By the document's place in the window; null if no aggregation needs scores.
  const float* scores = nullptr;
};

/// Whether a document of the shard may have a `_doc_count`.
bool has_doc_counts(const Snapshot& snapshot);

/// Some documents of one window, at least one and each once, with the bucket that owns each. It is a list or a bitset,
/// and makes the other form when first asked. A view of what it was made from.
class Block {
 public:
  Block(const BlockOrigin& origin, const DocWindow& docs, BucketId owner)
      : origin_(origin), window_(&docs), size_(docs.count()), owner_limit_(owner + 1) {}
  /// All `owners` are below `owner_limit`. If they are null, the one owner is `owner_limit - 1`.
  Block(const BlockOrigin& origin, std::span<const DocId> docs, const BucketId* owners, BucketId owner_limit)
      : origin_(origin), docs_(docs.data()), owners_(owners), size_(docs.size()), owner_limit_(owner_limit) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  const BlockOrigin& origin() const { return origin_; }
  const SegmentView& segment() const { return *origin_.segment; }
  std::uint32_t size() const { return size_; }
  std::span<const DocId> docs() const;
  const DocWindow& window() const;
  float score(DocId doc) const { return origin_.scores == nullptr ? 0 : origin_.scores[doc % DocWindow::size]; }
  /// Encloses the values that the documents have in `column`.
  ValueBounds bounds(const Column& column) const;

  /// One for each document; null if all have the same, which is `owner()`.
  const BucketId* owners() const { return owners_; }
  BucketId owner() const { return owner_limit_ - 1; }
  BucketId owner_at(std::uint32_t place) const { return owners_ == nullptr ? owner() : owners_[place]; }
  BucketId owner_limit() const { return owner_limit_; }

 private:
  BlockOrigin origin_;
  mutable const DocId* docs_ = nullptr;
  mutable const DocWindow* window_ = nullptr;
  const BucketId* owners_ = nullptr;
  std::uint32_t size_;
  BucketId owner_limit_;
  mutable std::optional<DocWindow> made_window_;
  mutable DocBuffer made_docs_;
};

/// What was read of a block's documents. Valid until its source reads again.
template <class T>
struct Values {
  std::size_t size() const { return values.size(); }
  /// Where in the block the document of a value is.
  std::uint32_t place(std::size_t index) const { return places == nullptr ? index : places[index]; }

  std::span<T> values;
  /// They never descend. Null if each document has exactly one value.
  const std::uint32_t* places = nullptr;
};

}  // namespace troupe::aggs
