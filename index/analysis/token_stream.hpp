#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/pacing.hpp"

namespace troupe {

enum class TokenType : std::uint8_t {
  word,
  alphanumeric,
  number,
  southeast_asian,
  ideographic,
  hiragana,
  katakana,
  hangul,
  emoji,
  cjk_single,
  cjk_double,
  shingle,
  synonym,
  fingerprint,
  url,
  email,
};

/// As `_analyze` shows it, such as `<ALPHANUM>`.
std::string_view token_type_name(TokenType type);

/// A `Token` whose term lies in a `TokenStream`.
struct TokenSlot {
  std::uint32_t term_at = 0;
  std::uint32_t term_size = 0;
  std::uint32_t position = 0;
  std::uint32_t position_length = 1;
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  TokenType type = TokenType::word;
  /// Stemmers leave it alone.
  bool keyword = false;
  /// For `TokenStream::description`; 0 for none.
  std::uint32_t described = 0;
};

/// The tokens of one text, on their way through an analyzer. Each step works on all of them at once. One buffer holds
/// the text and, after it, the terms that are no piece of the text, so a stream that is reused allocates nothing.
class TokenStream {
 public:
  /// Zero bytes after `text()`, so that a tokenizer may read whole words.
  static constexpr std::size_t padding = 8;
  /// For one text; more gets a 400.
  static constexpr std::size_t max_tokens = std::size_t{1} << 23;
  static constexpr std::size_t max_bytes = std::size_t{1} << 28;

  void reset(std::string_view text);
  /// For the tokenizer: filters may change it in place.
  std::string_view text() const { return {bytes_.data(), text_size_}; }

  /// Adds a piece of the text at the next position.
  void add(std::size_t start, std::size_t end, TokenType type = TokenType::word) {
    const auto from = static_cast<std::uint32_t>(start);
    const auto to = static_cast<std::uint32_t>(end);
    push({from, to - from, position_count++, 1, from, to, type});
  }

  void push(const TokenSlot& token) {
    tokens.push_back(token);
    if (tokens.size() % batch == 0) [[unlikely]] {
      pace();
    }
  }

  /// Empties `tokens` and returns what it held, for a filter that pushes others. Valid until the next call.
  std::span<const TokenSlot> take_tokens();
  /// The same, for a filter that gives them other positions.
  std::span<const TokenSlot> take_tokens_to_move() {
    removed.clear();
    return take_tokens();
  }

  /// The tokens that go leave holes, so that a phrase does not match across them.
  template <class Test>
  void remove_if(const Test& goes) {
    std::erase_if(tokens, [&](const TokenSlot& token) {
      tick(token.term_size);
      if (!goes(token)) return false;
      push_paced(removed, token);
      return true;
    });
  }

  /// For the head of a loop over tokens of this stream, which then reaches checkpoints by their number and their bytes.
  template <class Tokens>
  auto paced(Tokens&& range) {
    const auto work = [](const TokenSlot& token) { return work_of(token.term_size); };
    return PacedRange<Tokens, decltype(work), Pacer&>{std::forward<Tokens>(range), work, pacer_};
  }
  /// For any other loop: one step has dealt with so many bytes.
  void tick(std::size_t bytes = 0) { pacer_.tick(work_of(bytes)); }

  /// Valid until the next `set_term`.
  std::string_view term(const TokenSlot& token) const { return {bytes_.data() + token.term_at, token.term_size}; }
  /// `term` does not lie in the stream.
  void set_term(TokenSlot& token, std::string_view term);
  /// The bytes of all terms, among others. Terms may share theirs.
  std::span<char> bytes() { return bytes_; }

  /// What a dictionary says of a token, and the term that it had then.
  struct Description {
    /// A `korean::Morphology` that outlives the stream's use, or null.
    const char* record = nullptr;
    std::uint32_t term_at = 0;
    std::uint32_t term_size = 0;
  };
  void describe(TokenSlot& token, const char* record) {
    push_paced(descriptions_, {record, token.term_at, token.term_size});
    token.described = descriptions_.size();
  }
  Description description(const TokenSlot& token) const {
    return token.described == 0 ? Description() : descriptions_[token.described - 1];
  }

  /// The positions that hold a token: the length of the text for scoring.
  std::uint32_t occupied_positions() const {
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < tokens.size(); pace_at(++i))
      count += i == 0 || tokens[i].position != tokens[i - 1].position ? 1 : 0;
    return count;
  }

  /// In order of position.
  std::vector<TokenSlot> tokens;
  /// The tokens that filters took out. Without them, the paths of a graph could not be followed.
  std::vector<TokenSlot> removed;
  /// Whether the tokens are for a query, which can follow a graph, as an index cannot.
  bool is_query = false;
  /// The positions that the text takes up, with those of tokens that were removed at its end.
  std::uint32_t position_count = 0;
  /// The size of the text before any character filter, which is what the tokens' offsets refer to.
  std::uint32_t end_offset = 0;
  /// For a filter to build a term in.
  std::string scratch;

 private:
  static constexpr std::size_t batch = 512;

  static std::uint32_t work_of(std::size_t bytes) { return 1 + bytes / 16; }
  void pace();

  std::string bytes_;
  std::size_t text_size_ = 0;
  std::vector<TokenSlot> taken_;
  std::vector<Description> descriptions_;
  Pacer pacer_;
};

}  // namespace troupe
