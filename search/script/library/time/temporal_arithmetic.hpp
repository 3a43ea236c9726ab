#pragma once

// Units, fields and amounts of time, and what they do to a date. All throw Java's exceptions.

#include "search/script/library/time/time_library.hpp"

namespace troupe::painless {

// The classes that count in a unit, as receivers of methods.
constexpr const char* of_days = "LocalDate LocalDateTime ZonedDateTime OffsetDateTime";
constexpr const char* of_months = "LocalDate LocalDateTime ZonedDateTime OffsetDateTime YearMonth";
constexpr const char* of_years = "LocalDate LocalDateTime ZonedDateTime OffsetDateTime YearMonth Year";
constexpr const char* of_hours = "LocalTime LocalDateTime ZonedDateTime OffsetDateTime OffsetTime";
constexpr const char* of_seconds = "Instant LocalTime LocalDateTime ZonedDateTime OffsetDateTime OffsetTime";
constexpr const char* with_day_of_month = "LocalDate LocalDateTime ZonedDateTime OffsetDateTime MonthDay";

/// `ChronoUnit` in its order, then those of `IsoFields`.
enum class TimeUnit : std::uint8_t {
  nanos,
  micros,
  millis,
  seconds,
  minutes,
  hours,
  half_days,
  days,
  weeks,
  months,
  years,
  decades,
  centuries,
  millennia,
  eras,
  forever,
  week_based_years,
  quarters,
};

TimeUnit unit_at(const Call& call, std::size_t index);
Value unit_value(TimeUnit unit);
/// From months up, an average.
Wide unit_nanos(TimeUnit unit);
[[noreturn]] void fail_unit(TimeUnit unit);

/// A `TemporalField`.
struct RuledField {
  bool operator==(const RuledField&) const = default;

  DateField field = DateField::year;
  WeekRules weeks = {};
};

RuledField field_at(const Call& call, std::size_t index);
/// What a step of the field is.
TimeUnit base_unit(DateField field);
ValueRange range_in(const Temporal& temporal, RuledField field);

bool supports(const TemporalObject& temporal, TimeUnit unit);
/// Days and longer units move the wall clock; shorter ones move the instant.
TemporalObject plus(const TemporalObject& temporal, Wide amount, TimeUnit unit);
TemporalObject with_field(const TemporalObject& temporal, RuledField field, std::int64_t value);
TemporalObject truncated(const TemporalObject& temporal, TimeUnit unit);
/// Whole units. `end` is first made of the class of `start`.
Wide units_between(const TemporalObject& start, const TemporalObject& end, TimeUnit unit);
/// As `with(TemporalAdjuster)`, for the adjuster at `index` of the call.
Value adjusted(const Call& call, const TemporalObject& temporal, std::size_t index);

/// A `TemporalAmount`.
class Amount : public Object {
 public:
  static constexpr std::string_view java_name = "java.time.temporal.TemporalAmount";

  /// `sign` is 1 or -1.
  virtual TemporalObject added_to(const TemporalObject& temporal, int sign) const = 0;
  Json to_json(Meter& meter) const override { return to_text(meter); }

 protected:
  ~Amount() = default;
};

/// The `List` of those units.
Value unit_list(const Call& call, std::initializer_list<TimeUnit> units);
Value duration_value(const Call& call, Wide nanos);

}  // namespace troupe::painless
