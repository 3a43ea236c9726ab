#pragma once

#include "search/script/library/library.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/numbers/wide_integer.hpp"

namespace troupe::painless {

class BigInteger final : public BigNumber {
 public:
  static constexpr std::string_view java_name = big_integer_class.name;

  BigInteger(const WideInteger& number, Heap& heap) : stored_(number, heap) {}
  explicit BigInteger(std::string_view digits) : digits_(digits) {}

  static Value make(const Call& c, const WideInteger& number);
  /// Throws unless `text` is a sign and digits.
  static WideInteger parse(std::string_view text, int radix);

  WideInteger number() const { return digits_.empty() ? stored_.load() : parse(digits_, 10); }
  WideInteger number(Meter& meter) const;

  const ObjectClass& java_class() const override { return big_integer_class; }
  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& meter) const override { return static_cast<std::int32_t>(integer_hash(number(meter))); }
  int compare_to(const Object& other) const override;
  std::string to_text(Meter& meter) const override;
  Value to_primitive() const override;

 private:
  std::int64_t low_bits(Meter& meter) const override { return low_bits_of(number(meter)); }

  StoredInteger stored_;
  /// In its place, for a number from JSON.
  std::string_view digits_;
};

}  // namespace troupe::painless
