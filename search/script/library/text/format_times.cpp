// The conversions `%t` of `String.format`, as patterns of `DateTimeFormatter`.

#include <absl/strings/ascii.h>

#include "base/time/date_pattern_builder.hpp"
#include "base/time/iso_patterns.hpp"
#include "search/script/library/numbers/number_symbols.hpp"
#include "search/script/library/text/format_specifier.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/library/time/legacy/calendar.hpp"

namespace troupe::painless {
namespace {

std::string_view time_letters(char part) {
  switch (part) {  // clang-format off
    case 'H': return "HH";
    case 'I': return "hh";
    case 'k': return "H";
    case 'l': return "h";
    case 'M': return "mm";
    case 'S': return "ss";
    case 'L': return "SSS";
    case 'N': return "SSSSSSSSS";
    case 'p': case 'P': return "a";
    case 'z': return "xx";
    case 'Z': return "z";
    case 'B': return "MMMM";
    case 'b': case 'h': return "MMM";
    case 'A': return "EEEE";
    case 'a': return "EEE";
    case 'y': return "yy";
    case 'j': return "DDD";
    case 'm': return "MM";
    case 'd': return "dd";
    default: return "d";
  }  // clang-format on
}

/// The conversions that one stands for, with what separates them; empty if it is a single one.
std::string_view time_parts(char part) {
  switch (part) {  // clang-format off
    case 'R': return "H:M";
    case 'T': return "H:M:S";
    case 'r': return "I:M:S P";
    case 'D': return "m/d/y";
    case 'F': return "Y-m-d";
    case 'c': return "a b d T Z Y";
    default: return {};
  }  // clang-format on
}

/// In ASCII digits.
std::string plain_time_text(char part, const Temporal& time, const DateLocale& locale) {
  if (part == 's') return std::to_string(time.get(DateField::instant_seconds));
  if (part == 'Q') return std::to_string(time.instant().to_millis());
  if (part == 'Y') return fmt::format("{:04}", time.get(DateField::year_of_era));
  if (part == 'C') return fmt::format("{:02}", time.get(DateField::year_of_era) / 100);
  return print_date(DatePatternBuilder().letters(time_letters(part)).finish(), time, locale);
}

std::string time_text(char part, const Temporal& time, const Locale& locale, Machine& machine) {
  if (!absl::ascii_isalpha(part)) return {part};
  std::string text;
  for (const char each : time_parts(part)) text += time_text(each, time, locale, machine);
  if (!text.empty()) return text;
  machine.meter.spend(date_text_steps);
  text = plain_time_text(part, time, date_locale({machine, {}}, locale));
  if (part == 'p' || part == 'P') return (part == 'p' ? lower_case : upper_case)(text, locale, machine.meter);
  if (std::string_view("ZBbhAa").find(part) != std::string_view::npos) return text;
  const std::size_t sign = absl::ascii_isdigit(text[0]) ? 0 : 1;
  return text.substr(0, sign) + NumberCustoms::of(locale, machine).symbols.localized(text.substr(sign));
}

}  // namespace

std::string format_time(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine) {
  LooseFields julian;
  Temporal time;
  if (const auto* calendar = object_if<Calendar>(value)) {
    time = legacy_view(calendar->millis(), calendar->zone(), {}, julian);
  } else if (const auto* date = object_if<LegacyDate>(value); date != nullptr || value.type == Type::int64) {
    time = legacy_view(date != nullptr ? date->millis : value.bits, LegacyZone(), {}, julian);
  } else if (value.type == Type::object && value.as<Object>().java_class().is_a("TemporalAccessor")) {
    time = accessor_of(value);
    time.zone = time.zone_or_offset();
    // The year of `%tF` has a sign, and no era.
    if (specifier.time_part == 'F' && time.has(DateField::epoch_day) && (time.time.year < 1 || time.time.year > 9999)) {
      return print_date(iso_pattern(IsoPattern::local_date), time, {});
    }
  } else {
    specifier.refuse(value);
  }
  try {
    return time_text(specifier.time_part, time, locale, machine);
  } catch (const Error& error) {
    if (!is_date_field_error(error)) throw;
    specifier.refuse(value);
  }
}

}  // namespace troupe::painless
