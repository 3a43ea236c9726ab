#include "base/time/named_date_formats.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "base/time/date_pattern_builder.hpp"

namespace troupe {
namespace {

/// In these patterns weeks are ISO's, a single letter has no more digits than its field needs, and a fraction
/// prints at least three digits.
struct NamedPatterns {
  std::string_view name;
  std::string_view prints;
  /// Each is empty if it is the one before. With "strict_" before it, a name asks for all leading zeros.
  std::string_view strict_reads = {};
  std::string_view reads = {};
};

constexpr std::string_view iso_millis = "uuuu-MM-dd'T'HH:mm:ss.SSSXXX";
constexpr std::string_view iso_nanos = "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX";
/// OpenSearch takes a "Z" after the zone, and ignores it.
constexpr std::string_view iso_optional = "uuuu[-MM[-dd]]['T'[HH[:mm[:ss[.S][,S]]][X['Z']]]]";
constexpr std::string_view lenient_optional = "u[-M[-d]]['T'[H[:m[:s][.S][,S]][X['Z']]]]";

constexpr auto named_patterns = std::to_array<NamedPatterns>({
    {"date_optional_time", iso_millis, iso_optional, lenient_optional},
    {"date_optional_time_nanos", iso_nanos, iso_optional, lenient_optional},
    {"iso8601", iso_millis, "uuuu[-MM[-dd]]['T'[HH[:mm[:ss[.S][,S]]]][X['Z']]]",
     "uuuu[-M[-d]]['T'[H[:m[:s[.S][,S]]]][X['Z']]]"},
    {"rfc3339_lenient", iso_millis, iso_optional, lenient_optional},
    {"basic_date", "uuuuMMdd", "uuuuMMdd[X]"},
    {"basic_date_time", "uuuuMMdd'T'HHmmss.SSSXXX"},
    {"basic_date_time_no_millis", "uuuuMMdd'T'HHmmssXXX"},
    {"basic_ordinal_date", "uuuuDDD"},
    {"basic_ordinal_date_time", "uuuuDDD'T'HHmmss.SSSXXX"},
    {"basic_ordinal_date_time_no_millis", "uuuuDDD'T'HHmmssXXX"},
    {"basic_time", "HHmmss.SSSXXX"},
    {"basic_time_no_millis", "HHmmssXXX"},
    {"basic_t_time", "'T'HHmmss.SSSXXX"},
    {"basic_t_time_no_millis", "'T'HHmmssXXX"},
    {"basic_week_date", "YYYY'W'wwe", "", "Y'W'we"},
    {"basic_week_date_time", "YYYY'W'wwe'T'HHmmss.SSSX", "", "Y'W'we'T'HHmmss.SX"},
    {"basic_week_date_time_no_millis", "YYYY'W'wwe'T'HHmmssX", "", "Y'W'we'T'HHmmssX"},
    {"strict_basic_week_date_time_no_millis", "YYYY'W'wwe'T'HHmmssXXX"},
    {"date", "uuuu-MM-dd", "", "u[-M[-d]]"},
    {"date_hour", "uuuu-MM-dd'T'HH", "", "u[-M[-d]]'T'H"},
    {"date_hour_minute", "uuuu-MM-dd'T'HH:mm", "", "u[-M[-d]]'T'H:m"},
    {"date_hour_minute_second", "uuuu-MM-dd'T'HH:mm:ss", "", "u[-M[-d]]'T'H:m:s"},
    {"date_hour_minute_second_fraction", "uuuu[-MM[-dd]]'T'HH:mm:ss.SSS", "", "u[-M[-d]]'T'H:m:s.S"},
    {"date_hour_minute_second_millis", "uuuu[-MM[-dd]]'T'HH:mm:ss.SSS", "", "u[-M[-d]]'T'H:m:s.S"},
    {"date_time", iso_millis, "", "u[-M[-d]]'T'H:m[:s[.S]]X"},
    {"strict_date_time", iso_nanos, "uuuu[-MM[-dd]]'T'HH:mm:ss[.S]X"},
    {"date_time_no_millis", "uuuu-MM-dd'T'HH:mm:ssVV", "", "u[-M[-d]]'T'H:m[:s][X]"},
    {"strict_date_time_no_millis", "uuuu[-MM[-dd]]'T'HH:mm:ssXXX"},
    {"hour", "HH", "", "H"},
    {"hour_minute", "HH:mm", "", "H:m"},
    {"hour_minute_second", "HH:mm:ss", "", "H:m:s"},
    {"hour_minute_second_fraction", "HH:mm:ss.SSS", "", "H:m:s.S"},
    {"hour_minute_second_millis", "HH:mm:ss.SSS", "", "H:m:s.S"},
    {"ordinal_date", "uuuu-DDD", "", "u-D"},
    {"ordinal_date_time", "uuuu-DDD'T'HH:mm[:ss[.SSSSSSSSS]]XXX", "", "u-D'T'H:m[:s[.S]]X"},
    {"ordinal_date_time_no_millis", "uuuu-DDD'T'HH:mm:ssXXX", "", "u-D'T'H:m:sX"},
    {"time", "HH:mm:ss.SSSXXX", "", "H:m:s.SX"},
    {"time_no_millis", "HH:mm:ssXXX", "", "H:m:sX"},
    {"t_time", "'T'HH:mm:ss.SSSXXX", "", "'T'H:m:s.SX"},
    {"t_time_no_millis", "'T'HH:mm:ssXXX", "", "'T'H:m:sX"},
    {"week_date", "YYYY-'W'ww-e", "", "Y-'W'w-e"},
    {"week_date_time", "YYYY-'W'ww-e'T'HH:mm:ss.SSSXXX", "", "Y-'W'w-e'T'H:m:s.SX"},
    {"week_date_time_no_millis", "YYYY-'W'ww-e'T'HH:mm:ssXXX", "", "Y-'W'w-e'T'H:m:sX"},
    {"weekyear", "Y"},
    {"week_year", "Y"},
    {"strict_weekyear", "YYYY"},
    {"weekyear_week", "YYYY-'W'ww", "", "Y-'W'w"},
    {"weekyear_week_day", "YYYY-'W'ww-e", "", "Y-'W'w-e"},
    {"year", "u"},
    {"strict_year", "uuuu"},
    {"year_month", "uuuu-MM", "", "u-M"},
    {"year_month_day", "uuuu[-MM[-dd]]", "", "u[-M[-d]]"},
});

std::string snake_case(std::string_view name) {
  std::string snake;
  for (const char c : name) {
    if (absl::ascii_isupper(c)) snake += '_';
    snake += absl::ascii_tolower(c);
  }
  return snake;
}

std::vector<DateElement> compile_named(std::string_view letters, bool any_case = false) {
  using enum DateField;
  DatePatternBuilder builder;
  if (any_case) builder.add({.kind = DateElement::Kind::case_insensitive});
  const DatePattern pattern = builder.letters(letters).finish();
  std::vector<DateElement> elements(pattern.begin(), pattern.end());
  for (DateElement& element : elements) {
    if (element.kind == DateElement::Kind::fraction) element.least = 3;
    if (element.kind != DateElement::Kind::number) continue;
    if (element.field == week_year) element.field = iso_week_year;
    if (element.field == week) element.field = iso_week;
    if (element.field == day_in_week) element.field = day_of_week;
    // A year before a month has few digits, or it could not be told from a count of milliseconds.
    if (element.least == 1 && element.most == 19 && element.field != iso_week_year && elements.size() > 1) {
      element.most = element.field == year ? 5 : element.field == day_of_year ? 3 : 2;
      if (element.field != year) element.sign = SignStyle::not_negative;
    }
  }
  return elements;
}

}  // namespace

std::optional<NamedDateFormat> NamedDateFormat::find(std::string_view name) {
  const std::string snake = snake_case(name);
  const bool strict = snake.starts_with("strict_");
  const auto* found = std::ranges::find(named_patterns, snake, &NamedPatterns::name);
  if (found == named_patterns.end() && strict)
    found = std::ranges::find(named_patterns, snake.substr(7), &NamedPatterns::name);
  if (found == named_patterns.end()) return std::nullopt;
  std::string_view reads = found->strict_reads.empty() ? found->prints : found->strict_reads;
  if (!strict && !found->reads.empty()) reads = found->reads;
  return NamedDateFormat{compile_named(found->prints), compile_named(reads, found->name == "rfc3339_lenient"),
                         found->strict_reads == iso_optional, found->prints == iso_millis};
}

}  // namespace troupe
