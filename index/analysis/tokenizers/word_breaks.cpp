#include "index/analysis/tokenizers/word_breaks.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <array>
#include <atomic>

#include "base/utf8.hpp"

namespace troupe {
namespace {

/// The Word_Break property, split further where Lucene's token types ask for it.
enum class BreakClass : std::uint8_t {
  /// Past the text.
  end,
  other,
  letter,
  /// A letter that is an emoji too, such as Ⓜ.
  pictographic_letter,
  hangul,
  hebrew,
  digit,
  katakana,
  /// ExtendNumLet, such as the underscore.
  connector,
  mid_letter,
  mid_number,
  mid_either,
  single_quote,
  double_quote,
  han,
  hiragana,
  southeast_asian,
  pictographic,
  regional_indicator,
  // These attach to the character before them.
  extend,
  southeast_asian_mark,
  skin_tone,
};

constexpr UChar32 zero_width_joiner = 0x200D;
constexpr UChar32 text_selector = 0xFE0E;
constexpr UChar32 emoji_selector = 0xFE0F;
constexpr UChar32 keycap = 0x20E3;

BreakClass look_up_break_class(UChar32 c) {
  using enum BreakClass;
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(c, &status);
  const bool complex = u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
  const bool picture = u_hasBinaryProperty(c, UCHAR_EXTENDED_PICTOGRAPHIC) != 0;
  if (u_hasBinaryProperty(c, UCHAR_EMOJI_MODIFIER) != 0) return skin_tone;
  switch (u_getIntPropertyValue(c, UCHAR_WORD_BREAK)) {
    // clang-format off
    case U_WB_ALETTER: return picture ? pictographic_letter : script == USCRIPT_HANGUL ? hangul : letter;
    case U_WB_HEBREW_LETTER: return hebrew;
    case U_WB_NUMERIC: return digit;
    case U_WB_KATAKANA: return katakana;
    case U_WB_EXTENDNUMLET: return connector;
    case U_WB_MIDLETTER: return mid_letter;
    case U_WB_MIDNUM: return mid_number;
    case U_WB_MIDNUMLET: return mid_either;
    case U_WB_SINGLE_QUOTE: return single_quote;
    case U_WB_DOUBLE_QUOTE: return double_quote;
    case U_WB_REGIONAL_INDICATOR: return regional_indicator;
    case U_WB_EXTEND: case U_WB_FORMAT: case U_WB_ZWJ: return complex ? southeast_asian_mark : extend;
    default: break;
      // clang-format on
  }
  if (script == USCRIPT_HAN) return han;
  if (script == USCRIPT_HIRAGANA) return hiragana;
  if (complex) return southeast_asian;
  return picture ? pictographic : other;
}

BreakClass break_class(UChar32 c) {
  // Filled as characters turn up, so that a node pays only for the scripts that it sees. Racing threads store the same.
  static constinit std::array<std::atomic<BreakClass>, 0x20000> known{};
  if (static_cast<std::size_t>(c) >= known.size()) return look_up_break_class(c);
  BreakClass found = known[c].load(std::memory_order_relaxed);
  if (found == BreakClass::end) known[c].store(found = look_up_break_class(c), std::memory_order_relaxed);
  return found;
}

/// A character of a text, within a budget of UTF-16 units.
class BreakCursor {
 public:
  BreakCursor(std::string_view text, std::size_t at, std::size_t units) : text_(text), next_(at), units_(units) {
    advance();
  }

  void advance() {
    at = next_;
    c = next_ < text_.size() ? utf8::next(text_, next_) : -1;
    const std::size_t size = c > 0xFFFF ? 2 : 1;
    if (size > units_) {
      c = -1;
      next_ = at;
      units_ = 0;
    }
    kind = c < 0 ? BreakClass::end : break_class(c);
    if (c >= 0) units_ -= size;
  }

  /// Moves past the character and those that attach to it.
  void advance_cluster() {
    do {
      advance();
    } while (kind >= BreakClass::extend);
  }

  std::size_t next_at() const { return next_; }

  std::size_t at = 0;
  UChar32 c = -1;
  BreakClass kind = BreakClass::end;

