#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/time/date_fields.hpp"

namespace troupe {

class ZoneNames;

/// As Java's, in its order.
enum class TextStyle : std::uint8_t { full, full_standalone, brief, brief_standalone, narrow, narrow_standalone };
enum class FormatStyle : std::uint8_t { full, lengthy, medium, brief };

/// A named part of the day, such as "in the morning", in minutes from midnight.
struct DayPeriod {
  bool contains(std::int64_t minute) const { return floor_mod(minute - start, 1440) < length; }

  std::string name;
  int start = 0;
  int length = 0;
};

/// What a locale calls the parts of a date, and how it counts weeks, from ICU's copy of the CLDR. Owns nothing, as the
/// data of a locale is loaded once; thread-safe.
class DateLocale {
 public:
  /// Java's root locale, which has short English names, and in OpenSearch, ISO weeks.
  DateLocale();
  /// "de", "ko_KR", "zh-Hant". An unknown language is the root's.
  explicit DateLocale(std::string_view id);

  WeekRules weeks() const { return weeks_; }
  bool is_root() const;

  /// Of the values of a field, from its least. Empty for a field that has only numbers.
  std::span<const std::string> names(DateField field, TextStyle style) const;
  /// The shortest come first, so the first that contains a minute names it.
  std::span<const DayPeriod> day_periods(TextStyle style) const;
  /// What stands before an offset: "GMT".
  std::string_view gmt() const;
  /// For a date, a time or both.
  std::string pattern(std::optional<FormatStyle> date, std::optional<FormatStyle> time) const;
  const ZoneNames& zone_names() const;

 private:
  struct Texts;
  class Data;

  Data* data_;
  WeekRules weeks_;
};

}  // namespace troupe
