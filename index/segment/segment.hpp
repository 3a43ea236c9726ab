#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bitset.hpp"
#include "base/file_system.hpp"
#include "base/mapped_reads.hpp"
#include "index/segment/document.hpp"
#include "index/segment/segment_field.hpp"

namespace troupe {

struct IndexSort;
class StoredSources;

/// An immutable set of documents in one mapped file. Each part of the file is checked against its checksum before its
/// first use, so any method may throw `corrupt_index_exception`, naming the file. What reads documents or fields
/// runs within `read_segments`. Thread-safe.
class Segment {
 public:
  /// Whether this process has just written the file, which spares the checks.
  enum class Origin { stored, just_written };

  /// Throws if the file is damaged, is of a newer format, or names a codec that this release does not have.
  static std::shared_ptr<const Segment> open(FileSystem& files, const std::string& path, Origin origin);
  /// One that stays in memory, because the disk has no room for its file. Throws `disk_full` if too many do.
  static std::shared_ptr<const Segment> hold(std::string bytes, const std::string& path);
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;
  ~Segment();

  const std::string& path() const;
  std::uint64_t size_bytes() const;
  const MappedFile& file() const;
  bool is_held() const { return is_held_; }
  /// Whether a merge has made it small: see `MergeOptions`.
  bool is_compact() const;
  /// Nested and deleted documents included.
  DocId doc_count() const { return doc_count_; }
  /// Checks every part now.
  void verify() const;
  /// Throws if a page has proved unreadable, or the file has been cut short, which can turn bytes into zeros without a
  /// fault. It reads one word.
  void check_whole() const;

  /// Null if no document of the segment has the field.
  const SegmentField* field(std::string_view name) const;
  /// From now on, `field(name)` is a keyword that has `value` in every document. A name always gets the same value.
  void assume_constant(std::string_view name, std::string_view value) const;
  /// As `field`, but only of those in the file.
  const SegmentField* stored_field(std::string_view name) const;
  /// Of the fields in the file that start with `prefix`; sorted.
  std::vector<std::string_view> field_names(std::string_view prefix = {}) const;
  /// The order that its documents are in, whatever the index's settings declare.
  const IndexSort& sort() const;

  /// The documents that are not nested in another; null if none is nested.
  const Bitset* roots() const;
  DocId root_count() const;

  // These take a root document.
  std::string id(DocId doc) const;
  /// Empty if it was given none.
  std::string routing(DocId doc) const;
  Stamp stamp(DocId doc) const;
  /// The sequence number of the write that created the document, which later writes of its id have only replaced.
  /// 0 if it was replaced before segments kept that.
  std::int64_t first_seq_no(DocId doc) const;
  /// As it is kept, which can be more than is visible: see `SourceRules`.
  std::string source(DocId doc) const;
  const StoredSources& sources() const;

  /// The document called `id` among `live` (null for all). Most absent ids cost one probe of a Bloom filter, with
  /// `hash`, which is `hash_bytes(id)`.
  std::optional<DocId> find(std::string_view id, std::uint64_t hash, const Bitset* live) const;

 private:
  struct Parts;
  static std::shared_ptr<const Segment> open(std::unique_ptr<MappedFile> file, const std::string& path, Origin origin);
  explicit Segment(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
  DocId doc_count_;
  bool is_held_;
};

/// A segment as one snapshot sees it.
struct SegmentView {
  /// A view in which nothing is deleted yet.
  static SegmentView of(std::shared_ptr<const Segment> segment);

  /// Whether `doc` is a root document that is not deleted. A nested document lives as long as its root.
  bool is_live(DocId doc) const { return live == nullptr || live->test(doc); }
  /// The live documents of the window that covers `doc`.
  DocWindow live_window(DocId doc) const;
  /// Documents that a merge would drop, nested ones included.
  DocId deleted_count() const;

  std::shared_ptr<const Segment> segment;
  /// Null if all documents are live. To delete a document, copy this (or start with all set) and clear its bit.
  std::shared_ptr<const Bitset> live;
  DocId live_count = 0;
  /// Set by the snapshot: the view's place in it, and the number of documents in the segments before it.
  std::uint32_t index = 0;
  DocId doc_base = 0;
};

/// Runs `read` under `guard_mapped_reads`. It starts only if the segments are whole, and returns only if they still
/// are, so what it has found may be used then. `view_of` gives the `SegmentView` of an element.
template <class Range, class ViewOf = std::identity>
void read_segments(const Range& segments, absl::FunctionRef<void()> read, ViewOf view_of = {}) {
  const auto check_all = [&] {
    for (const auto& element : segments) std::invoke(view_of, element).segment->check_whole();
  };
  guard_mapped_reads([&] {
    check_all();
    read();
    check_all();
  });
}

}  // namespace troupe
