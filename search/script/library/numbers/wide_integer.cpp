#include "search/script/library/numbers/wide_integer.hpp"

#include <algorithm>
#include <charconv>

#include "search/script/library/numbers/number_syntax.hpp"

namespace troupe::painless {
namespace {

/// Digits are converted in groups whose value stays below this.
constexpr std::uint64_t digit_group_limit = std::uint64_t{1} << 57;

}  // namespace

void check_integer_bits(std::int64_t bits) {
  if (bits > max_integer_bits) {
    fail(limit_error, fmt::format("A BigInteger or BigDecimal may have {} bits.", max_integer_bits));
  }
}

std::int64_t magnitude_bits(const WideInteger& number) { return number == 0 ? 0 : std::int64_t{msb(abs(number))} + 1; }

void spend_on(const WideInteger& number, Meter& meter) {
  const std::size_t limbs = number.backend().size();
  check_integer_bits(static_cast<std::int64_t>(limbs * sizeof(boost::multiprecision::limb_type) * 8));
  meter.spend(30 + limbs * limbs);
}

WideInteger checked_power(const WideInteger& base, std::int64_t exponent) {
  check_integer_bits((magnitude_bits(base) - 1) * exponent);
  return pow(base, static_cast<unsigned>(exponent));
}

std::int64_t take_digits(std::string_view& text, int radix, WideInteger& number) {
  for (std::int64_t count = 0;;) {
    std::uint64_t group = 0;
    std::uint64_t weight = 1;
    for (int digit = 0; weight < digit_group_limit && (digit = take_digit(text, radix)) >= 0; ++count) {
      group = group * radix + digit;
      weight *= radix;
    }
    if (weight == 1) return count;
    number = number * weight + group;
    check_integer_bits(magnitude_bits(number));
  }
}

std::string integer_text(const WideInteger& number, int radix) {
  std::uint64_t weight = 1;
  int width = 0;
  for (; weight < digit_group_limit; ++width) weight *= radix;
  std::string backwards;
  for (WideInteger rest = abs(number), quotient, remainder; rest != 0; rest = quotient) {
    divide_qr(rest, WideInteger(weight), quotient, remainder);
    auto group = remainder.convert_to<std::uint64_t>();
    for (int i = 0; i < width && (group != 0 || quotient != 0); ++i, group /= radix) {
      backwards += "0123456789abcdefghijklmnopqrstuvwxyz"[group % radix];
    }
  }
  if (number <= 0) backwards += number == 0 ? '0' : '-';
  return {backwards.rbegin(), backwards.rend()};
}

std::int64_t low_bits_of(const WideInteger& number) {
  const auto low = (abs(number) & UINT64_MAX).convert_to<std::uint64_t>();
  return static_cast<std::int64_t>(number < 0 ? -low : low);
}

Value exact_value(const WideInteger& number, Type type) {
  const Value value = cast_number(Value::of_long(low_bits_of(number)), type);
  if (number != value.bits) fail(arithmetic_exception, fmt::format("out of {} range", type_name(type)));
  return value;
}

std::uint32_t integer_hash(const WideInteger& number) {
  std::vector<std::uint32_t> words;
  export_bits(number, std::back_inserter(words), 32);
  std::uint32_t hash = 0;
  for (const std::uint32_t word : words) hash = hash * 31 + word;
  return number < 0 ? -hash : hash;
}

StoredInteger::StoredInteger(const WideInteger& number, Heap& heap) : negative_(number < 0) {
  const std::size_t size = number.backend().size();
  auto* limbs = std::pmr::polymorphic_allocator<boost::multiprecision::limb_type>(&heap).allocate(size);
  limbs_ = {limbs, std::copy_n(number.backend().limbs(), size, limbs)};
}

WideInteger StoredInteger::load() const {
  WideInteger number;
  if (limbs_.empty()) return number;
  number.backend().resize(limbs_.size(), limbs_.size());
  std::ranges::copy(limbs_, number.backend().limbs());
  if (negative_) number.backend().negate();
  return number;
}

}  // namespace troupe::painless
