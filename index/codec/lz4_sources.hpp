#pragma once

// The codec of sources that is quick to write: LZ4 blocks of about 4 KB, so that fetching one is cheap. What blocks
// that small would lose in compression is won back by a dictionary: the first 32 KB of each run of blocks, kept as it
// is.

#include <span>
#include <vector>

#include "base/fields.hpp"
#include "index/codec/byte_sink.hpp"
#include "index/codec/stored_sources.hpp"

union LZ4_stream_u;

namespace troupe {

class Lz4Sources final : public StoredSources {
 public:
  static constexpr std::string_view codec = "lz4";

  struct Block {
    std::uint64_t offset;
    std::uint64_t dictionary : 48;
    std::uint64_t dictionary_size : 16;
    std::uint32_t stored_size;
    std::uint32_t size;
    /// Of the decompressed bytes, which covers the dictionary too.
    std::uint32_t checksum;
    DocId doc_count;
  };
  static_assert(sizeof(Block) == 32);

  struct Layout {
    std::uint64_t first_docs = 0;
    std::uint64_t blocks = 0;
    std::uint32_t block_count = 0;
  };

  /// `path` is for errors, and must outlive this.
  Lz4Sources(const char* file, const Layout& layout, std::string_view path);

 private:
  DocRange decode(DocId doc, Reader& reader) const override;

  const char* file_;
  std::span<const DocId> first_docs_;
  std::span<const Block> blocks_;
  std::string_view path_;
};

class Lz4SourcesWriter {
 public:
  explicit Lz4SourcesWriter(ByteSink& out);
  Lz4SourcesWriter(const Lz4SourcesWriter&) = delete;
  Lz4SourcesWriter& operator=(const Lz4SourcesWriter&) = delete;
  ~Lz4SourcesWriter();

  void add(std::string_view source);
  /// Writes the blocks that are pending. The table, which `write_table` adds, may then go to another section.
  void flush();
  Lz4Sources::Layout write_table();

 private:
  struct Pending {
    std::size_t end;
    DocId doc_count;
  };

  void begin_run();
  void compress_pending();

  ByteSink& out_;
  /// Of the blocks that share a dictionary.
  std::string dictionary_;
  std::uint64_t dictionary_offset_ = 0;
  std::size_t run_bytes_ = 0;
  /// The compressor's state after reading the dictionary. Each block starts from a copy.
  std::unique_ptr<LZ4_stream_u> primed_;
  /// Whole blocks, then the documents of the one that is open.
  std::string pending_;
  std::vector<Pending> pending_blocks_;
  DocId open_docs_ = 0;
  DocId doc_count_ = 0;
  std::vector<DocId> first_docs_;
  std::vector<Lz4Sources::Block> blocks_;
};

}  // namespace troupe
