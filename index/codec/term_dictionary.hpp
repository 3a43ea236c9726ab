#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/fields.hpp"
#include "index/codec/byte_sink.hpp"
#include "index/codec/doc_window.hpp"

namespace troupe {

/// A term's rank among those of its field in one segment, in byte order.
using Ordinal = std::uint32_t;

/// A term's counts, deleted documents included, and where its postings are.
struct TermInfo {
  std::uint32_t doc_freq = 0;
  std::uint64_t total_freq = 0;
  /// The offset of the postings; for a term that occurs once, the document itself.
  std::uint64_t postings = 0;
  /// For a term that occurs once, its position.
  std::uint32_t position = 0;

  bool single() const { return total_freq == 1; }
};

/// A field's terms in byte order, prefix-compressed in blocks of 16. A view of mapped memory; thread-safe.
class TermDictionary {
 public:
  static constexpr std::uint32_t block_size = 16;

  struct Layout {
    std::uint64_t keys = 0;
    std::uint64_t offsets = 0;
    std::uint32_t size = 0;
    /// What all terms start with; the blocks' keys are the 8 bytes that follow it.
    std::string prefix;
    TROUPE_FIELDS(keys, offsets, size, prefix)
  };

  /// Walks the terms in order. Cheaper than asking the dictionary for each ordinal.
  class Cursor {
   public:
    bool valid() const { return ordinal_ < dictionary_->size(); }
    /// `size()` once past the last term.
    Ordinal ordinal() const { return ordinal_; }
    /// Valid until the cursor moves.
    std::string_view term() const { return {term_.data(), term_size_}; }
    const TermInfo& info();

    void next();
    void seek(Ordinal ordinal);
    /// Moves to the first term that is not less than `term`.
    void seek(std::string_view term);

   private:
    friend TermDictionary;
    explicit Cursor(const TermDictionary& dictionary) : dictionary_(&dictionary), ordinal_(dictionary.size()) {}
    void enter(std::uint32_t block);
    void read_term();

    const TermDictionary* dictionary_;
    Ordinal ordinal_;
    std::string term_;
    std::size_t term_size_ = 0;
    ByteReader terms_;
    ByteReader infos_;
    Ordinal next_info_ = 0;
    std::uint64_t last_postings_ = 0;
    TermInfo info_;
  };

  TermDictionary() = default;
  TermDictionary(const char* section, const Layout& layout);

  std::uint32_t size() const { return size_; }
  /// A cursor at `ordinal`, or at the first term that is not less than `term`.
  Cursor at(Ordinal ordinal) const;
  Cursor at_least(std::string_view term) const;

  std::string term(Ordinal ordinal) const { return std::string(at(ordinal).term()); }
  void append_term(Ordinal ordinal, std::string& out) const;
  Ordinal lower_bound(std::string_view term) const { return at_least(term).ordinal(); }
  std::optional<Ordinal> ordinal(std::string_view term) const;
  std::optional<TermInfo> find(std::string_view term) const;

 private:
  /// The last block whose first term is not greater than `term`, or the first block.
  std::uint32_t block_for(std::string_view term) const;

  const char* section_ = nullptr;
  const std::uint64_t* keys_ = nullptr;
  const std::uint64_t* offsets_ = nullptr;
  std::uint32_t size_ = 0;
  std::string prefix_;
};

/// Writes a `TermDictionary`. It may share its sink with the postings.
class TermDictionaryWriter {
 public:
  explicit TermDictionaryWriter(ByteSink& out) : out_(out) {}

  /// Terms ascend.
  void add(std::string_view term, const TermInfo& info);
  std::uint32_t size() const { return size_; }
  TermDictionary::Layout finish();

 private:
  void write_block();

  ByteSink& out_;
  std::uint32_t size_ = 0;
  std::string previous_;
  std::string terms_;
  std::string infos_;
  std::uint64_t last_postings_ = 0;
  std::vector<std::uint64_t> offsets_;
  /// The start of each block's first term, with its length.
  std::string heads_;
};

}  // namespace troupe
