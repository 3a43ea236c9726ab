#include "search/script/library/time/temporal_object.hpp"

#include "search/script/library/time/legacy/legacy.hpp"

namespace troupe::painless {
namespace {

struct TemporalClass : ObjectClass {
  DateFields fields;
};

constexpr DateFields offset_field = date_fields(DateField::offset_seconds);
constexpr DateFields year_fields = date_fields(DateField::year, DateField::year_of_era, DateField::era);
constexpr DateFields month_fields = date_fields(DateField::month_of_year, DateField::quarter_of_year);
constexpr std::string_view temporal_supertypes = "Temporal TemporalAccessor TemporalAdjuster Comparable";

constexpr std::array<TemporalClass, temporal_kind_count> temporal_classes{{
    {{"java.time.Instant", temporal_supertypes},
     date_fields(DateField::instant_seconds, DateField::nano_of_second, DateField::micro_of_second,
                 DateField::milli_of_second)},
    {{"java.time.LocalDate", "ChronoLocalDate Temporal TemporalAccessor TemporalAdjuster Comparable"}, calendar_fields},
    {{"java.time.LocalTime", temporal_supertypes}, clock_fields},
    {{"java.time.LocalDateTime", "ChronoLocalDateTime Temporal TemporalAccessor TemporalAdjuster Comparable"},
     calendar_fields | clock_fields},
    {{"java.time.ZonedDateTime", "ChronoZonedDateTime Temporal TemporalAccessor Comparable"}, all_date_fields},
    {{"java.time.OffsetDateTime", temporal_supertypes}, all_date_fields},
    {{"java.time.OffsetTime", temporal_supertypes}, clock_fields | offset_field},
    {{"java.time.Year", temporal_supertypes}, year_fields},
    {{"java.time.YearMonth", temporal_supertypes},
     year_fields | month_fields | date_fields(DateField::proleptic_month)},
    {{"java.time.MonthDay", "TemporalAccessor TemporalAdjuster Comparable"},
     month_fields | date_fields(DateField::day_of_month)},
}};

DateFields fields_of(TemporalKind kind) { return temporal_classes[static_cast<std::size_t>(kind)].fields; }

/// The part of `time` that a class shows.
CivilTime shown_part(TemporalKind kind, const CivilTime& time) {
  using enum TemporalKind;
  switch (kind) {  // clang-format off
    case local_date: return {time.year, time.month, time.day};
    case local_time: case offset_time: return {1970, 1, 1, time.hour, time.minute, time.second, time.nanos};
    case year: return {time.year};
    case year_month: return {time.year, time.month};
    case month_day: return {1972, time.month, time.day};
    default: return time;
  }  // clang-format on
}

std::optional<TemporalObject> find_in(TemporalKind kind, const Temporal& source) {
  using enum DateField;
  const std::optional<TimeZone> zone = source.zone_or_offset();
  const bool has_instant = source.has(instant_seconds);
  const bool has_clock = source.has(epoch_day) && source.has(nano_of_day);
  const auto part = [&](DateField field, int otherwise) {
    return (fields_of(kind) & date_fields(field)) != 0 ? source.get(field) : otherwise;
  };
  switch (kind) {
    case TemporalKind::instant:
      return has_instant ? std::optional(TemporalObject::at_instant(kind, source.instant())) : std::nullopt;
    case TemporalKind::zoned:
      if (zone && has_instant) return TemporalObject::at_instant(kind, source.instant(), *zone);
      return zone && has_clock ? std::optional(TemporalObject::at_clock(kind, source.time, *zone)) : std::nullopt;
    case TemporalKind::offset_date_time:
    case TemporalKind::offset_time:
      if (const auto offset = offset_in(source);
          offset && (kind == TemporalKind::offset_time ? source.has(nano_of_day) : has_clock)) {
        return TemporalObject::at_clock(kind, source.time, *offset);
      }
      return std::nullopt;
    case TemporalKind::year:
    case TemporalKind::year_month:
    case TemporalKind::month_day:
      return TemporalObject::at_clock(kind,
                                      checked_date(part(year, 1972), part(month_of_year, 1), part(day_of_month, 1)));
    default:
      return (fields_of(kind) & ~source.fields) == 0 ? std::optional(TemporalObject::at_clock(kind, source.time))
                                                     : std::nullopt;
  }
}

}  // namespace

const ObjectClass& temporal_class(TemporalKind kind) { return temporal_classes[static_cast<std::size_t>(kind)]; }

TemporalObject TemporalObject::at_instant(TemporalKind kind, Instant instant, const TimeZone& zone) {
  if (!field_range(DateField::instant_seconds).contains(instant.seconds)) {
    throw date_error("Instant exceeds minimum or maximum instant");
  }
  if (kind == TemporalKind::instant) return {kind, instant};
  const int offset = zone.offset_at(instant.seconds);
  return at_clock(kind, zone.to_civil(instant), kind == TemporalKind::zoned ? zone : TimeZone::fixed(offset), offset);
}

TemporalObject TemporalObject::at_clock(TemporalKind kind, const CivilTime& time, const TimeZone& zone,
                                        std::optional<int> preferred_offset) {
  if (kind == TemporalKind::instant) return at_instant(kind, time.to_local());
  const CivilTime shown = shown_part(kind, time);
  checked_field(DateField::year, shown.year);
  TemporalObject made(kind, shown.to_local());
  if (made.has(DateField::offset_seconds)) {
    const Instant instant = zone.to_instant(shown, preferred_offset);
    made.zone_ = zone;
    made.offset_ = zone.offset_at(instant.seconds);
    made.local_.seconds = instant.seconds + made.offset_;
  }
  return made;
}

TemporalObject TemporalObject::from(TemporalKind kind, const Temporal& source) {
  const auto refusal = [&] {
    return date_error("Unable to obtain {} from TemporalAccessor", temporal_class(kind).spelling());
  };
  std::optional<TemporalObject> found;
  try {
    found = find_in(kind, source);
  } catch (const Error& cause) {
    throw refusal().caused_by(cause);
  }
  if (!found) throw refusal();
  return *found;
}

bool TemporalObject::has(DateField field) const { return (fields_of(kind_) & date_fields(field)) != 0; }

Temporal TemporalObject::view() const {
  return {civil(), offset_, fields_of(kind_), kind_ == TemporalKind::zoned ? std::optional(zone_) : std::nullopt};
}

std::optional<std::int64_t> epoch_millis_if(Value value) {
  if (const auto* temporal = object_if<TemporalObject>(value)) {
    return temporal->has(DateField::instant_seconds) ? std::optional(temporal->instant().to_millis()) : std::nullopt;
  }
  const auto* date = object_if<LegacyDate>(value);
  return date != nullptr ? std::optional(date->millis) : std::nullopt;
}

}  // namespace troupe::painless
