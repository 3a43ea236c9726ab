#include "search/script/painless/utf16.hpp"

#include <unicode/utf16.h>

#include <algorithm>
#include <cstdint>

#include "base/bytes.hpp"
#include "base/utf8.hpp"
#include "base/wtf8.hpp"
#include "search/script/painless/limits.hpp"

namespace troupe::painless {
namespace {

/// How many of the first `most` bytes can be passed as ASCII, eight at a time.
std::size_t ascii_words(std::string_view text, std::size_t most) {
  std::size_t size = 0;
  while (size + 8 <= most && (load<std::uint64_t>(text.data() + size) & 0x8080808080808080) == 0) size += 8;
  return size;
}

bool has_half(std::string_view text) {
  for (std::size_t at = text.find('\xED'); at != std::string_view::npos; at = text.find('\xED', at + 1)) {
    if (U_IS_SURROGATE(wtf8::at(text, at))) return true;
  }
  return false;
}

}  // namespace

std::size_t unit_count(std::string_view text) {
  const std::size_t ascii = ascii_words(text, text.size());
  return ascii + utf8::utf16_length(text.substr(ascii));
}

std::size_t byte_offset(std::string_view text, std::size_t index) {
  std::size_t offset = ascii_words(text, std::min(index, text.size()));
  for (std::size_t count = offset; offset < text.size() && (count < index || utf8::utf16_units(text[offset]) == 0);
       ++offset) {
    count += utf8::utf16_units(text[offset]);
  }
  return offset;
}

std::u16string to_units(std::string_view text) {
  std::u16string units(text.size(), 0);
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size();) {
    const UChar32 code = wtf8::next(text, at);
    U16_APPEND_UNSAFE(units, size, code);
  }
  units.resize(size);
  return units;
}

std::string from_units(std::u16string_view units) {
  std::string text(units.size() * 3, 0);
  std::size_t size = 0;
  for (std::size_t at = 0; at < units.size();) {
    UChar32 code = 0;
    U16_NEXT(units, at, units.size(), code);
    U8_APPEND_UNSAFE(text, size, code);
  }
  text.resize(size);
  return text;
}

int compare_units(std::string_view a, std::string_view b) {
  std::size_t same = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  if (same == a.size() || same == b.size()) return static_cast<int>(unit_count(a) - unit_count(b));
  same = utf8::prefix(a, same).size();
  const std::u16string left = to_units(a.substr(same, 7));
  const std::u16string right = to_units(b.substr(same, 7));
  if (left[0] != right[0]) return left[0] - right[0];
  return left.size() > 1 && right.size() > 1 ? left[1] - right[1] : static_cast<int>(unit_count(a) - unit_count(b));
}

std::string with_pairs_joined(std::string text) {
  if (has_half(text)) text = from_units(to_units(text));
  return text;
}

std::string well_formed(std::string text, char16_t substitute) {
  if (!has_half(text)) return text;
  const std::string joined = with_pairs_joined(std::move(text));
  std::string out;
  for (std::size_t at = 0; at < joined.size();) {
    const UChar32 code = wtf8::next(joined, at);
    wtf8::append(out, U_IS_SURROGATE(code) ? substitute : code);
  }
  return out;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

void check_text_size(std::size_t bytes) {
  if (bytes > max_heap_bytes) fail(limit_error, "A text is too long for the memory that the script may use.");
}

}  // namespace troupe::painless
