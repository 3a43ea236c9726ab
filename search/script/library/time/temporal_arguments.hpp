#pragma once

// Putting dates and times together from the arguments of a call.

#include "search/script/library/time/time_library.hpp"

namespace troupe::painless {

inline Value clock_value(const Call& c, TemporalKind kind, const CivilTime& time, const TimeZone& zone = {}) {
  return temporal_value(c, TemporalObject::at_clock(kind, time, zone));
}

inline Value instant_value(const Call& c, TemporalKind kind, Instant time, const TimeZone& zone = {}) {
  return temporal_value(c, TemporalObject::at_instant(kind, time, zone));
}

inline CivilTime civil_at(const Call& c, std::size_t index, TemporalKind kind) {
  return temporal_as(kind, c[index]).civil();
}

inline CivilTime joined(const CivilTime& date, const CivilTime& time) {
  return {date.year, date.month, date.day, time.hour, time.minute, time.second, time.nanos};
}

/// From the arguments `first` to `end`: the hour, the minute, and perhaps the second and the nanosecond.
inline CivilTime with_time_parts(const Call& c, CivilTime date, std::size_t first, std::size_t end) {
  const auto part = [&](std::size_t place, DateField field) {
    return first + place < end ? static_cast<int>(checked_field(field, c.integer(first + place))) : 0;
  };
  date.hour = part(0, DateField::hour_of_day);
  date.minute = part(1, DateField::minute_of_hour);
  date.second = part(2, DateField::second_of_minute);
  date.nanos = part(3, DateField::nano_of_second);
  return date;
}

/// The last argument, for a class that has a zone or an offset.
inline TimeZone last_zone(const Call& c, TemporalKind kind) {
  if (kind == TemporalKind::zoned) return zone_at(c, c.size() - 1);
  return kind == TemporalKind::offset_date_time || kind == TemporalKind::offset_time ? offset_of(c[c.size() - 1])
                                                                                     : TimeZone();
}

}  // namespace troupe::painless
