#pragma once

#include <optional>

#include "base/time/date_fields.hpp"
#include "base/time/time_zone.hpp"

namespace troupe {

/// What is known of a point in time, as Java's `TemporalAccessor`: a zoned date, a time of day, a parsed text.
struct Temporal {
  static Temporal zoned(Instant instant, const TimeZone& zone) {
    const int offset = zone.offset_at(instant.seconds);
    return {CivilTime::from_local({instant.seconds + offset, instant.nanos}), offset, all_date_fields, zone};
  }

  bool has(DateField field) const { return (fields & date_fields(field)) != 0 || is_loose(field); }
  bool is_loose(DateField field) const { return loose != nullptr && loose->has(field); }
  /// Throws for a field that it lacks.
  std::int64_t get(DateField field, WeekRules weeks = {}) const {
    if (is_loose(field)) return (*loose)[field];
    if (!has(field)) throw unsupported_temporal("Unsupported field: {}", field_name(field));
    return field_value(field, time, offset, weeks);
  }
  Instant instant() const {
    return {get(DateField::instant_seconds), static_cast<std::int32_t>(get(DateField::nano_of_second))};
  }
  /// The zone, or else the offset.
  std::optional<TimeZone> zone_or_offset() const {
    if (zone || !has(DateField::offset_seconds)) return zone;
    return TimeZone::fixed(static_cast<int>(checked_field(DateField::offset_seconds, get(DateField::offset_seconds))));
  }

  CivilTime time;
  int offset = 0;
  /// Those that `time` and `offset` answer.
  DateFields fields = 0;
  std::optional<TimeZone> zone = std::nullopt;
  /// More fields, if not null.
  const LooseFields* loose = nullptr;
};

}  // namespace troupe
