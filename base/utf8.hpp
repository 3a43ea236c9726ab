#pragma once

// Reading, writing, counting and cutting UTF-8. Any bytes are safe to pass. Stored terms and the routing of ids depend
// on how ill-formed ones read, so that never changes. For text that may hold halves of surrogate pairs, see wtf8.hpp.
//
// Whatever reads or writes a long text through these reaches a checkpoint for each piece of it.

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/pacing.hpp"

namespace troupe::utf8 {

constexpr char32_t last_code_point = 0x10FFFF;

/// The code point at `at`, which is before the end and moves past it. Each maximal part of an ill-formed sequence, as
/// Unicode defines that, reads as U+FFFD. A surrogate is ill-formed.
inline UChar32 next(std::string_view text, std::size_t& at) {
  pace_at(at);
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(text.data(), at, text.size(), code);
  return code;
}

/// As `next`, but what is ill-formed reads as a negative number.
inline UChar32 next_or_negative(std::string_view text, std::size_t& at) {
  pace_at(at);
  UChar32 code = 0;
  U8_NEXT(text.data(), at, text.size(), code);
  return code;
}

/// The offset `count` code points after `at`, or the end.
inline std::size_t advance(std::string_view text, std::size_t at, std::size_t count = 1) {
  for (; count > 0 && at < text.size(); --count) next(text, at);
  return at;
}

inline std::u32string code_points(std::string_view text) {
  std::u32string codes;
  for (std::size_t at = 0; at < text.size();) codes += static_cast<char32_t>(next(text, at));
  return codes;
}

/// Takes any number below 2^21, surrogates too; the bytes order as the numbers do.
inline void append(std::string& out, UChar32 code) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  append_paced(out, {bytes.data(), size});
}

inline bool is_ascii(std::string_view text) {
  unsigned char all = 0;
  for_each_piece(text, [&](std::string_view piece) {
    for (const char c : piece) all |= c;
  });
  return all < 0x80;
}

inline bool is_valid(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (next_or_negative(text, at) < 0) return false;
  }
  return true;
}

/// The number of code points. It counts the bytes that start one, without decoding.
inline std::size_t length(std::string_view text) {
  std::size_t count = 0;
  for_each_piece(text, [&](std::string_view piece) {
    count += std::ranges::count_if(piece, [](char c) { return !U8_IS_TRAIL(c); });
  });
  return count;
}

/// The first offset from `at` on that is not within a code point, or the end.
inline std::size_t boundary_from(std::string_view text, std::size_t at) {
  while (at < text.size() && U8_IS_TRAIL(text[at])) ++at;
  return std::min(at, text.size());
}

/// The longest start of `text` that has at most `bytes` bytes and splits no code point.
inline std::string_view prefix(std::string_view text, std::size_t bytes) {
  if (bytes >= text.size()) return text;
  while (bytes > 0 && U8_IS_TRAIL(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

// Java counts in UTF-16 units, and so do OpenSearch's limits, offsets and hashes.

/// The units of the code point that starts with `byte`; 0 for a byte that continues one.
inline int utf16_units(char byte) {
  return static_cast<int>(!U8_IS_TRAIL(byte)) + static_cast<int>(static_cast<unsigned char>(byte) >= 0xF0);
}

inline std::size_t utf16_length(std::string_view text) {
  std::size_t units = 0;
  for_each_piece(text, [&](std::string_view piece) {
    for (const char byte : piece) units += utf16_units(byte);
  });
  return units;
}

/// The longest start of `text` that has at most `units` units.
inline std::string_view utf16_prefix(std::string_view text, std::size_t units) {
  std::size_t end = 0;
  for (std::size_t at = 0, used = 0; at < text.size(); end = at) {
    used += next(text, at) > 0xFFFF ? 2 : 1;
    if (used > units) break;
  }
  return text.substr(0, end);
}

/// Calls `take` with the one or two units of a code point.
template <class Take>
void for_each_utf16_unit(UChar32 code, Take&& take) {
  if (U_IS_BMP(code)) {
    take(static_cast<char16_t>(code));
  } else {
    take(U16_LEAD(code));
    take(U16_TRAIL(code));
  }
}

inline std::u16string to_utf16(std::string_view text) {
  std::u16string units;
  for (std::size_t at = 0; at < text.size();) {
    for_each_utf16_unit(next(text, at), [&](char16_t unit) { units += unit; });
  }
  return units;
}

}  // namespace troupe::utf8
