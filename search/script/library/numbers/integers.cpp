// `Byte`, `Short`, `Integer` and `Long`.

#include <array>
#include <bit>
#include <charconv>

#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {
namespace {

using std::int16_t;
using std::int32_t;
using std::int64_t;
using std::int8_t;

template <class T>
std::make_unsigned_t<T> unsigned_of(T value) {
  return value;
}

template <class T>
std::string radix_text(T value, int radix) {
  std::array<char, 65> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, is_radix(radix) ? radix : 10).ptr};
}

/// `Range` is `T`, or its unsigned twin.
template <class T, class Range = T>
Value parsed_integer(const Call& c) {
  using Limits = std::numeric_limits<Range>;
  const int radix = c.size() > 1 ? c.integer(1) : 10;
  return primitive_value(static_cast<T>(parse_integer(number_text(c, 0), radix, Limits::min(), Limits::max())));
}

template <class T, class Range = T>
constexpr Builtin parsing(std::string_view signatures) {
  return {signatures, no_receiver, parsed_integer<T, Range>, primitive_type<T>};
}

template <class T>
constexpr Builtin decoding(std::string_view signature) {
  using Limits = std::numeric_limits<T>;
  return plain(signature, [](std::string_view text) {
    return static_cast<T>(decode_integer(text, Limits::min(), Limits::max()));
  });
}

template <class T>
T reversed(T value, int group_bits) {
  const std::uint64_t bits = unsigned_of(value);
  std::uint64_t result = 0;
  for (int shift = 0; shift < static_cast<int>(sizeof(T)) * 8; shift += group_bits) {
    result = result << group_bits | (bits >> shift & ((1U << group_bits) - 1));
  }
  return static_cast<T>(result);
}

template <class T>
auto divisor(T value) {
  if (value == 0) fail(arithmetic_exception, "/ by zero");
  return unsigned_of(value);
}

/// What `Integer` and `Long` both have. The signatures lack the name of the class.
template <class T>
constexpr auto wide_methods = std::array{
    plain("max/2", [](T a, T b) { return std::max(a, b); }),
    plain("min/2", [](T a, T b) { return std::min(a, b); }),
    plain("sum/2", [](T a, T b) { return static_cast<T>(unsigned_of(a) + unsigned_of(b)); }),
    plain("signum/1", [](T a) { return sign_of_order(a, T{0}); }),
    plain("compare/2", [](T a, T b) { return sign_of_order(a, b); }),
    plain("compareUnsigned/2", [](T a, T b) { return sign_of_order(unsigned_of(a), unsigned_of(b)); }),
    plain("divideUnsigned/2", [](T a, T b) { return static_cast<T>(unsigned_of(a) / divisor(b)); }),
    plain("remainderUnsigned/2", [](T a, T b) { return static_cast<T>(unsigned_of(a) % divisor(b)); }),
    plain("bitCount/1", [](T a) { return std::popcount(unsigned_of(a)); }),
    plain("numberOfLeadingZeros/1", [](T a) { return std::countl_zero(unsigned_of(a)); }),
    plain("numberOfTrailingZeros/1", [](T a) { return std::countr_zero(unsigned_of(a)); }),
    plain("highestOneBit/1", [](T a) { return static_cast<T>(std::bit_floor(unsigned_of(a))); }),
    plain("lowestOneBit/1", [](T a) { return static_cast<T>(unsigned_of(a) & -unsigned_of(a)); }),
    plain("reverse/1", [](T a) { return reversed(a, 1); }),
    plain("reverseBytes/1", [](T a) { return reversed(a, 8); }),
    plain("rotateLeft/2", [](T a, int32_t bits) { return static_cast<T>(std::rotl(unsigned_of(a), bits & 63)); }),
    plain("rotateRight/2", [](T a, int32_t bits) { return static_cast<T>(std::rotr(unsigned_of(a), bits & 63)); }),
    plain("toString/1", [](T a) { return radix_text(a, 10); }),
    plain("toString/2", [](T a, int32_t radix) { return radix_text(a, radix); }),
    plain("toBinaryString/1", [](T a) { return radix_text(unsigned_of(a), 2); }),
    plain("toOctalString/1", [](T a) { return radix_text(unsigned_of(a), 8); }),
    plain("toHexString/1", [](T a) { return radix_text(unsigned_of(a), 16); }),
    plain("toUnsignedString/1", [](T a) { return radix_text(unsigned_of(a), 10); }),
    plain("toUnsignedString/2", [](T a, int32_t radix) { return radix_text(unsigned_of(a), radix); }),
};

/// Likewise for `Byte` and `Short`.
template <class T>
constexpr auto narrow_methods = std::array{
    plain("compare/2", [](T a, T b) { return a - b; }),
    plain("toString/1", [](T a) { return radix_text(a, 10); }),
    plain("toUnsignedInt/1", [](T a) -> int32_t { return unsigned_of(a); }),
    plain("toUnsignedLong/1", [](T a) -> int64_t { return unsigned_of(a); }),
};

/// And for all four.
template <class T>
constexpr auto integer_members = std::array{
    constant<std::numeric_limits<T>::max()>("MAX_VALUE"),
    constant<std::numeric_limits<T>::min()>("MIN_VALUE"),
    constant<int32_t{sizeof(T)}>("BYTES"),
    constant<int32_t{sizeof(T) * 8}>("SIZE"),
    boxed(plain("valueOf/1", [](T a) { return a; })),
    boxed(parsing<T>("valueOf/2")),
    boxed(decoding<T>("decode/1")),
    hashing<T>("hashCode/1"),
};

constexpr Builtin integer_table[] = {
    parsing<int8_t>("Byte.parseByte/1|Byte.parseByte/2"),
    parsing<int16_t>("Short.parseShort/1|Short.parseShort/2"),
    parsing<int32_t>("Integer.parseInt/1|Integer.parseInt/2"),
    parsing<int64_t>("Long.parseLong/1|Long.parseLong/2"),
    parsing<int32_t, std::uint32_t>("Integer.parseUnsignedInt/1|Integer.parseUnsignedInt/2"),
    parsing<int64_t, std::uint64_t>("Long.parseUnsignedLong/1|Long.parseUnsignedLong/2"),
    plain("Integer.toUnsignedLong/1", [](int32_t a) -> int64_t { return unsigned_of(a); }),
    plain("Short.reverseBytes/1", [](int16_t a) { return reversed(a, 8); }),
};

}  // namespace

std::span<const Builtin> integer_builtins() {
  static const StaticMembers members({{"", integer_table},
                                      {"Byte.", integer_members<int8_t>},
                                      {"Byte.", narrow_methods<int8_t>},
                                      {"Short.", integer_members<int16_t>},
                                      {"Short.", narrow_methods<int16_t>},
                                      {"Integer.", integer_members<int32_t>},
                                      {"Integer.", wide_methods<int32_t>},
                                      {"Long.", integer_members<int64_t>},
                                      {"Long.", wide_methods<int64_t>}});
  return members.table;
}

}  // namespace troupe::painless
