#include "search/script/library/time/time_library.hpp"

#include "search/script/library/time/formatter.hpp"
#include "search/script/library/time/legacy/legacy.hpp"

namespace troupe::painless {

std::int64_t exact_long(Wide value) {
  if (value < INT64_MIN || value > INT64_MAX) fail(arithmetic_exception, "long overflow");
  return static_cast<std::int64_t>(value);
}

std::int32_t exact_int(Wide value) {
  if (value < INT32_MIN || value > INT32_MAX) fail(arithmetic_exception, "integer overflow");
  return static_cast<std::int32_t>(value);
}

Instant instant_of(Wide nanos) {
  const auto rest = static_cast<std::int32_t>((nanos % nanos_per_second + nanos_per_second) % nanos_per_second);
  return {exact_long((nanos - rest) / nanos_per_second), rest};
}

const TemporalObject& temporal_as(TemporalKind kind, Value value) {
  const auto* temporal = object_if<TemporalObject>(value);
  if (temporal == nullptr || temporal->kind() != kind) fail_cast(value, temporal_class(kind).name);
  return *temporal;
}

Temporal accessor_of(Value value) {
  using enum DateField;
  if (const auto* temporal = object_if<TemporalObject>(value)) return temporal->view();
  if (const auto* parsed = object_if<ParsedObject>(value)) return parsed->parsed.temporal();
  if (const auto* day = enum_if(value, day_of_week_class)) {
    // The first Monday of 1970 is January 5.
    return {{1970, 1, 5 + day->ordinal()}, 0, date_fields(day_of_week, day_in_week)};
  }
  if (const auto* month = enum_if(value, month_class)) {
    return {{1970, month->ordinal() + 1}, 0, date_fields(month_of_year, quarter_of_year)};
  }
  const auto* offset = object_if<ZoneObject>(value);
  if (offset == nullptr || !offset->value.is_offset()) fail_cast(value, "java.time.temporal.TemporalAccessor");
  return {{}, offset->value.offset_at(0), date_fields(offset_seconds)};
}

const DateLocale& date_locale(const Call& call, const Locale& locale) {
  static const DateLocale standard(Locale::standard().tag());
  if (&locale == &Locale::standard()) return standard;
  const std::string tag = locale.tag();
  return call.machine.cached("date locale " + tag, [&] { return DateLocale(tag); });
}

Package time_package() {
  Package all;
  for (const auto part : {temporal_getter_package,
                          temporal_factory_package,
                          temporal_change_package,
                          temporal_conversion_package,
                          duration_package,
                          period_package,
                          month_and_day_package,
                          unit_package,
                          field_package,
                          adjuster_package,
                          query_package,
                          zone_package,
                          zone_rules_package,
                          formatter_package,
                          formatter_builder_package,
                          legacy_date_package,
                          legacy_zone_package,
                          calendar_package,
                          date_symbols_package,
                          simple_date_format_package}) {
    const Package package = part();
    all.tables.insert(all.tables.end(), package.tables.begin(), package.tables.end());
    all.classes.insert(all.classes.end(), package.classes.begin(), package.classes.end());
  }
  return all;
}

}  // namespace troupe::painless
