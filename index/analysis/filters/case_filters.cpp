#include <unicode/uchar.h>

#include "base/bytes.hpp"
#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// Lower-cases the ASCII letters, eight at a time, and says whether all bytes were ASCII.
bool lower_ascii(std::span<char> bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t tops = ones * 0x80;
  std::uint64_t seen = 0;
  const auto lower = [&](char* at) {
    auto word = load<std::uint64_t>(at);
    seen |= word;
    const std::uint64_t low = word & ~tops;
    word |= ((low + ones * (0x80 - 'A')) & ~(low + ones * (0x7F - 'Z')) & ~word & tops) >> 2;
    std::memcpy(at, &word, sizeof word);
  };
  static_assert(TokenStream::padding >= 8);
  for_each_piece(bytes, [&](std::span<char> piece) {
    for (std::size_t at = 0; at + 8 <= piece.size(); at += 8) lower(&piece[at]);
  });
  lower(&bytes[bytes.size() - 8]);
  return (seen & tops) == 0;
}

bool has_upper_case_beyond_ascii(std::string_view term) {
  for (std::size_t at = 0; at < term.size();) {
    const UChar32 c = utf8::next(term, at);
    const bool caseless = c < 0x80 || (c >= 0x3000 && c < 0xA640) || (c >= 0xAC00 && c < 0xFF00);
    if (!caseless && u_tolower(c) != c) return true;
  }
  return false;
}

void lower_case_terms(TokenStream& stream) {
  if (lower_ascii(stream.bytes())) return;

  for (TokenSlot& token : stream.paced(stream.tokens)) {
    if (has_upper_case_beyond_ascii(stream.term(token))) stream.set_term(token, to_lower_case(stream.term(token)));
  }
}

TokenFilter code_point_filter(UChar32 (*map)(UChar32)) {
  return term_filter(
      [map](std::string& term) {
        std::string mapped;
        for (std::size_t at = 0; at < term.size();) utf8::append(mapped, map(utf8::next(term, at)));
        term = std::move(mapped);
      },
      TermChange::normalizing);
}

}  // namespace

TokenFilter lowercase_filter(const StepOptions& options) {
  options.refuse({"language"});
  return {lower_case_terms, true};
}

TokenFilter uppercase_filter(const StepOptions& /*options*/) { return code_point_filter(u_toupper); }

TokenFilter decimal_digit_filter(const StepOptions& /*options*/) {
  return code_point_filter([](UChar32 c) { return u_isdigit(c) != 0 ? '0' + u_charDigitValue(c) : c; });
}

}  // namespace troupe::analysis
