#pragma once

#include <optional>

#include "base/time/date_locale.hpp"
#include "base/time/temporal.hpp"
#include "base/time/zone_names.hpp"

namespace troupe {

/// What to make of February 30, as Java's `ResolverStyle`: an error, February's last day, or a day of March.
enum class ResolverStyle : std::uint8_t { strict, smart, lenient };

/// What a text says, as Java's `Parsed`.
struct ParsedDate {
  /// Makes a date and a time of the fields that determine one, and checks the others against them. Throws Java's error.
  /// Fields that determine nothing stay as they are, unchecked; when strict, so does a year of an unstated era.
  void resolve(ResolverStyle style);
  /// Points to this.
  Temporal temporal() const { return {time, 0, resolved, zone, &fields}; }
  /// Of `time` in `where`. Where the clock shows it twice, the offset or the zone's name tells which is meant.
  Instant instant_in(const TimeZone& where) const;

  LooseFields fields;
  std::optional<TimeZone> zone;
  std::optional<ZoneNameKind> zone_name_kind;
  const DayPeriod* period = nullptr;
  WeekRules weeks;

  /// `calendar_fields` once `time` has a date, and `clock_fields` once it has a time of day.
  DateFields resolved = 0;
  CivilTime time;
};

// The halves of `ParsedDate::resolve`. Each takes the fields that it uses.

std::optional<CivilTime> resolve_day(LooseFields& fields, ResolverStyle style, WeekRules weeks);
/// Nanoseconds from midnight. Unless strict, they may lead into another day.
std::optional<std::int64_t> resolve_clock(LooseFields& fields, ResolverStyle style, const DayPeriod* period);

/// Adds the value that another field implies, and throws if it contradicts the text.
void derive_field(LooseFields& fields, DateField field, std::int64_t value);
/// Takes a field, and throws if it is out of range. When lenient, only what could overflow is.
std::int64_t take_checked(LooseFields& fields, DateField field, ResolverStyle style);

}  // namespace troupe
