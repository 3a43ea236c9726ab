#pragma once

#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/numbers/decimal.hpp"

namespace troupe::painless {

class BigDecimal final : public BigNumber {
 public:
  static constexpr std::string_view java_name = big_decimal_class.name;

  BigDecimal(const Decimal& number, Heap& heap) : unscaled_(number.unscaled, heap), scale_(number.scale) {}
  static Value make(const Call& c, const Decimal& number);

  Decimal number() const { return {unscaled_.load(), scale_}; }
  Decimal number(Meter& meter) const;

  const ObjectClass& java_class() const override { return big_decimal_class; }
  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& meter) const override;
  int compare_to(const Object& other) const override;
  std::string to_text(Meter& meter) const override { return number(meter).text(); }
  Json to_json(Meter& meter) const override;
  Value to_primitive() const override;

 private:
  std::int64_t low_bits(Meter& meter) const override;

  StoredInteger unscaled_;
  std::int64_t scale_;
};

class MathContext final : public Object {
 public:
  static constexpr std::string_view java_name = "java.math.MathContext";
  static constexpr ObjectClass object_class{java_name, ""};

  explicit MathContext(Precision precision) : precision(precision) {}

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  /// Java's holds an address, so any will do.
  std::int32_t hash_code(Meter& /*meter*/) const override { return static_cast<std::int32_t>(precision.digits); }
  std::string to_text(Meter& meter) const override;

  Precision precision;
};

}  // namespace troupe::painless
