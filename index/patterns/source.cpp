#include "index/patterns/source.hpp"

#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include "base/error.hpp"
#include "base/wtf8.hpp"
#include "index/patterns/java_regex.hpp"

namespace troupe::regex {
namespace {

constexpr std::size_t max_pattern_bytes = 250'000;
constexpr std::size_t max_parsing_work = 2'000'000;

}  // namespace

Source::Source(std::string_view pattern, int flags) : flags(flags), pattern_(pattern) {
  if (pattern.size() > max_pattern_bytes && !has(RegexFlag::any_size))
    throw illegal_argument("A pattern may have {} bytes", max_pattern_bytes);
  const bool literal = has(RegexFlag::literal);
  bool in_quote = literal;
  for (std::size_t at = 0; at < pattern.size();) {
    if (!literal && pattern.substr(at).starts_with(in_quote ? "\\E" : "\\Q")) {
      in_quote = !in_quote;
      at += 2;
      continue;
    }
    symbols_.push_back(wtf8::next(pattern, at) | (in_quote ? quoted : 0));
    if (symbols_.back() == '\\' && at < pattern.size()) symbols_.push_back(wtf8::next(pattern, at));
  }
}

Source::Symbol Source::peek() {
  for (bool in_comment = false; has(RegexFlag::comments) && peek_raw() != end; ++at_) {
    const Symbol symbol = peek_raw();
    in_comment = symbol == '#' || (in_comment && !ends_line(symbol, flags));
    if (!in_comment && (symbol >= 128 || !absl::ascii_isspace(symbol))) break;
  }
  return peek_raw();
}

Source::Symbol Source::take() {
  peek();
  return take_raw();
}

Source::Symbol Source::take_raw() {
  const Symbol symbol = peek_raw();
  ++at_;
  return symbol;
}

bool Source::skips(Symbol wanted) {
  if (peek() != wanted) return false;
  ++at_;
  return true;
}

std::string Source::take_until(Symbol close, std::string_view problem) {
  std::string text;
  for (Symbol symbol = take_raw(); symbol != close; symbol = take_raw()) {
    if (symbol == end) fail(problem);
    wtf8::append(text, code_of(symbol));
  }
  return text;
}

std::int32_t Source::escaped_character(Symbol letter) {
  switch (letter) {  // clang-format off
    case end: fail("Unescaped trailing backslash");
    case 'a': return '\a';
    case 'e': return 0x1B;
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '0': return octal_character();
    case 'x': return hex_character();
    case 'u': return unicode_character();
    case 'N': return named_character();
    case 'c':
      if (peek() == end) fail("Illegal control escape sequence");
      return code_of(take()) ^ 0x40;
    default:
      if (is_letter(letter) || is_digit(letter)) fail("Illegal/unsupported escape sequence");
      return code_of(letter);
  }  // clang-format on
}

std::optional<int> Source::take_digit(int radix) {
  const int digit = peek() == end || peek() >= 128 ? -1 : u_digit(peek(), static_cast<std::int8_t>(radix));
  if (digit < 0) return std::nullopt;
  ++at_;
  return digit;
}

std::int32_t Source::take_hex(int digits, std::string_view problem) {
  std::int32_t code = 0;
  for (; digits > 0; --digits) {
    const std::optional<int> digit = take_digit(16);
    if (!digit) {
      take();
      fail(problem);
    }
    code = code * 16 + *digit;
  }
  return code;
}

std::int32_t Source::octal_character() {
  std::optional<int> digit = take_digit(8);
  if (!digit) {
    take();
    fail("Illegal octal escape sequence");
  }
  std::int32_t code = *digit;
  for (int more = code <= 3 ? 2 : 1; more > 0 && (digit = take_digit(8)); --more) code = code * 8 + *digit;
  return code;
}

std::int32_t Source::hex_character() {
  constexpr std::string_view illegal = "Illegal hexadecimal escape sequence";
  if (!skips('{')) return take_hex(2, illegal);
  std::int32_t code = take_hex(1, illegal);
  while (const std::optional<int> digit = take_digit(16)) {
    code = code * 16 + *digit;
    if (code > UCHAR_MAX_VALUE) fail("Hexadecimal codepoint is too big");
  }
  if (take() != '}') fail("Unclosed hexadecimal escape sequence");
  return code;
}

std::int32_t Source::unicode_character() {
  constexpr std::string_view illegal = "Illegal Unicode escape sequence";
  const std::int32_t first = take_hex(4, illegal);
  const std::size_t after_first = at_;
  if (U16_IS_LEAD(first) && skips('\\') && skips('u')) {
    const std::int32_t second = take_hex(4, illegal);
    if (U16_IS_TRAIL(second)) return U16_GET_SUPPLEMENTARY(first, second);
  }
  at_ = after_first;
  return first;
}

std::int32_t Source::named_character() {
  if (take() != '{') fail("Illegal character name escape sequence");
  const std::string name = take_until('}', "Unclosed character name escape sequence");
  // ICU goes through all names.
  spend(20'000);
  UErrorCode status = U_ZERO_ERROR;
  const UChar32 code = u_charFromName(U_UNICODE_CHAR_NAME, name.c_str(), &status);
  if (U_FAILURE(status) != 0) fail(fmt::format("Unknown character name [{}]", name));
  return code;
}

void Source::spend(std::size_t work) {
  work_ += work;
  if (work_ > max_parsing_work && !has(RegexFlag::any_size)) fail("The character classes of the pattern are too large");
}

void Source::fail(std::string_view problem) const {
  const std::size_t index = std::max<std::size_t>(at_, 1) - 1;
  const std::string mark = index < symbols_.size() ? '\n' + std::string(index, ' ') + '^' : "";
  throw pattern_syntax_error("{} near index {}\n{}{}", problem, index, pattern_, mark);
}

}  // namespace troupe::regex
