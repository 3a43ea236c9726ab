#pragma once

#include "search/script/library/time/legacy/calendar_fields.hpp"
#include "search/script/library/time/legacy/legacy.hpp"

namespace troupe::painless {

/// `GregorianCalendar`. It holds a moment and fields, and works out either from the other only when it is needed. When
/// that happens shows in the results, so it happens when it does in Java.
class Calendar final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.GregorianCalendar";
  static constexpr ObjectClass object_class{java_name, "Calendar Comparable"};
  using Field = CalendarFields::Field;

  Calendar(std::int64_t millis, const LegacyZone& zone, WeekRules weeks);

  /// Throws unless Java has a field of this number.
  static Field field_numbered(std::int32_t number);

  /// These take the fields that were set into account, and throw if they make no date and `lenient` is off.
  std::int64_t resolve();
  std::int32_t get(Field field);
  std::int32_t week_year();
  void add(Field field, std::int32_t amount);
  void roll(Field field, std::int32_t amount);

  /// These do so leniently, and change nothing.
  std::int64_t millis() const { return settled().millis_; }
  std::int32_t actual_maximum(Field field) const;
  std::int32_t weeks_in_week_year() const;

  void set_millis(std::int64_t millis);
  /// Nothing is worked out until it is asked for, so the day may be set before its month.
  void set(Field field, std::int64_t value);
  void clear(Field field);
  void clear();
  /// `year` is of the present era, and `day_of_week` is `UCAL_SUNDAY` or another.
  void set_week_date(std::int64_t year, std::int64_t week, std::int32_t day_of_week);

  const LegacyZone& zone() const { return zone_; }
  /// Keeps the moment if a field is read next, and the wall clock if one is set.
  void set_zone(const LegacyZone& zone);
  WeekRules weeks() const { return weeks_; }
  void set_weeks(WeekRules weeks);

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& meter) const override;
  int compare_to(const Object& other) const override;
  Json to_json(Meter& meter) const override { return LegacyDate(millis()).to_json(meter); }

  bool lenient = true;

 private:
  enum class State : std::uint8_t {
    /// The fields were changed, and the moment is out of date.
    edited,
    /// The fields show the moment, but still tell which were set.
    resolved,
    /// The fields show the moment in an earlier zone.
    rezoned,
    /// All fields are derived from the moment.
    complete,
  };

  // calendar.cpp
  static std::int64_t checked_millis(Wide millis);
  void complete() { set_millis(resolve()); }
  Calendar settled() const;
  int offset() const { return zone_.offset_at(millis_); }
  /// On the wall clock.
  std::int64_t day() const { return floor_div(floor_div(millis_, 1000) + offset(), seconds_per_day); }
  void show_moment();
  void set_year(std::int64_t signed_year);
  void set_day(std::int64_t day);
  std::int32_t weeks_in(std::int64_t year) const;

  // calendar_arithmetic.cpp
  void keep_day_in_month();
  void add_on_wall_clock(std::int64_t millis);
  void roll_hour(Field field, std::int32_t amount);
  void roll_week_of_year(std::int32_t amount);
  void roll_in_month(Field field, std::int32_t amount);

  std::int64_t millis_ = 0;
  LegacyZone zone_;
  WeekRules weeks_;
  CalendarFields fields_;
  State state_ = State::complete;
};

}  // namespace troupe::painless
