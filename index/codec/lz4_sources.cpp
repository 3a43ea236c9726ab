#include "index/codec/lz4_sources.hpp"

#include <lz4.h>

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "index/codec/codec_errors.hpp"

namespace troupe {
namespace {

constexpr std::size_t lz4_block_bytes = 4 << 10;
constexpr std::size_t lz4_dictionary_bytes = 32 << 10;
/// After this much, a new dictionary follows what the documents have become.
constexpr std::size_t lz4_run_bytes = 16 << 20;

}  // namespace

Lz4Sources::Lz4Sources(const char* file, const Layout& layout, std::string_view path)
    : file_(file),
      first_docs_(reinterpret_cast<const DocId*>(file + layout.first_docs), layout.block_count),
      blocks_(reinterpret_cast<const Block*>(file + layout.blocks), layout.block_count),
      path_(path) {}

StoredSources::DocRange Lz4Sources::decode(DocId doc, Reader& reader) const {
  const std::size_t number = std::ranges::upper_bound(first_docs_, doc) - first_docs_.begin() - 1;
  const Block& block = blocks_[number];
  char* const bytes = room_in(reader, block.size);
  const int size = LZ4_decompress_safe_usingDict(file_ + block.offset, bytes, block.stored_size, block.size,
                                                 file_ + block.dictionary, block.dictionary_size);
  if (std::cmp_not_equal(size, block.size) ||
      static_cast<std::uint32_t>(hash_bytes({bytes, block.size})) != block.checksum) {
    throw damaged_source(path_, doc);
  }
  return {first_docs_[number], first_docs_[number] + block.doc_count};
}

Lz4SourcesWriter::Lz4SourcesWriter(ByteSink& out)
    : out_(out), primed_(std::make_unique_for_overwrite<LZ4_stream_t>()) {}

Lz4SourcesWriter::~Lz4SourcesWriter() = default;

void Lz4SourcesWriter::add(std::string_view source) {
  append_sized(pending_, source);
  ++open_docs_;
  if (pending_.size() - (pending_blocks_.empty() ? 0 : pending_blocks_.back().end) < lz4_block_bytes) return;
  pending_blocks_.push_back({pending_.size(), std::exchange(open_docs_, 0)});
  if (pending_.size() >= lz4_dictionary_bytes) compress_pending();
}

void Lz4SourcesWriter::flush() {
  if (open_docs_ != 0) pending_blocks_.push_back({pending_.size(), std::exchange(open_docs_, 0)});
  if (!pending_blocks_.empty()) compress_pending();
}

void Lz4SourcesWriter::begin_run() {
  dictionary_ = pending_.substr(0, lz4_dictionary_bytes);
  dictionary_offset_ = out_.offset();
  run_bytes_ = 0;
  LZ4_loadDict(LZ4_initStream(primed_.get(), sizeof *primed_), dictionary_.data(), dictionary_.size());
  out_.buffer().append(dictionary_);
}

void Lz4SourcesWriter::compress_pending() {
  if (dictionary_.size() < lz4_dictionary_bytes || run_bytes_ >= lz4_run_bytes) begin_run();
  std::string& out = out_.buffer();
  std::size_t start = 0;
  for (const auto [end, doc_count] : pending_blocks_) {
    const std::string_view bytes = std::string_view(pending_).substr(start, end - start);
    const std::uint64_t offset = out_.offset();
    const std::size_t at = out.size();
    const int room = LZ4_compressBound(bytes.size());
    out.resize(at + room);
    LZ4_stream_t stream = *primed_;
    out.resize(at + LZ4_compress_fast_continue(&stream, bytes.data(), &out[at], bytes.size(), room, 1));
    first_docs_.push_back(std::exchange(doc_count_, doc_count_ + doc_count));
    blocks_.push_back({.offset = offset,
                       .dictionary = dictionary_offset_,
                       .dictionary_size = dictionary_.size(),
                       .stored_size = static_cast<std::uint32_t>(out.size() - at),
                       .size = static_cast<std::uint32_t>(bytes.size()),
                       .checksum = static_cast<std::uint32_t>(hash_bytes(bytes)),
                       .doc_count = doc_count});
    start = end;
  }
  run_bytes_ += pending_.size();
  pending_.clear();
  pending_blocks_.clear();
  out_.spill();
}

Lz4Sources::Layout Lz4SourcesWriter::write_table() {
  return {out_.append_aligned(first_docs_), out_.append_aligned(blocks_), static_cast<std::uint32_t>(blocks_.size())};
}

}  // namespace troupe
