#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/patterns/java_regex.hpp"

namespace troupe::regex {

/// The characters of a pattern, as its parsers read them: without `\Q` and `\E`, and under the flag `comments`, without
/// spaces and comments.
class Source {
 public:
  /// A code point, or `end`. A quoted one is marked, so that it equals no operator.
  using Symbol = std::int32_t;
  static constexpr Symbol end = -1;

  Source(std::string_view pattern, int flags);

  static std::int32_t code_of(Symbol symbol) { return symbol & ~quoted; }
  static bool is_digit(Symbol symbol) { return symbol >= '0' && symbol <= '9'; }
  static bool is_letter(Symbol symbol) { return (symbol | 0x20) >= 'a' && (symbol | 0x20) <= 'z'; }

  bool has(int flag) const { return (flags & flag) != 0; }

  Symbol peek();
  Symbol take();
  bool skips(Symbol wanted);
  /// These see spaces and comments too.
  Symbol peek_raw(std::size_t ahead = 0) const { return at_ + ahead < symbols_.size() ? symbols_[at_ + ahead] : end; }
  Symbol take_raw();
  /// Also takes `close`. Fails with `problem` if there is none.
  std::string take_until(Symbol close, std::string_view problem);
  /// The one character that a backslash and `letter`, both taken, begin to spell. Fails if they spell none.
  std::int32_t escaped_character(Symbol letter);

  /// Counts the work of parsing, about one for each range of a set, and fails past a limit.
  void spend(std::size_t work);
  /// Blames the symbol that was taken last.
  [[noreturn]] void fail(std::string_view problem) const;

  /// Those in force.
  int flags;

 private:
  static constexpr Symbol quoted = 1 << 30;

  std::optional<int> take_digit(int radix);
  std::int32_t take_hex(int digits, std::string_view problem);
  std::int32_t octal_character();
  std::int32_t hex_character();
  std::int32_t unicode_character();
  std::int32_t named_character();

  std::string_view pattern_;
  std::vector<Symbol> symbols_;
  std::size_t at_ = 0;
  std::size_t work_ = 0;
};

/// Under `unix_lines`, only `\n` does.
inline bool ends_line(std::int32_t code, int flags) {
  if ((flags & RegexFlag::unix_lines) != 0) return code == '\n';
  return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

}  // namespace troupe::regex
