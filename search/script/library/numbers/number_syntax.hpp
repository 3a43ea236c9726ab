#pragma once

// Numbers as Java's boxed classes read and write them.

#include <cstdint>
#include <string>
#include <string_view>

#include "search/script/library/library.hpp"

namespace troupe::painless {

constexpr bool is_radix(int radix) { return radix >= 2 && radix <= 36; }

[[noreturn]] void fail_number(std::string_view text, int radix = 10);
/// The argument at `index`. Null is no number either.
std::string_view number_text(const Call& c, std::size_t index);
/// Takes a digit of any script from the start of `text`; -1, and nothing is taken, if there is none.
int take_digit(std::string_view& text, int radix = 10);
/// Takes a sign, if there is one, and says whether it was a minus.
bool take_sign(std::string_view& text);

/// Throws unless `text` is a sign and digits, from `least` to `most`. Gives the number's low 64 bits.
std::uint64_t parse_integer(std::string_view text, int radix, std::int64_t least, std::uint64_t most);
/// The same, where "0x" or "#" after the sign stands for the radix 16, and "0" for 8.
std::uint64_t decode_integer(std::string_view text, std::int64_t least, std::uint64_t most);
template <class T>
T parse_real(std::string_view text);

/// As `Double.toHexString` and `Float.toHexString`.
template <class T>
std::string hex_text(T value);

}  // namespace troupe::painless
