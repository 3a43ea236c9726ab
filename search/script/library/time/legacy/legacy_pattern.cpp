#include "search/script/library/time/legacy/legacy_pattern.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/time/date_pattern_builder.hpp"
#include "search/script/library/numbers/number_symbols.hpp"

namespace troupe::painless {
namespace {

using PartKind = DateElement::Kind;

struct LegacyLetter {
  char letter;
  DateField field;
  Calendar::Field in_calendar;
};

constexpr auto legacy_letters = std::to_array<LegacyLetter>({
    {'G', DateField::era, UCAL_ERA},
    {'y', DateField::year_of_era, UCAL_YEAR},
    {'Y', DateField::week_year, UCAL_YEAR_WOY},
    {'M', DateField::month_of_year, UCAL_MONTH},
    {'L', DateField::month_of_year, UCAL_MONTH},
    {'w', DateField::week, UCAL_WEEK_OF_YEAR},
    {'W', DateField::week_of_month, UCAL_WEEK_OF_MONTH},
    {'D', DateField::day_of_year, UCAL_DAY_OF_YEAR},
    {'d', DateField::day_of_month, UCAL_DATE},
    {'F', DateField::aligned_week_of_month, UCAL_DAY_OF_WEEK_IN_MONTH},
    {'E', DateField::day_of_week, UCAL_DAY_OF_WEEK},
    {'u', DateField::day_of_week, UCAL_DAY_OF_WEEK},
    {'a', DateField::am_pm_of_day, UCAL_AM_PM},
    {'H', DateField::hour_of_day, UCAL_HOUR_OF_DAY},
    {'k', DateField::clock_hour_of_day, UCAL_HOUR_OF_DAY},
    {'K', DateField::hour_of_am_pm, UCAL_HOUR},
    {'h', DateField::clock_hour_of_am_pm, UCAL_HOUR},
    {'m', DateField::minute_of_hour, UCAL_MINUTE},
    {'s', DateField::second_of_minute, UCAL_SECOND},
    {'S', DateField::milli_of_second, UCAL_MILLISECOND},
});

bool starts_with_number(std::string_view letters) {
  if (letters.starts_with("MMM") || letters.starts_with("LLL")) return false;
  return letters.find_first_of("yYMLwWDdFuHkKhmsS") == 0;
}

/// Prints, or if it has the first year that two digits can mean, reads.
class LegacyTranslator {
 public:
  explicit LegacyTranslator(std::optional<std::int64_t> first_year = std::nullopt) : first_year_(first_year) {}

  DatePattern translate(std::string_view letters) {
    for (std::string_view rest = letters; !rest.empty();) {
      if (rest[0] == '\'') {
        builder_.quoted(rest);
        continue;
      }
      const std::string_view run = rest.substr(0, rest.find_first_not_of(rest[0]));
      rest.remove_prefix(run.size());
      if (!absl::ascii_isalpha(run[0])) {
        builder_.literal(run);
        continue;
      }
      if (first_year_) builder_.add({.kind = PartKind::blanks});
      add(run[0], static_cast<int>(run.size()), starts_with_number(rest), run == letters);
    }
    return builder_.finish();
  }

 private:
  /// `crowded` if a number follows directly, and `alone` if this is the whole pattern.
  void add(char letter, int count, bool crowded, bool alone) {
    if (letter == 'z' || letter == 'Z' || letter == 'X') return add_zone(letter, count);
    const auto* found = std::ranges::find(legacy_letters, letter, &LegacyLetter::letter);
    if (found == legacy_letters.end()) throw illegal_argument("Illegal pattern character '{}'", letter);
    if (first_year_) builder_.add({.kind = PartKind::forget, .field = found->field});
    const bool year = letter == 'y' || letter == 'Y';
    if (letter == 'G' || letter == 'E' || letter == 'a' || (found->field == DateField::month_of_year && count >= 3)) {
      const bool full = count >= 4 && letter != 'G';
      const bool standalone = letter == 'L' || (letter == 'M' && alone);
      const auto style = static_cast<TextStyle>((full ? 0 : 2) + (standalone ? 1 : 0));
      add_loosely({.kind = PartKind::name, .field = found->field, .sign = SignStyle::never, .style = style});
    } else if (year && (first_year_ ? count <= 2 : count == 2)) {
      const DateElement digits{
          .kind = PartKind::reduced, .field = found->field, .least = 2, .most = 2, .value = first_year_.value_or(0)};
      if (!crowded) return add_loosely(digits);
      builder_.add(digits);
    } else {
      builder_.add(first_year_ ? number_element(found->field, 1, crowded ? std::min(count, 9) : 9)
                               : number_element(found->field, count, std::max(count, 19)));
    }
  }

  void add_zone(char letter, int count) {
    if (letter == 'X' && count > 3) throw illegal_argument("invalid ISO 8601 format: length={}", count);
    if (letter == 'X') {
      builder_.offset(std::array{"+HH", "+HHMM", "+HH:MM"}[count - 1], "Z");
    } else if (letter == 'Z' && !first_year_) {
      builder_.offset("+HHMM", "+0000");
    } else {
      add_loosely({.kind = PartKind::zone_name, .style = count >= 4 ? TextStyle::full : TextStyle::brief});
    }
  }

  /// Of any length, and in any case.
  void add_loosely(const DateElement& element) {
    builder_.add({.kind = PartKind::lenient}).add({.kind = PartKind::case_insensitive}).add(element);
    builder_.add({.kind = PartKind::strict}).add({.kind = PartKind::case_sensitive});
  }

