#include "base/time/parsed_date.hpp"

#include <algorithm>
#include <bit>

namespace troupe {

void derive_field(LooseFields& fields, DateField field, std::int64_t value) {
  if (fields.add(field, value)) return;
  throw date_error("Conflict found: {0} {1} differs from {0} {2}", field_name(field), fields[field], value);
}

std::int64_t take_checked(LooseFields& fields, DateField field, ResolverStyle style) {
  const std::int64_t value = fields.take(field);
  if (style != ResolverStyle::lenient) return checked_field(field, value);
  const std::int64_t most = std::max<std::int64_t>(field_range(field).max, INT32_MAX);
  return ValueRange::of(-most, most).check(value, field);
}

void ParsedDate::resolve(ResolverStyle style) {
  using enum DateField;
  const auto set_date = [&](const CivilTime& date) {
    if (resolved != 0 && date != time) throw date_error("Conflict found: Fields resolved to two different dates");
    checked_field(year, date.year);
    time = date;
    resolved = calendar_fields;
  };
  if (const auto where = fields.has(instant_seconds) ? temporal().zone_or_offset() : std::nullopt) {
    const Temporal zoned = Temporal::zoned({checked_field(instant_seconds, fields[instant_seconds])}, *where);
    set_date({zoned.time.year, zoned.time.month, zoned.time.day});
    derive_field(fields, second_of_day, zoned.get(second_of_day));
    derive_field(fields, offset_seconds, zoned.offset);
  }
  if (const auto date = resolve_day(fields, style, weeks)) set_date(*date);
  const std::optional<std::int64_t> nanos = resolve_clock(fields, style, period);
  if (nanos) {
    const CivilTime clock = CivilTime::from_local(Instant::from_nanos(floor_mod(*nanos, nanos_per_day)));
    time = {time.year, time.month, time.day, clock.hour, clock.minute, clock.second, clock.nanos};
    resolved |= clock_fields;
  }

  for (DateFields rest = fields.present & resolved; rest != 0; rest &= rest - 1) {
    const auto field = static_cast<DateField>(std::countr_zero(rest));
    derive_field(fields, field, field_value(field, time, 0, weeks));
  }
  fields.present &= ~resolved;
  if (!nanos) {
    if (fields.has(instant_seconds) || fields.has(second_of_minute)) {
      fields.add(nano_of_second, 0);
      fields.set(micro_of_second, fields[nano_of_second] / 1000);
      fields.set(milli_of_second, fields[nano_of_second] / 1'000'000);
    }
    return;
  }
  if ((resolved & calendar_fields) == 0) return;
  if (const std::int64_t days = floor_div(*nanos, nanos_per_day); days != 0) time = time.plus_days(days);
  if (fields.has(offset_seconds)) {
    fields.add(instant_seconds, time.to_local().seconds - checked_field(offset_seconds, fields[offset_seconds]));
  } else if (zone) {
    fields.add(instant_seconds, instant_in(*zone).seconds);
  }
}

Instant ParsedDate::instant_in(const TimeZone& where) const {
  if (fields.has(DateField::offset_seconds)) return where.to_instant(time, fields[DateField::offset_seconds]);
  return zone_name_kind && zone_name_kind != ZoneNameKind::daylight ? where.to_later_instant(time)
                                                                    : where.to_instant(time);
}

}  // namespace troupe
