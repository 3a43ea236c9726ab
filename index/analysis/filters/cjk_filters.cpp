#include <unicode/unorm2.h>

#include <algorithm>
#include <array>

#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// Full-width ASCII becomes ASCII, and half-width Katakana becomes ordinary Katakana.
void fold_widths(std::string& term) {
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2* nfkc = unorm2_getNFKCInstance(&status);
  std::vector<UChar32> folded;
  for (std::size_t at = 0; at < term.size();) {
    UChar32 c = utf8::next(term, at);
    if ((c >= 0xFF01 && c <= 0xFF5E) || (c >= 0xFF65 && c <= 0xFF9F)) {
      std::array<UChar, 4> ordinary{};
      unorm2_getRawDecomposition(nfkc, c, ordinary.data(), ordinary.size(), &status);
      const bool voicing_mark = c >= 0xFF9E;
      c = ordinary[0];
      if (const UChar32 voiced = voicing_mark && !folded.empty() ? unorm2_composePair(nfkc, folded.back(), c) : -1;
          voiced >= 0x30A0) {
        folded.back() = voiced;
        continue;
      }
    }
    push_paced(folded, c);
  }
  term.clear();
  for (const UChar32 c : folded) utf8::append(term, c);
}

/// Turns each run of adjacent CJK characters into its overlapping pairs.
class Bigrammer {
 public:
  Bigrammer(TokenStream& stream, bool unigrams) : stream_(stream), unigrams_(unigrams) {}

  void add_characters(const TokenSlot& token) {
    if (run_length_ > 0 && token.start != last_.end) end_run();
    // A term that was rewritten no longer tells where its characters stood.
    const bool intact = token.end - token.start == token.term_size;
    for (std::uint32_t at = 0, end = 0; at < token.term_size; at = end) {
      end = utf8::advance(stream_.term(token), at);
      add({.term_at = token.term_at + at,
           .term_size = end - at,
           .start = intact ? token.start + at : token.start,
           .end = intact ? token.start + end : token.end,
           .type = TokenType::cjk_single});
    }
  }

  void pass(TokenSlot token, std::uint32_t increment) {
    end_run();
    next_position_ += increment;
    token.position = std::max(next_position_, 1U) - 1;
    stream_.push(token);
  }

  /// Returns the next position.
  std::uint32_t end_run() {
    if (run_length_ == 1 && !unigrams_) emit(last_);
    run_length_ = 0;
    return next_position_;
  }

 private:
  void add(const TokenSlot& character) {
    if (run_length_++ > 0) {
      TokenSlot pair = last_;
      pair.end = character.end;
      pair.type = TokenType::cjk_double;
      if (last_.term_at + last_.term_size == character.term_at) {
        pair.term_size += character.term_size;
      } else {
        stream_.set_term(pair, stream_.scratch.assign(stream_.term(last_)).append(stream_.term(character)));
      }
      if (unigrams_) {
        // It shares the position of its first character.
        pair.position_length = 2;
        --next_position_;
      }
      emit(pair);
    }
    if (unigrams_) emit(character);
    last_ = character;
  }

  void emit(TokenSlot token) {
    token.position = next_position_++;
    stream_.push(token);
  }

  TokenStream& stream_;
  bool unigrams_;
  TokenSlot last_;
  std::size_t run_length_ = 0;
  std::uint32_t next_position_ = 0;
};

}  // namespace

TokenFilter cjk_width_filter(const StepOptions& /*options*/) {
  return {[](TokenStream& stream) {
            // All of these characters start with this byte.
            if (std::string_view(stream.bytes().data(), stream.bytes().size()).find('\xEF') == std::string_view::npos)
              return;
            for (TokenSlot& token : stream.paced(stream.tokens)) {
              if (stream.term(token).find('\xEF') == std::string_view::npos) continue;
              fold_widths(assign_paced(stream.scratch, stream.term(token)));
              stream.set_term(token, stream.scratch);
            }
          },
          true};
}

TokenFilter cjk_bigram_filter(const StepOptions& options) {
  const std::vector<std::string> ignored = options.list("ignored_scripts");
  unsigned types = 0;
  for (const auto& [script, type] :
       {std::pair("han", TokenType::ideographic), std::pair("hiragana", TokenType::hiragana),
        std::pair("katakana", TokenType::katakana), std::pair("hangul", TokenType::hangul)}) {
    if (std::ranges::find(ignored, script) == ignored.end()) types |= 1U << static_cast<int>(type);
  }
  const bool unigrams = options.flag("output_unigrams");
  const auto pair_up = [types, unigrams](TokenStream& stream) {
    Bigrammer bigrammer(stream, unigrams);
    std::uint32_t next = 0;
    for (const TokenSlot& token : stream.paced(stream.take_tokens_to_move())) {
      if ((types >> static_cast<int>(token.type) & 1) != 0) {
        bigrammer.add_characters(token);
      } else {
        bigrammer.pass(token, token.position + 1 - next);
      }
      next = token.position + 1;
    }
    stream.position_count = bigrammer.end_run() + (stream.position_count - next);
  };
  return {.apply = pair_up, .stacking = unigrams ? Stacking::overlaps : Stacking::none};
}

}  // namespace troupe::analysis
