// The standard tokenizer. Most words are ASCII letters and digits, or Hangul syllables, with a space or a stop after
// them; those are found here, ASCII eight bytes at a time. `match_word` decides everything else.

#include <array>
#include <bit>

#include "base/bytes.hpp"
#include "base/pacing.hpp"
#include "index/analysis/steps.hpp"
#include "index/analysis/tokenizers/word_breaks.hpp"

namespace troupe::analysis {
namespace {

constexpr std::uint64_t each_byte = 0x0101010101010101;
constexpr std::uint64_t top_bits = each_byte * 0x80;

/// The top bit of each byte that lies between `low` and `high`. No byte has its top bit set.
constexpr std::uint64_t bytes_between(std::uint64_t bytes, unsigned low, unsigned high) {
  return (bytes + each_byte * (0x80 - low)) & ~(bytes + each_byte * (0x7F - high)) & top_bits;
}

/// Moves past ASCII letters and digits, and says whether there was a letter.
bool skip_alphanumeric(const char* text, std::size_t& at) {
  std::uint64_t any_letter = 0;
  for (;; at += 8) {
    const auto bytes = load<std::uint64_t>(text + at);
    const std::uint64_t low = bytes & ~top_bits;
    const std::uint64_t letters = bytes_between(low | each_byte * 0x20, 'a', 'z') & ~bytes;
    const std::uint64_t stops = ~(letters | (bytes_between(low, '0', '9') & ~bytes)) & top_bits;
    any_letter |= letters & (stops - 1) & ~stops;
    if (stops != 0) {
      at += std::countr_zero(stops) / 8;
      return any_letter != 0;
    }
    pace_at(at / 2);
  }
}

bool is_hangul_syllable(const char* at) {
  const auto bytes = load<std::uint32_t>(at);
  const std::uint32_t c = (bytes & 0x0F) << 12 | (bytes >> 2 & 0xFC0) | (bytes >> 16 & 0x3F);
  return (bytes & 0xC0C0F0) == 0x8080E0 && c >= 0xAC00 && c <= 0xD7A3;
}

enum class ByteRole : std::uint8_t { separator, alphanumeric, joiner, keycap_base, other };

constexpr auto byte_roles = [] {
  std::array<ByteRole, 256> roles{};
  for (int c = 0; c < 256; ++c) {
    const int lower = c | 0x20;
    if (c >= 0x80 || c == '_') roles[c] = ByteRole::other;
    if ((lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9')) roles[c] = ByteRole::alphanumeric;
  }
  for (const char c : {'.', ',', ':', ';', '\''}) roles[c] = ByteRole::joiner;
  roles['#'] = roles['*'] = ByteRole::keycap_base;
  return roles;
}();

ByteRole role_of(char c) { return byte_roles[static_cast<unsigned char>(c)]; }

/// Whether a word surely ends before these bytes.
bool ends_word(const char* at) {
  if (role_of(at[0]) == ByteRole::separator) return true;
  return role_of(at[0]) == ByteRole::joiner &&
         (role_of(at[1]) == ByteRole::separator || role_of(at[1]) == ByteRole::joiner);
}

void tokenize_standard(TokenStream& stream, std::size_t max_units) {
  const std::string_view text = stream.text();
  const char* const bytes = text.data();
  Pacer pacer;
  for (std::size_t at = 0; at < text.size();) {
    const ByteRole role = role_of(bytes[at]);
    if (role == ByteRole::separator || role == ByteRole::joiner) {
      pace_at(++at);
      continue;
    }
    std::size_t end = at;
    TokenType type = TokenType::hangul;
    if (role == ByteRole::alphanumeric) {
      type = skip_alphanumeric(bytes, end) ? TokenType::alphanumeric : TokenType::number;
    } else {
      while (is_hangul_syllable(bytes + end)) pace_at(end += 3);
    }
    if (end > at && end - at <= max_units && ends_word(bytes + end)) [[likely]] {
      stream.add(at, end, type);
      at = end + 1;
      continue;
    }
    // Go on past the run that was just read, or a long one would be read again for each of its pieces.
    do {
      const WordMatch match = match_word(text, at, max_units);
      if (match.type) stream.add(at, match.end, *match.type);
      // What is no word may have been read as far as the longest one.
      pacer.tick(match.type ? match.end - at : 1 + max_units / 256);
      at = match.end;
    } while (at < end);
  }
}

}  // namespace

Tokenizer standard_tokenizer(const StepOptions& options) {
  const std::size_t max_units = options.count("max_token_length", 255, 1, 1024 * 1024);
  return {[max_units](TokenStream& stream) { tokenize_standard(stream, max_units); }};
}

}  // namespace troupe::analysis
