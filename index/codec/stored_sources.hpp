#pragma once

// Documents' sources, in compressed blocks of about 4 KB so that fetching one is cheap. What blocks that small would
// lose in compression is won back by a dictionary: the first 32 KB of each run of blocks, kept as it is. Each block
// says which codec wrote it, so a merge can copy blocks from segments of different codecs.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.hpp"
#include "index/codec/byte_sink.hpp"
#include "index/codec/doc_window.hpp"
#include "index/codec/source_codec.hpp"

namespace troupe {

/// A view of mapped memory; thread-safe.
class StoredSources {
 public:
  /// Blocks are made of a size and the bytes for each document.
  struct Block {
    std::uint64_t offset : 56;
    /// Its place in `Layout::codecs`.
    std::uint64_t codec : 8;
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
    /// The names of those that the blocks use. Format version 1 has no such list, and 0 in the place of `Block::codec`.
    std::vector<std::string> codecs{"lz4"};
    TROUPE_FIELDS(first_docs, blocks, block_count, codecs)
  };

  /// Keeps the last block that it decompressed, for those who read documents in order.
  class Reader {
   public:
    explicit Reader(const StoredSources& sources) : sources_(sources) {}
    /// Valid until the next call.
    std::string_view source(DocId doc);

   private:
    const StoredSources& sources_;
    std::unique_ptr<char[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): not initialised
    std::size_t capacity_ = 0;
    DocId first_doc_ = 0;
    DocId end_doc_ = 0;
  };

  /// Throws if the layout names a codec that is not `known`. `path` is for errors, and must outlive this.
  StoredSources(const char* section, const Layout& layout, std::string_view path,
                std::span<const SourceCodec* const> known = source_codecs());

  /// Checks every block.
  void verify() const;

 private:
  friend class StoredSourcesWriter;

  const char* section_ = nullptr;
  std::span<const DocId> first_docs_;
  std::span<const Block> blocks_;
  std::vector<const SourceCodec*> codecs_;
  std::string_view path_;
};

class StoredSourcesWriter {
 public:
  /// `codec` encodes what `add` is given.
  StoredSourcesWriter(ByteSink& out, const SourceCodec& codec) : out_(out), codec_(codec) {}
  StoredSourcesWriter(const StoredSourcesWriter&) = delete;
  StoredSourcesWriter& operator=(const StoredSourcesWriter&) = delete;

  void add(std::string_view source);
  /// Adds all documents of `sources` without recompressing them: their blocks keep their codecs.
  void copy(const StoredSources& sources);
  /// Writes the blocks that are pending. The table, which `write_table` adds, may then go to another section.
  void flush();
  StoredSources::Layout write_table();

 private:
  /// The blocks that share a dictionary.
  struct Run {
    std::string dictionary;
    std::uint64_t dictionary_offset = 0;
    std::unique_ptr<SourceCodec::Encoder> encoder;
    std::size_t bytes = 0;
  };
  struct Pending {
    std::size_t end;
    DocId doc_count;
  };

  void begin_run();
  void compress_pending();
  /// Its place among the codecs of this segment, which it joins if it is new.
  std::uint8_t number_of(const SourceCodec& codec);
  void add_block(const StoredSources::Block& block);

  ByteSink& out_;
  const SourceCodec& codec_;
  Run run_;
  /// Whole blocks, then the documents of the one that is open.
  std::string pending_;
  std::vector<Pending> pending_blocks_;
  DocId open_docs_ = 0;
  DocId doc_count_ = 0;
  std::vector<DocId> first_docs_;
  std::vector<StoredSources::Block> blocks_;
  std::vector<std::string> codec_names_;
};

}  // namespace troupe
