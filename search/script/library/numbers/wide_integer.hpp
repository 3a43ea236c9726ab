#pragma once

// Integers of any size up to a limit, which keeps each operation on them within a millisecond or so.

#include <boost/multiprecision/cpp_int.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

using WideInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/// Nearly 10,000 digits.
constexpr std::int64_t max_integer_bits = 32768;

/// Throws past the limit.
void check_integer_bits(std::int64_t bits);
/// Of its size; 0 for zero.
std::int64_t magnitude_bits(const WideInteger& number);
/// Pays for one operation on `number`, and throws if that is too large.
void spend_on(const WideInteger& number, Meter& meter);
WideInteger checked_power(const WideInteger& base, std::int64_t exponent);

/// Takes the digits at the start of `text`, of any script, and appends them to `number`. Returns how many.
std::int64_t take_digits(std::string_view& text, int radix, WideInteger& number);
std::string integer_text(const WideInteger& number, int radix = 10);

/// In two's complement.
std::int64_t low_bits_of(const WideInteger& number);
/// Throws unless `number` fits the integral `type`.
Value exact_value(const WideInteger& number, Type type);
/// As `BigInteger.hashCode`.
std::uint32_t integer_hash(const WideInteger& number);

/// A `WideInteger` in a script's heap.
class StoredInteger {
 public:
  StoredInteger() = default;
  StoredInteger(const WideInteger& number, Heap& heap);

  WideInteger load() const;

 private:
  std::span<const boost::multiprecision::limb_type> limbs_;
  bool negative_ = false;
};

}  // namespace troupe::painless