 private:
  std::string_view text_;
  std::size_t next_;
  std::size_t units_;
};

bool is_word_letter(BreakClass kind) { return kind >= BreakClass::letter && kind <= BreakClass::hebrew; }
bool is_word_part(BreakClass kind) { return kind >= BreakClass::letter && kind <= BreakClass::connector; }

/// Rules WB5, WB8 to WB10 and WB13 to WB13b.
bool joins_directly(BreakClass left, BreakClass right) {
  using enum BreakClass;
  return is_word_part(right) && (left == connector || right == connector || (left == katakana) == (right == katakana));
}

/// Rules WB6, WB7, WB7b, WB7c, WB11 and WB12.
bool joins_across(BreakClass left, BreakClass middle, BreakClass right) {
  using enum BreakClass;
  if (middle == double_quote) return left == hebrew && right == hebrew;
  return (middle != mid_number && is_word_letter(left) && is_word_letter(right)) ||
         (middle != mid_letter && left == digit && right == digit);
}

WordMatch match_alphanumeric(BreakCursor cursor) {
  using enum BreakClass;
  const auto bit = [](BreakClass kind) { return 1U << static_cast<int>(kind); };
  unsigned seen = 0;
  std::size_t marks_at = 0;
  for (BreakClass last = cursor.kind;; last = cursor.kind) {
    seen |= bit(last);
    marks_at = cursor.next_at();
    cursor.advance_cluster();
    if (joins_directly(last, cursor.kind)) continue;
    if (cursor.kind < mid_letter || cursor.kind > double_quote) break;
    BreakCursor after = cursor;
    after.advance_cluster();
    const bool joins = joins_across(last, cursor.kind, after.kind);
    // WB7a: a quote may end a Hebrew word.
    if (!joins && (last != hebrew || cursor.kind != single_quote)) break;
    if (last != digit) seen |= bit(letter);
    cursor = after;
    if (!joins_directly(last, cursor.kind)) break;
  }
  // Connectors alone are no word, but a mark after them may start one.
  if (seen == bit(connector)) return {marks_at};
  if (seen == bit(hangul)) return {cursor.at, TokenType::hangul};
  if (seen == bit(katakana)) return {cursor.at, TokenType::katakana};
  return {cursor.at, (seen & ~bit(connector)) == bit(digit) ? TokenType::number : TokenType::alphanumeric};
}

/// Where the emoji sequence at the cursor ends; 0 if there is none.
std::size_t emoji_end(BreakCursor cursor) {
  using enum BreakClass;
  const auto is_picture = [&] { return cursor.kind == pictographic || cursor.kind == pictographic_letter; };
  // Moves past a character and its marks, and returns the last mark.
  const auto skip_marks = [&] {
    UChar32 last = 0;
    for (cursor.advance(); cursor.kind >= extend && cursor.c != text_selector && cursor.c != emoji_selector;
         cursor.advance()) {
      last = cursor.c;
    }
    return last;
  };
  if (cursor.kind == regional_indicator) {
    cursor.advance_cluster();
    if (cursor.kind != regional_indicator) return 0;
    cursor.advance_cluster();
    return cursor.at;
  }
  if (cursor.c == '#' || cursor.c == '*' || (cursor.c >= '0' && cursor.c <= '9')) {
    cursor.advance();
    if (cursor.c == emoji_selector) cursor.advance();
    if (cursor.c != keycap) return 0;
    skip_marks();
    return cursor.at;
  }
  std::size_t last_end = 0;
  for (bool joined = true; joined;) {
    const bool tone = cursor.kind == skin_tone;
    while (cursor.c == zero_width_joiner) cursor.advance();
    if (!tone && !is_picture()) break;
    joined = skip_marks() == zero_width_joiner;
    if (cursor.c == emoji_selector && !tone) {
      cursor.advance();
      joined = cursor.c == zero_width_joiner;
    }
    last_end = cursor.at;
  }
  return last_end;
}

}  // namespace

WordMatch match_word(std::string_view text, std::size_t at, std::size_t max_units) {
  using enum BreakClass;
  BreakCursor cursor(text, at, max_units);
  const BreakClass first = cursor.kind;
  if (is_word_part(first)) {
    const WordMatch word = match_alphanumeric(cursor);
    const bool emoji = (first == digit || first == pictographic_letter) && emoji_end(cursor) >= word.end;
    return emoji ? WordMatch{emoji_end(cursor), TokenType::emoji} : word;
  }
  if (first == han || first == hiragana) {
    cursor.advance_cluster();
    return {cursor.at, first == han ? TokenType::ideographic : TokenType::hiragana};
  }
  if (first == southeast_asian || first == southeast_asian_mark) {
    do {
      cursor.advance_cluster();
    } while (cursor.kind == southeast_asian);
    return {cursor.at, TokenType::southeast_asian};
  }
  if (const std::size_t stop = emoji_end(cursor); stop != 0) return {stop, TokenType::emoji};
  return {utf8::advance(text, at)};
}

}  // namespace troupe
