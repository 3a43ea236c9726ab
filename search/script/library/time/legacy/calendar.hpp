#pragma once

#include <unicode/gregocal.h>

#include "search/script/library/time/legacy/legacy.hpp"

namespace troupe::painless {

/// `GregorianCalendar`, which is Julian before October 1582. ICU's class of that name has the same fields, under the
/// same numbers, and the same rules; it is asked about the wall clock, and the zone is applied here.
class Calendar final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.GregorianCalendar";
  static constexpr ObjectClass object_class{java_name, "Calendar Comparable"};
  using Field = UCalendarDateFields;

  Calendar(std::int64_t millis, const LegacyZone& zone, WeekRules weeks) : zone(zone), weeks(weeks), millis_(millis) {}

  /// Throws unless Java has a field of this number.
  static Field field_numbered(std::int32_t number);

  /// These take the fields that were set into account, and throw if they make no date and `lenient` is off.
  std::int64_t millis() const;
  std::int32_t get(Field field);
  std::int32_t week_year();
  std::int32_t actual_maximum(Field field) const;
  void add(Field field, std::int32_t amount);
  void roll(Field field, std::int32_t amount);

  void set_millis(std::int64_t millis);
  /// Nothing is worked out until it is asked for, so the day may be set before its month. No value clears the field.
  void set(Field field, std::optional<std::int32_t> value);
  void clear();
  /// `day_of_week` is `UCAL_SUNDAY` or another.
  void set_week_date(std::int32_t year, std::int32_t week, std::int32_t day_of_week);

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  int compare_to(const Object& other) const override;
  Json to_json(Meter& meter) const override { return LegacyDate(millis()).to_json(meter); }

  LegacyZone zone;
  WeekRules weeks;
  bool lenient = true;

 private:
  struct Change {
    Field field = UCAL_ERA;
    std::optional<std::int32_t> value;
  };

  /// This thread's calendar of ICU, showing the wall clock with the pending changes.
  icu::Calendar& wall_clock() const;
  std::int64_t millis_shown_by(const icu::Calendar& clock, std::optional<int> preferred_offset) const;
  int offset() const { return zone.offset_at(millis_); }

  std::int64_t millis_;
  bool cleared_ = false;
  /// In order, and at most one for each field.
  std::array<Change, UCAL_ZONE_OFFSET> changes_;
  std::size_t change_count_ = 0;
};

}  // namespace troupe::painless
