#pragma once

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/wtf8.hpp"

namespace troupe::utf8 {

/// The code point at `at`, which moves past it. Bytes that are not UTF-8 read as U+FFFD.
inline UChar32 next(std::string_view text, std::size_t& at) {
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(text.data(), at, text.size(), c);
  return c;
}

using wtf8::append;

inline bool is_ascii(std::string_view text) {
  unsigned char all = 0;
  for (const char c : text) all |= c;
  return all < 0x80;
}

/// The offset `count` code points after `at`, or the end.
inline std::size_t advance(std::string_view text, std::size_t at, std::size_t count = 1) {
  for (; count > 0 && at < text.size(); --count) next(text, at);
  return at;
}

inline std::size_t length(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !U8_IS_TRAIL(c); });
}

/// The length as Java counts it, which is the unit of OpenSearch's limits and offsets.
inline std::size_t utf16_length(std::string_view text) {
  return length(text) + std::ranges::count_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0xF0; });
}

/// The longest start of `text` that has at most `units` UTF-16 units.
inline std::string_view utf16_prefix(std::string_view text, std::size_t units) {
  std::size_t end = 0;
  for (std::size_t at = 0, used = 0; at < text.size(); end = at) {
    used += next(text, at) > 0xFFFF ? 2 : 1;
    if (used > units) break;
  }
  return text.substr(0, end);
}

}  // namespace troupe::utf8
