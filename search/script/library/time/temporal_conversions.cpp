// The methods that make a date or a time of one class from one of another.

#include "search/script/library/time/temporal_arguments.hpp"

namespace troupe::painless {
namespace {

/// These keep the reading of the clock, or else the instant. The zone is the argument, or else the receiver's offset.
template <TemporalKind kind>
Value same_clock(const Call& c) {
  const TemporalObject& self = this_temporal(c);
  const TimeZone zone = c.size() > 1 ? last_zone(c, kind) : TimeZone::fixed(self.offset());
  const auto preferred = self.has(DateField::offset_seconds) ? std::optional(self.offset()) : std::nullopt;
  return temporal_value(c, TemporalObject::at_clock(kind, self.civil(), zone, preferred));
}

template <TemporalKind kind>
Value same_instant(const Call& c) {
  return instant_value(c, kind, this_temporal(c).instant(), last_zone(c, kind));
}

Value start_of_day(const Call& c) {
  const auto [kind, transition] = zone_at(c, 1).lookup_local(this_temporal(c).local().seconds);
  if (kind != TimeZone::LocalLookup::Kind::skipped) return same_clock<TemporalKind::zoned>(c);
  return instant_value(c, TemporalKind::zoned, {transition.at}, zone_at(c, 1));
}

/// February 29 becomes the 28th in a year that lacks it.
Value month_day_in_year(const Call& c, const CivilTime& date, std::int64_t wanted) {
  return clock_value(c, TemporalKind::local_date, date.plus_months((wanted - date.year) * 12));
}

CivilTime receiver_civil(const Call& c) { return this_temporal(c).civil(); }

constexpr Builtin temporal_conversion_table[] = {
    {"toInstant/0", "ZonedDateTime OffsetDateTime", same_instant<TemporalKind::instant>},
    {"toInstant/1", "LocalDateTime",
     [](const Call& c) {
       return instant_value(c, TemporalKind::instant, offset_of(c[1]).to_instant(receiver_civil(c)));
     }},
    {"atZone/1", "Instant", same_instant<TemporalKind::zoned>},
    {"atOffset/1", "Instant", same_instant<TemporalKind::offset_date_time>},
    {"withZoneSameInstant/1", "ZonedDateTime", same_instant<TemporalKind::zoned>},
    {"atZoneSameInstant/1", "OffsetDateTime", same_instant<TemporalKind::zoned>},
    {"withOffsetSameInstant/1", "OffsetDateTime", same_instant<TemporalKind::offset_date_time>},
    {"withOffsetSameInstant/1", "OffsetTime", same_instant<TemporalKind::offset_time>},

    {"toLocalDate/0", "LocalDateTime ZonedDateTime OffsetDateTime", same_clock<TemporalKind::local_date>},
    {"toLocalTime/0", "LocalDateTime ZonedDateTime OffsetDateTime OffsetTime", same_clock<TemporalKind::local_time>},
    {"toLocalDateTime/0", "ZonedDateTime OffsetDateTime", same_clock<TemporalKind::local_date_time>},
    {"toOffsetDateTime/0", "ZonedDateTime", same_clock<TemporalKind::offset_date_time>},
    {"toOffsetTime/0", "OffsetDateTime", same_clock<TemporalKind::offset_time>},
    {"toZonedDateTime/0|atZoneSimilarLocal/1", "OffsetDateTime", same_clock<TemporalKind::zoned>},
    {"withZoneSameLocal/1|withFixedOffsetZone/0", "ZonedDateTime", same_clock<TemporalKind::zoned>},
    {"atZone/1", "LocalDateTime", same_clock<TemporalKind::zoned>},
    {"atOffset/1", "LocalDateTime", same_clock<TemporalKind::offset_date_time>},
    {"atOffset/1", "LocalTime", same_clock<TemporalKind::offset_time>},
    {"withOffsetSameLocal/1", "OffsetDateTime", same_clock<TemporalKind::offset_date_time>},
    {"withOffsetSameLocal/1", "OffsetTime", same_clock<TemporalKind::offset_time>},
    {"atStartOfDay/0", "LocalDate", same_clock<TemporalKind::local_date_time>},
    {"atStartOfDay/1", "LocalDate", start_of_day},

    {"atTime/1", "LocalDate",
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date_time,
                          joined(receiver_civil(c), civil_at(c, 1, TemporalKind::local_time)));
     }},
    {"atTime/2|atTime/3|atTime/4", "LocalDate",
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date_time, with_time_parts(c, receiver_civil(c), 1, c.size()));
     }},
    {"atDate/1", "LocalTime",
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date_time,
                          joined(civil_at(c, 1, TemporalKind::local_date), receiver_civil(c)));
     }},
    {"atDay/1", "Year",
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date, checked_year_day(receiver_civil(c).year, c.integer(1)));
     }},
    {"atMonth/1", "Year",
     [](const Call& c) {
       return clock_value(c, TemporalKind::year_month, checked_date(receiver_civil(c).year, c.integer(1), 1));
     }},
    {"atMonthDay/1", "Year",
     [](const Call& c) {
       return month_day_in_year(c, civil_at(c, 1, TemporalKind::month_day), receiver_civil(c).year);
     }},
    {"atYear/1", "MonthDay", [](const Call& c) { return month_day_in_year(c, receiver_civil(c), c.integer(1)); }},
    {"atDay/1", "YearMonth",
     [](const Call& c) {
       const CivilTime first = receiver_civil(c);
       return clock_value(c, TemporalKind::local_date, checked_date(first.year, first.month, c.integer(1)));
     }},
    {"atEndOfMonth/0", "YearMonth",
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date, receiver_civil(c).plus_months(1).plus_days(-1));
     }},
};

}  // namespace

Package temporal_conversion_package() { return {{temporal_conversion_table}}; }

}  // namespace troupe::painless
