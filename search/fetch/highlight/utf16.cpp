#include "search/fetch/highlight/utf16.hpp"

#include <unicode/unistr.h>
#include <unicode/utf16.h>

#include <algorithm>

#include "base/utf8.hpp"

namespace troupe {

Utf16Text::Utf16Text(std::string_view text) {
  if (utf8::is_ascii(text)) {
    units_.reserve(text.size());
    for_each_piece(text, [&](std::string_view piece) {
      units_.resize(units_.size() + piece.size());
      std::ranges::copy(piece, units_.end() - std::ssize(piece));
    });
    return;
  }
  units_.reserve(utf8::utf16_length(text));
  offsets_.reserve(text.size() + 1);
  for (std::size_t at = 0; at < text.size();) {
    const UChar32 code = utf8::next(text, at);
    offsets_.resize(at, size());
    utf8::for_each_utf16_unit(code, [&](char16_t unit) { units_ += unit; });
  }
  offsets_.push_back(size());
}

std::int32_t Utf16Text::offset_of(std::size_t byte) const {
  if (offsets_.empty()) return static_cast<std::int32_t>(std::min(byte, units_.size()));
  return offsets_[std::min(byte, offsets_.size() - 1)];
}

std::string Utf16Text::utf8(std::int32_t from, std::int32_t to) const {
  if (from < size() && U16_IS_TRAIL(units_[from])) --from;
  if (to < size() && U16_IS_TRAIL(units_[to])) --to;
  std::string text;
  if (offsets_.empty() && to - from <= std::int32_t{piece_bytes}) {
    text.resize(std::max(to - from, 0));
    std::copy_n(units_.data() + std::min(from, size()), text.size(), text.data());
    return text;
  }
  for (std::int32_t end = from; from < to; from = end) {
    end = from + std::min<std::int32_t>(to - from, piece_bytes);
    if (end < to && U16_IS_TRAIL(units_[end])) --end;
    make_room(text, end - from);
    icu::UnicodeString(false, units_.data() + from, end - from).toUTF8String(text);
    if (end < to) checkpoint();
  }
  return text;
}

}  // namespace troupe
