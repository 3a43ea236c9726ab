#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/disk_space.hpp"
#include "base/file_system.hpp"
#include "index/codec/bloom_filter.hpp"
#include "index/codec/postings_writer.hpp"
#include "index/segment/segment.hpp"
#include "index/segment/segment_layout.hpp"

namespace troupe {

/// Writes a segment's file from start to end, for the builder and for merges: all sources, then a field at a time.
class SegmentWriter {
 public:
  /// The documents come in the order of `sort`. Without `files`, the segment is held in memory. With `spare`, it fails
  /// before it passes the flood stage.
  SegmentWriter(FileSystem* files, std::string path, const IndexSort& sort, DiskSpace* spare = nullptr);

  /// For a writer of sources, which is then given to `end_sources`.
  ByteSink& sink() { return sink_; }
  template <class SourcesWriter>
  void end_sources(SourcesWriter& sources, DocId doc_count) {
    sources.flush();
    sink_.end_section();  // Each block of sources has a checksum of its own.
    layout_.set_sources(sources.write_table());
    layout_.source_table = sink_.end_section();
    layout_.doc_count = doc_count;
    id_filter_.resize(bloom::word_count(doc_count));
  }
  std::shared_ptr<const Segment> finish();

 private:
  friend class FieldWriter;

  /// Passes whole pieces of the open section on to the file, adding them to its checksum.
  class FileSink final : public ByteSink {
   public:
    FileSink(std::unique_ptr<WritableFile> file, DiskSpace* spare) : file_(std::move(file)), spare_(spare) {}
    /// Ends the section that began where the last one ended.
    Section end_section();
    void write_out();

   private:
    void drain() override;
    void hash_up_to(std::uint64_t end);

    /// Null to keep everything.
    std::unique_ptr<WritableFile> file_;
    DiskSpace* spare_;
    Section open_;
  };

  FileSystem* files_;
  std::string path_;
  FileSink sink_;
  SegmentLayout layout_;
  std::vector<std::uint64_t> id_filter_;
};

/// Writes one field: its terms in order with their postings, then its column.
class FieldWriter {
 public:
  /// `norms` is empty, or has a byte for each document; it must outlive the writer.
  FieldWriter(SegmentWriter& segment, std::string_view name, FieldEncoder::Kind kind, PostingsDetail detail,
              const Bitset& present, std::span<const std::uint8_t> norms);
  /// The same, for a field that no file holds.
  FieldWriter(ByteSink& sink, FieldLayout& layout, FieldEncoder::Kind kind, PostingsDetail detail,
              const Bitset& present, std::span<const std::uint8_t> norms);

  PostingsWriter& postings() { return postings_; }
  /// Ends the postings that were added, and returns the term's ordinal; none if there were none.
  std::optional<Ordinal> end_term(std::string_view term);
  /// Called once, after the terms.
  ColumnWriter& begin_column(bool multi_valued, bool indexed = false) {
    return column_.emplace(sink_, multi_valued, indexed);
  }
  void finish();

 private:
  ByteSink& sink_;
  FieldLayout& layout_;
  /// Null if there is no file.
  SegmentWriter* segment_ = nullptr;
  bool is_id_ = false;
  PostingsWriter postings_;
  TermDictionaryWriter terms_;
  std::optional<ColumnWriter> column_;
};

}  // namespace troupe
