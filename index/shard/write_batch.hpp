#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/codec/doc_window.hpp"
#include "index/metadata/index_metadata.hpp"
#include "index/segment/document.hpp"
#include "index/shard/stored_document.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {

struct SegmentSet;

/// Where the last write of an id is kept: a segment's number, and a document in it.
struct DocAddress {
  std::uint64_t segment = 0;
  DocId doc = 0;
};

struct LocatedWrite : LastWrite {
  DocAddress address;
};

/// What became of one write of a batch.
struct WriteOutcome {
  /// None if the write's condition failed.
  std::optional<Stamp> stamp;
  /// What the id had before.
  std::optional<LastWrite> previous;
};

/// Analysed writes for one shard, in one block of memory. A job fills it; the shard, its log and the thread that
/// builds a segment then share it as immutable.
class WriteBatch {
 public:
  /// `index` has the mapping that the documents were analysed with.
  explicit WriteBatch(IndexMetadataPtr index) : index_(std::move(index)) {}

  void reserve(std::size_t writes, std::size_t bytes);
  void add_document(const Document& document, const WriteCondition& condition = {});
  void add_delete(std::string_view id, const WriteCondition& condition = {});
  /// Ends the filling. Looks the ids up in `segments`, in slices, so that the shard need only look at newer ones.
  void locate(const SegmentSet& segments);

  const IndexMetadataPtr& index() const { return index_; }
  std::size_t size() const { return writes_.size(); }
  std::size_t content_bytes() const { return bytes_.size(); }
  std::size_t memory_bytes() const;

  bool is_delete(std::size_t write) const { return writes_[write].is_delete; }
  std::string_view id(std::size_t write) const;
  std::uint64_t id_hash(std::size_t write) const { return writes_[write].id_hash; }
  WriteCondition condition(std::size_t write) const;
  /// What the log keeps of a write: its id and, unless it is a delete, its routing and source, each with its length.
  std::string_view record(std::size_t write) const;
  /// These take a write that is no delete. `copy_to` reuses the memory of `out`.
  void copy_to(std::size_t write, Document& out) const;
  std::string_view encoded_fields(std::size_t write) const;
  StoredDocument stored(std::size_t write, const Stamp& stamp) const;

  /// The version of the set that `locate` saw; 0 if it was not called.
  std::uint64_t located_in() const { return located_in_; }
  /// What `locate` found, or null.
  const LocatedWrite* located(std::size_t write) const;

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// What most writes lack is kept beside them.
  struct Write {
    std::uint64_t id_hash;
    std::size_t start;
    std::uint32_t record_size;
    std::uint32_t condition;
    std::uint32_t located;
    bool is_delete;
  };

  void add(std::string_view id, const Document* document, const WriteCondition& condition);

  IndexMetadataPtr index_;
  std::string bytes_;
  std::vector<Write> writes_;
  std::vector<WriteCondition> conditions_;
  std::vector<LocatedWrite> located_;
  std::uint64_t located_in_ = 0;
};

}  // namespace troupe
