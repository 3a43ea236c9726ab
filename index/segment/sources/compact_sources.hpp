#pragma once

// The codec of sources that takes least room. Values that a column repeats become holes, and what is left is compressed
// in blocks of under 1 KB. A run of blocks shares its holes and a dictionary that is trained on its first megabytes.
//
//   block: checksum:u32 size:varint frame            (the checksum is of the rest)
//   table: runs' dictionaries and holes, and each block's first document and offset, with those of the end

#include <memory>
#include <optional>
#include <vector>

#include "index/codec/lazy.hpp"
#include "index/codec/packed_values.hpp"
#include "index/codec/stored_sources.hpp"
#include "index/codec/zstd_blocks.hpp"
#include "index/segment/sources/hole_puncher.hpp"

namespace troupe {

class CompactSources final : public StoredSources {
 public:
  static constexpr std::string_view codec = "zstd_holes";

  /// Offsets count from the start of the table, but for those of blocks.
  struct Layout {
    struct Run {
      DocId first_doc = 0;
      std::uint64_t dictionary = 0;
      std::uint32_t dictionary_size = 0;
      /// They follow the dictionary, in msgpack.
      std::uint32_t holes_size = 0;
      TROUPE_FIELDS(first_doc, dictionary, dictionary_size, holes_size)
    };

    std::uint64_t table = 0;
    PackedValues::Layout first_docs;
    PackedValues::Layout offsets;
    std::vector<Run> runs;
    TROUPE_FIELDS(table, first_docs, offsets, runs)
  };

  /// `segment` has the columns, and must outlive this.
  CompactSources(const char* file, const Layout& layout, const Segment& segment);
  ~CompactSources() override;

  /// What the blocks take.
  std::uint64_t block_bytes() const { return offsets_.bounds().max - offsets_.bounds().min; }

 private:
  friend class CompactSourcesWriter;
  struct OpenRun;

  DocRange decode(DocId doc, Reader& reader) const override;
  std::string_view restore(DocId doc, std::string_view entry, std::string& scratch) const override;
  /// The first call for a run reads its dictionary and its holes.
  const OpenRun& run_of(DocId doc) const;

  const char* file_;
  const char* table_;
  const Segment& segment_;
  PackedValues first_docs_;
  PackedValues offsets_;
  std::vector<Layout::Run> runs_;
  std::vector<Lazy<OpenRun>> open_runs_;
};

class CompactSourcesWriter {
 public:
  explicit CompactSourcesWriter(ByteSink& out) : out_(out) {}

  /// `doc` of `segment` has the same values in its columns as the document that is added.
  void add(std::string_view source, const Segment& segment, DocId doc);
  /// Adds all documents of `sources` without decoding them. Their checksums go along, so damage stays visible.
  void copy(const CompactSources& sources);
  /// Once, after the last document. The table, which `write_table` adds, may then go to another section.
  void flush();
  CompactSources::Layout write_table();

 private:
  void end_block();
  void end_run();
  /// Trains the run's dictionary on them, if it has none yet.
  void compress_pending();
  void add_block(DocId doc_count);
  void add_run(DocId first_doc, std::string_view dictionary, std::string_view holes);

  ByteSink& out_;
  ByteSink table_;
  PackedValuesWriter first_docs_{table_};
  PackedValuesWriter offsets_{table_};
  std::vector<CompactSources::Layout::Run> runs_;
  /// Of the blocks that are written.
  DocId doc_count_ = 0;

  /// The run that is being written.
  struct Run {
    HolePuncher puncher;
    std::string dictionary;
    std::optional<ZstdEncoder> encoder;
    DocId doc_count = 0;
    std::size_t bytes = 0;
  } run_;
  std::string entry_;
  /// Whole blocks, then the documents of the one that is open.
  std::string pending_;
  std::vector<std::size_t> pending_sizes_;
  std::vector<DocId> pending_counts_;
  std::size_t open_start_ = 0;
  DocId open_docs_ = 0;
};

}  // namespace troupe
