#pragma once

#include <string>
#include <string_view>

#include <unicode/locid.h>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// `java.util.Locale`, without extensions. Its parts are in Java's cases ("zh", "Hant", "TW"), and may be empty.
class Locale final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.Locale";
  static constexpr ObjectClass object_class{java_name, ""};

  /// The texts are static, or in the heap.
  explicit Locale(std::string_view language, std::string_view country = {}, std::string_view variant = {},
                  std::string_view script = {})
      : language(language), country(country), variant(variant), script(script) {}

  static const Locale& root();
  /// What `Locale.getDefault()` gives, on every node: English.
  static const Locale& standard();

  /// As `toLanguageTag`: "de-CH", "und".
  std::string tag() const;
  icu::Locale to_icu() const;

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& meter) const override;
  /// "de_CH".
  std::string to_text(Meter& meter) const override;
  Json to_json(Meter& meter) const override { return to_text(meter); }

  std::string_view language;
  std::string_view country;
  std::string_view variant;
  std::string_view script;
};

}  // namespace troupe::painless
