// A block is the length of its terms, the terms, then their `TermInfo`s.
//
//   term: shared:4 rest:4 [shared-15:varint] [rest-15:varint] bytes       (`shared` with the term before it)
//   info: position*2+1 doc                                                for a term that occurs once
//         doc_freq*2 total_freq-doc_freq postings-previous_postings       for the others

#include "index/codec/term_dictionary.hpp"

#include <algorithm>
#include <cstring>

namespace troupe {
namespace {

constexpr std::size_t nibble_max = 15;
constexpr std::size_t longest_prefix = 64;

/// The first eight bytes as a number that orders as they do.
std::uint64_t key_of(std::string_view text) {
  std::uint64_t key = 0;
  if (!text.empty()) std::memcpy(&key, text.data(), std::min(text.size(), sizeof key));
  return __builtin_bswap64(key);
}

std::size_t shared_length(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

/// Reads a term over the one before it, which lies in `buffer` from `start` on. Returns its size; the buffer is longer.
std::size_t decode_term(ByteReader& in, std::string& buffer, std::size_t start) {
  const auto lengths = in.fixed<std::uint8_t>();
  std::size_t shared = lengths >> 4;
  std::size_t rest = lengths & nibble_max;
  if (shared == nibble_max) shared += in.varint();
  if (rest == nibble_max) rest += in.varint();
  // Most suffixes are short, and one fixed copy is cheaper than a call.
  constexpr std::size_t stride = 16;
  if (buffer.size() < start + shared + rest + stride) buffer.resize(start + 2 * (shared + rest + stride));
  const char* const suffix = in.bytes(rest).data();
  std::memcpy(&buffer[start + shared], suffix, stride);
  if (rest > stride) std::memcpy(&buffer[start + shared], suffix, rest);
  return shared + rest;
}

}  // namespace

void TermDictionary::Cursor::enter(std::uint32_t block) {
  ordinal_ = next_info_ = block * block_size;
  last_postings_ = 0;
  terms_ = ByteReader(dictionary_->section_ + dictionary_->offsets_[block]);
  const std::uint64_t term_bytes = terms_.varint();
  infos_ = ByteReader(terms_.position() + term_bytes);
  read_term();
}

void TermDictionary::Cursor::read_term() { term_size_ = decode_term(terms_, term_, 0); }

const TermInfo& TermDictionary::Cursor::info() {
  for (; next_info_ <= ordinal_; ++next_info_) {
    const std::uint64_t code = infos_.varint();
    const auto number = static_cast<std::uint32_t>(code / 2);
    if (code % 2 == 1) {
      info_ = {.doc_freq = 1, .total_freq = 1, .postings = infos_.varint(), .position = number};
    } else {
      const std::uint64_t total_freq = number + infos_.varint();
      last_postings_ += infos_.varint();
      info_ = {.doc_freq = number, .total_freq = total_freq, .postings = last_postings_};
    }
  }
  return info_;
}

void TermDictionary::Cursor::next() {
  ++ordinal_;
  if (!valid()) return;
  ordinal_ % block_size == 0 ? enter(ordinal_ / block_size) : read_term();
}

void TermDictionary::Cursor::seek(Ordinal ordinal) {
  if (ordinal >= dictionary_->size()) {
    ordinal_ = dictionary_->size();
    return;
  }
  if (ordinal < ordinal_ || ordinal / block_size != ordinal_ / block_size) enter(ordinal / block_size);
  for (; ordinal_ < ordinal; ++ordinal_) read_term();
}

void TermDictionary::Cursor::seek(std::string_view term) {
  if (dictionary_->size() == 0) return;
  const std::uint32_t block = dictionary_->block_for(term);
  if (!valid() || ordinal_ / block_size != block || this->term() > term) enter(block);
  while (valid() && this->term() < term) next();
}

TermDictionary::TermDictionary(const char* section, const Layout& layout)
    : section_(section),
      keys_(reinterpret_cast<const std::uint64_t*>(section + layout.keys)),
      offsets_(reinterpret_cast<const std::uint64_t*>(section + layout.offsets)),
      size_(layout.size),
      prefix_(layout.prefix) {}

std::uint32_t TermDictionary::block_for(std::string_view term) const {
  const std::uint32_t blocks = (size_ + block_size - 1) / block_size;
  if (!term.starts_with(prefix_)) return term < prefix_ ? 0 : blocks - 1;
  const std::uint64_t key = key_of(term.substr(prefix_.size()));
  const auto not_greater = [&](const std::uint64_t& block_key) {
    if (block_key != key) return block_key < key;
    ByteReader first(section_ + offsets_[&block_key - keys_]);
    first.varint();
    const std::size_t length = first.fixed<std::uint8_t>();
    return first.bytes(length == nibble_max ? length + first.varint() : length) <= term;
  };
  return std::partition_point(keys_ + 1, keys_ + blocks, not_greater) - keys_ - 1;
}

TermDictionary::Cursor TermDictionary::at(Ordinal ordinal) const {
  Cursor cursor(*this);
  cursor.seek(ordinal);
  return cursor;
}

TermDictionary::Cursor TermDictionary::at_least(std::string_view term) const {
  Cursor cursor(*this);
  cursor.seek(term);
  return cursor;
}

void TermDictionary::append_term(Ordinal ordinal, std::string& out) const {
  ByteReader in(section_ + offsets_[ordinal / block_size]);
  in.varint();
  const std::size_t start = out.size();
  std::size_t size = 0;
  for (std::uint32_t step = 0; step <= ordinal % block_size; ++step) size = decode_term(in, out, start);
  out.resize(start + size);
}

std::optional<Ordinal> TermDictionary::ordinal(std::string_view term) const {
  const Cursor cursor = at_least(term);
  return cursor.valid() && cursor.term() == term ? std::optional(cursor.ordinal()) : std::nullopt;
}

std::optional<TermInfo> TermDictionary::find(std::string_view term) const {
  Cursor cursor = at_least(term);
  return cursor.valid() && cursor.term() == term ? std::optional(cursor.info()) : std::nullopt;
}

void TermDictionaryWriter::add(std::string_view term, const TermInfo& info) {
  const bool first = size_ % TermDictionary::block_size == 0;
  if (first) append_sized(heads_, term.substr(0, longest_prefix + sizeof(std::uint64_t)));
  const std::size_t shared = first ? 0 : shared_length(term, previous_);
  const std::size_t rest = term.size() - shared;
  terms_.push_back(static_cast<char>(std::min(shared, nibble_max) << 4 | std::min(rest, nibble_max)));
  if (shared >= nibble_max) append_varint(terms_, shared - nibble_max);
  if (rest >= nibble_max) append_varint(terms_, rest - nibble_max);
  terms_.append(term.substr(shared));
  previous_.assign(term);

  if (info.single()) {
    append_varint(infos_, std::uint64_t{info.position} * 2 + 1);
    append_varint(infos_, info.postings);
  } else {
    append_varint(infos_, std::uint64_t{info.doc_freq} * 2);
    append_varint(infos_, info.total_freq - info.doc_freq);
    append_varint(infos_, info.postings - last_postings_);
    last_postings_ = info.postings;
  }
  if (++size_ % TermDictionary::block_size == 0) write_block();
}

void TermDictionaryWriter::write_block() {
  offsets_.push_back(out_.offset());
  append_sized(out_.buffer(), terms_);
  out_.buffer().append(infos_);
  out_.spill();
  terms_.clear();
  infos_.clear();
  last_postings_ = 0;
}

TermDictionary::Layout TermDictionaryWriter::finish() {
  if (size_ == 0) return {};
  if (!terms_.empty()) write_block();
  ByteReader heads(heads_.data());
  const std::size_t shared = std::min(shared_length(ByteReader(heads).sized(), previous_), longest_prefix);
  std::vector<std::uint64_t> keys(offsets_.size());
  for (std::uint64_t& key : keys) key = key_of(heads.sized().substr(shared));
  return {out_.append_aligned(keys), out_.append_aligned(offsets_), size_, previous_.substr(0, shared)};
}

}  // namespace troupe