  DatePatternBuilder builder_;
  std::optional<std::int64_t> first_year_;
};

/// Sets the fields in the order of the pattern, since the calendar prefers the later ones.
void set_parsed_fields(DatePattern pattern, const LooseFields& fields, Calendar& calendar) {
  using enum DateField;
  bool week_date = false;
  for (const DateElement& element : pattern) {
    if (element.kind != PartKind::number && element.kind != PartKind::reduced && element.kind != PartKind::name)
      continue;
    const DateField field = element.field;
    auto value = static_cast<std::int32_t>(fields[field]);
    if (field == clock_hour_of_day || field == clock_hour_of_am_pm) {
      if (!calendar.lenient) checked_field(field, value);
      if (value == field_range(field).max) value = 0;
    }
    if (field == month_of_year) --value;
    if (field == day_of_week && value >= 1 && value <= 7) value = value % 7 + 1;
    if (field == week_year || field == year_of_era) week_date = field == week_year;
    if (field != week_year)
      calendar.set(std::ranges::find(legacy_letters, field, &LegacyLetter::field)->in_calendar, value);
  }
  if (!week_date) return;
  // From Monday, which is 0. Other numbers than those of the seven days lead into other weeks.
  const std::int64_t day = fields.get(day_of_week, calendar.weeks().first_day) - 1;
  if (!calendar.lenient) checked_field(day_of_week, day + 1);
  calendar.set_week_date(fields[week_year], fields.get(week, 1) + floor_div(day, 7),
                         static_cast<std::int32_t>(floor_mod(day + 1, 7)) + 1);
}

/// The offset that the text gives. A name such as "EST" stands for one, whatever the season.
std::optional<int> parsed_offset(const ParsedDate& parsed) {
  if (parsed.fields.has(DateField::offset_seconds)) return parsed.fields[DateField::offset_seconds];
  if (!parsed.zone) return std::nullopt;
  if (parsed.zone->is_fixed()) return parsed.zone->offset_at(0);
  if (!parsed.zone_name_kind || parsed.zone_name_kind == ZoneNameKind::generic) return std::nullopt;
  const auto observance = parsed.zone->latest_observance(parsed.zone_name_kind == ZoneNameKind::daylight);
  return observance ? std::optional(observance->offset) : std::nullopt;
}

}  // namespace

void check_legacy_pattern(std::string_view letters) { LegacyTranslator().translate(letters); }

Temporal legacy_view(std::int64_t millis, const LegacyZone& zone, WeekRules weeks, LooseFields& julian) {
  Temporal date = Temporal::zoned(Instant::from_millis(millis), zone.rules_at(millis));
  date.zone = zone.zone;
  if (date.time.year <= 1582) {
    Calendar calendar(millis, zone, weeks);
    for (const LegacyLetter& each : legacy_letters) {
      if (each.field <= DateField::day_of_week) continue;
      const int value = each.in_calendar == UCAL_YEAR_WOY ? calendar.week_year() : calendar.get(each.in_calendar);
      julian.set(each.field, value + (each.in_calendar == UCAL_MONTH ? 1 : 0));
    }
    date.loose = &julian;
  }
  return date;
}

std::string print_legacy_date(std::string_view letters, std::int64_t millis, const TimeZone& zone,
                              const DateLocale& locale, const NumberSymbols* digits) {
  LooseFields julian;
  const Temporal date = legacy_view(millis, LegacyZone(zone), locale.weeks(), julian);
  LegacyTranslator translator;
  const DatePattern pattern = translator.translate(letters);
  if (digits == nullptr || digits->zero == '0') return print_date(pattern, date, locale);
  std::string text;
  for (const DateElement& element : pattern) {
    const std::string part = print_date({&element, 1}, date, locale);
    text += element.kind == PartKind::number || element.kind == PartKind::reduced ? digits->localized(part) : part;
  }
  return text;
}

std::optional<std::int64_t> parse_legacy_date(std::string_view letters, std::string_view text, const DateLocale& locale,
                                              std::int64_t century_start, Calendar& calendar, Meter& meter) {
  const std::int64_t first_year = TimeZone().to_civil(Instant::from_millis(century_start)).year;
  LegacyTranslator translator(first_year);
  const DatePattern pattern = translator.translate(letters);
  ParsedDate parsed;
  const DateScan scan = scan_date(pattern, text, locale, Tolerance::spelling, parsed);
  meter.spend(zone_trial_steps * scan.zones_tried);
  if (!scan.matched || scan.end == 0) return std::nullopt;
  if (parsed.zone && parsed.zone->is_region()) calendar.set_zone(LegacyZone(*parsed.zone));

  Calendar reading = calendar;
  if (const auto offset = parsed_offset(parsed)) reading.set_zone(LegacyZone(TimeZone::fixed(*offset)));
  reading.clear();
  try {
    set_parsed_fields(pattern, parsed.fields, reading);
    const bool two_digits = std::ranges::find(pattern, PartKind::reduced, &DateElement::kind) != pattern.end();
    if (two_digits && parsed.fields.get(DateField::year_of_era, 0) == first_year && reading.millis() < century_start) {
      reading.set(UCAL_YEAR, first_year + 100);
    }
    return reading.resolve();
  } catch (const Error& error) {
    if (error.is(unsupported_operation_exception)) throw;
    return std::nullopt;
  }
}

}  // namespace troupe::painless
