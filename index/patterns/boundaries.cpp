#include "index/patterns/boundaries.hpp"

#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include "base/wtf8.hpp"
#include "index/patterns/properties.hpp"
#include "index/patterns/source.hpp"

namespace troupe::regex {

bool Boundaries::holds(Anchor anchor, int flags, std::size_t at) {
  const bool at_end = at == text_.size();
  switch (anchor) {
    case Anchor::text_start:
      return at == 0;
    case Anchor::text_end:
      return at_end;
    case Anchor::line_start:
      return !at_end && !splits_line_break(at, flags) &&
             (at == 0 || ends_line(wtf8::at(text_, wtf8::previous(text_, at)), flags));
    case Anchor::line_end:
      return at_end || line_break_size(at, flags) != 0;
    case Anchor::last_line_end:
      return at_end || at + line_break_size(at, flags) == text_.size();
    case Anchor::last_match:
      return at == last_match_end;
    case Anchor::word_edge:
    case Anchor::no_word_edge: {
      const bool after_word = at > 0 && is_in_word(wtf8::previous(text_, at), flags);
      return (after_word != (!at_end && is_in_word(at, flags))) == (anchor == Anchor::word_edge);
    }
    default:
      return at == 0 || at_end || ubrk_isBoundary(graphemes_of(text_), static_cast<std::int32_t>(at)) != 0;
  }
}

std::size_t Boundaries::grapheme_end(std::size_t at) {
  const std::size_t size = ubrk_next(graphemes_of(text_.substr(at)));
  steps_.spend(size);
  return at + size;
}

bool Boundaries::splits_line_break(std::size_t at, int flags) const {
  return at > 0 && text_[at - 1] == '\r' && text_[at] == '\n' && ends_line('\r', flags);
}

std::size_t Boundaries::line_break_size(std::size_t at, int flags) const {
  std::size_t after = at;
  if (!ends_line(wtf8::next(text_, after), flags) || splits_line_break(at, flags)) return 0;
  return text_.substr(at).starts_with("\r\n") ? 2 : after - at;
}

bool Boundaries::is_in_word(std::size_t at, int flags) {
  UChar32 code = wtf8::at(text_, at);
  if (code < 128) return absl::ascii_isalnum(code) || code == '_';
  if ((flags & RegexFlag::unicode_classes) != 0) return unicode_word_characters().contains(code) != 0;
  // Of the rest, only an accent on a letter or digit counts, and that letter may be of any script.
  const std::size_t start = at;
  for (; at > 0 && u_charType(code) == U_NON_SPACING_MARK; code = wtf8::at(text_, at)) {
    steps_.spend();
    at = wtf8::previous(text_, at);
  }
  return at != start && u_isalnum(code) != 0;
}

UBreakIterator* Boundaries::graphemes_of(std::string_view text) {
  steps_.spend(50);
  UErrorCode status = U_ZERO_ERROR;
  if (graphemes_.isNull() != 0) graphemes_.adoptInstead(ubrk_open(UBRK_CHARACTER, "", nullptr, 0, &status));
  const icu::LocalUTextPointer view(
      utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status));
  if (U_SUCCESS(status) != 0) ubrk_setUText(graphemes_.getAlias(), view.getAlias(), &status);
  if (U_FAILURE(status) != 0) throw illegal_state("cannot find graphemes: {}", u_errorName(status));
  return graphemes_.getAlias();
}

}  // namespace troupe::regex
