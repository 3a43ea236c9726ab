#include "index/codec/stored_sources.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "index/codec/unknown_codec.hpp"

namespace troupe {
namespace {

constexpr std::size_t source_block_bytes = 4 << 10;
constexpr std::size_t source_dictionary_bytes = 32 << 10;
/// After this much, a new dictionary follows what the documents have become.
constexpr std::size_t source_run_bytes = 16 << 20;

}  // namespace

StoredSources::StoredSources(const char* section, const Layout& layout, std::string_view path,
                             std::span<const SourceCodec* const> known)
    : section_(section),
      first_docs_(reinterpret_cast<const DocId*>(section + layout.first_docs), layout.block_count),
      blocks_(reinterpret_cast<const Block*>(section + layout.blocks), layout.block_count),
      path_(path) {
  for (const std::string_view name : layout.codecs) {
    const auto codec = std::ranges::find(known, name, &SourceCodec::name);
    if (codec == known.end()) throw unknown_codec(path, "sources", name);
    codecs_.push_back(*codec);
  }
}

std::string_view StoredSources::Reader::source(DocId doc) {
  if (doc < first_doc_ || doc >= end_doc_) {
    const std::size_t number = std::ranges::upper_bound(sources_.first_docs_, doc) - sources_.first_docs_.begin() - 1;
    const Block& block = sources_.blocks_[number];
    if (capacity_ < block.size) bytes_.reset(new char[capacity_ = block.size]);  // NOLINT(modernize-make-unique)
    end_doc_ = 0;
    const char* const file = sources_.section_;
    const bool decoded = sources_.codecs_[block.codec]->decode({file + block.offset, block.stored_size},
                                                               {file + block.dictionary, block.dictionary_size},
                                                               {bytes_.get(), block.size});
    if (!decoded || static_cast<std::uint32_t>(hash_bytes({bytes_.get(), block.size})) != block.checksum) {
      throw corrupt_index("checksum failed for the source of document [{}] in [{}]", doc, sources_.path_);
    }
    first_doc_ = sources_.first_docs_[number];
    end_doc_ = first_doc_ + block.doc_count;
  }
  ByteReader in(bytes_.get());
  for (DocId before = first_doc_; before < doc; ++before) in.sized();
  return in.sized();
}

void StoredSources::verify() const {
  Reader reader(*this);
  for (const DocId doc : first_docs_) reader.source(doc);
}

void StoredSourcesWriter::add(std::string_view source) {
  append_sized(pending_, source);
  ++open_docs_;
  if (pending_.size() - (pending_blocks_.empty() ? 0 : pending_blocks_.back().end) < source_block_bytes) return;
  pending_blocks_.push_back({pending_.size(), std::exchange(open_docs_, 0)});
  if (pending_.size() >= source_dictionary_bytes) compress_pending();
}

void StoredSourcesWriter::flush() {
  if (open_docs_ != 0) pending_blocks_.push_back({pending_.size(), std::exchange(open_docs_, 0)});
  if (!pending_blocks_.empty()) compress_pending();
}

void StoredSourcesWriter::begin_run() {
  run_.encoder.reset();
  run_.dictionary = pending_.substr(0, source_dictionary_bytes);
  run_.dictionary_offset = out_.offset();
  run_.encoder = codec_.encoder(run_.dictionary);
  run_.bytes = 0;
  out_.buffer().append(run_.dictionary);
}

void StoredSourcesWriter::compress_pending() {
  if (run_.dictionary.size() < source_dictionary_bytes || run_.bytes >= source_run_bytes) begin_run();
  std::size_t start = 0;
  for (const auto [end, doc_count] : pending_blocks_) {
    const std::string_view bytes = std::string_view(pending_).substr(start, end - start);
    const std::uint64_t offset = out_.offset();
    run_.encoder->encode(bytes, out_.buffer());
    add_block({.offset = offset,
               .codec = number_of(codec_),
               .dictionary = run_.dictionary_offset,
               .dictionary_size = run_.dictionary.size(),
               .stored_size = static_cast<std::uint32_t>(out_.offset() - offset),
               .size = static_cast<std::uint32_t>(bytes.size()),
               .checksum = static_cast<std::uint32_t>(hash_bytes(bytes)),
               .doc_count = doc_count});
    start = end;
  }
  run_.bytes += pending_.size();
  pending_.clear();
  pending_blocks_.clear();
  out_.spill();
}

std::uint8_t StoredSourcesWriter::number_of(const SourceCodec& codec) {
  const std::size_t number = std::ranges::find(codec_names_, codec.name()) - codec_names_.begin();
  if (number == codec_names_.size()) codec_names_.emplace_back(codec.name());
  return static_cast<std::uint8_t>(number);
}

void StoredSourcesWriter::add_block(const StoredSources::Block& block) {
  first_docs_.push_back(doc_count_);
  blocks_.push_back(block);
  doc_count_ += block.doc_count;
}

void StoredSourcesWriter::copy(const StoredSources& sources) {
  flush();
  // The checksums go along, so that damage stays as visible in the copy as it was.
  std::uint64_t copied_from = 0;
  std::uint64_t copied_to = 0;
  for (StoredSources::Block block : sources.blocks_) {
    if (copied_to == 0 || block.dictionary != copied_from) {
      copied_from = block.dictionary;
      copied_to = out_.offset();
      out_.buffer().append(sources.section_ + block.dictionary, block.dictionary_size);
    }
    const char* const stored = sources.section_ + block.offset;
    block.offset = out_.offset();
    block.codec = number_of(*sources.codecs_[block.codec]);
    block.dictionary = copied_to;
    out_.buffer().append(stored, block.stored_size);
    out_.spill();
    add_block(block);
  }
}

StoredSources::Layout StoredSourcesWriter::write_table() {
  return {out_.append_aligned(first_docs_), out_.append_aligned(blocks_), static_cast<std::uint32_t>(blocks_.size()),
          codec_names_};
}

}  // namespace troupe
