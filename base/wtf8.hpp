#pragma once

// WTF-8 is UTF-8 in which half a surrogate pair may stand alone, as in Java's strings.

#include <unicode/utf8.h>

#include <bit>
#include <cstddef>
#include <string_view>

#include "base/utf8.hpp"

namespace troupe::wtf8 {

/// The code point at `at`, which moves past it. A sequence that is cut short reads as U+FFFD.
inline UChar32 next(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0x80) return lead;
  const int size = std::countl_one(lead);
  if (size < 2 || size > 4) return 0xFFFD;
  UChar32 code = lead & (0x7F >> size);
  for (int i = 1; i < size; ++i) {
    if (at == text.size() || !U8_IS_TRAIL(text[at])) return 0xFFFD;
    code = code << 6 | (text[at++] & 0x3F);
  }
  return code <= 0x10FFFF ? code : 0xFFFD;
}

inline UChar32 at(std::string_view text, std::size_t offset) { return next(text, offset); }

/// Where the code point that ends at `offset` starts.
inline std::size_t previous(std::string_view text, std::size_t offset) {
  const std::size_t floor = offset > U8_MAX_LENGTH ? offset - U8_MAX_LENGTH : 0;
  for (--offset; offset > floor && U8_IS_TRAIL(text[offset]);) --offset;
  return offset;
}

using utf8::append;

}  // namespace troupe::wtf8
