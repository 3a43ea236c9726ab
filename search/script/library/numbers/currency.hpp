#pragma once

#include <string>
#include <string_view>

#include "search/script/library/library.hpp"

namespace troupe::painless {

/// `java.util.Currency`.
class Currency final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.Currency";
  static constexpr ObjectClass object_class{java_name, ""};

  /// `code` is of ISO 4217, and lasts as long as the run.
  explicit Currency(std::string_view code) : code(code) {}

  /// -1 for what is no money, such as gold.
  int fraction_digits() const;
  /// `locale` is a language tag.
  std::string symbol(std::string_view locale) const;

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  /// Java's is an address, so any will do.
  std::int32_t hash_code(Meter& meter) const override;
  std::string to_text(Meter& /*meter*/) const override { return std::string(code); }

  std::string_view code;
};

}  // namespace troupe::painless
