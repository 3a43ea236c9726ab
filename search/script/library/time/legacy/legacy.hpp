#pragma once

// `Date`, `TimeZone`, `Calendar` and `SimpleDateFormat`, which Java had before `java.time`. All of them can change.

#include "search/script/library/time/time_library.hpp"

namespace troupe::painless {

class NumberSymbols;

class LegacyDate final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.Date";
  static constexpr ObjectClass object_class{java_name, "Comparable"};

  explicit LegacyDate(std::int64_t millis) : millis(millis) {}

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& /*meter*/) const override { return static_cast<std::int32_t>(long_hash(millis)); }
  int compare_to(const Object& other) const override;
  std::string to_text(Meter& meter) const override;
  Json to_json(Meter& meter) const override;

  std::int64_t millis;
};

/// `java.util.TimeZone`.
class LegacyZone final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.TimeZone";
  static constexpr ObjectClass object_class{java_name, ""};

  /// A bare offset becomes one after "GMT".
  explicit LegacyZone(const TimeZone& zone = default_zone(), std::string_view alias = {});

  std::string id() const { return alias.empty() ? zone.id() : std::string(alias); }
  /// The rules for a moment. This class knows none before 1900, and takes today's standard time instead.
  TimeZone rules_at(std::int64_t millis) const;
  /// In seconds.
  int offset_at(std::int64_t millis) const { return rules_at(millis).offset_at(floor_div(millis, 1000)); }

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;

  TimeZone zone;
  /// The three letters that it was asked for by, if any. Static.
  std::string_view alias;
};

/// The fields as a `Calendar` has them. Before 1583 the result points to `julian`.
Temporal legacy_view(std::int64_t millis, const LegacyZone& zone, WeekRules weeks, LooseFields& julian);
/// How `Date` and `SimpleDateFormat` print. `letters` is a pattern of the latter. Without `digits` they are ASCII.
std::string print_legacy_date(std::string_view letters, std::int64_t millis, const TimeZone& zone,
                              const DateLocale& locale, const NumberSymbols* digits = nullptr);

// One for each file.
Package calendar_package();
Package date_symbols_package();
Package legacy_date_package();
Package legacy_zone_package();
Package simple_date_format_package();

}  // namespace troupe::painless
