#include "index/analysis/token_stream.hpp"

#include <array>

#include "base/error.hpp"

namespace troupe {
namespace {

void check_stream_bytes(std::size_t bytes) {
  if (bytes > TokenStream::max_bytes) {
    throw illegal_argument("The terms of one value take more than [{}] bytes", TokenStream::max_bytes);
  }
}

}  // namespace

std::string_view token_type_name(TokenType type) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"word", "<ALPHANUM>", "<NUM>", "<SOUTHEAST_ASIAN>", "<IDEOGRAPHIC>", "<HIRAGANA>", "<KATAKANA>", "<HANGUL>",
       "<EMOJI>", "<SINGLE>", "<DOUBLE>", "shingle", "SYNONYM", "fingerprint", "<URL>", "<EMAIL>"});
  return names.at(static_cast<std::size_t>(type));
}

void TokenStream::reset(std::string_view text) {
  check_stream_bytes(text.size());
  assign_paced(bytes_, text).append(padding, '\0');
  end_offset = text_size_ = text.size();
  tokens.clear();
  removed.clear();
  descriptions_.clear();
  position_count = 0;
}

std::span<const TokenSlot> TokenStream::take_tokens() {
  taken_.swap(tokens);
  tokens.clear();
  return taken_;
}

void TokenStream::set_term(TokenSlot& token, std::string_view term) {
  check_stream_bytes(bytes_.size() + term.size());
  token.term_at = bytes_.size();
  token.term_size = term.size();
  append_paced(bytes_, term);
}

void TokenStream::pace() {
  if (tokens.size() > max_tokens) throw illegal_argument("One value has more than [{}] tokens", max_tokens);
  make_room(tokens, batch);
  checkpoint();
}

}  // namespace troupe
