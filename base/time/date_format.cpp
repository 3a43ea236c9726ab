#include "base/time/date_format.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <vector>

#include "base/time/common_iso.hpp"
#include "base/time/date_pattern_builder.hpp"
#include "base/time/epoch_count.hpp"
#include "base/time/named_date_formats.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_date_pattern_bytes = 1024;

/// The day of a text whose fields did not determine one. What it leaves out is the first: of the month, of 1970.
CivilTime completed_day(const ParsedDate& parsed) {
  using enum DateField;
  const LooseFields& fields = parsed.fields;
  const std::int64_t of_year = fields.get(year, fields.get(year_of_era, 1970));
  if (!fields.has(year) && !fields.has(year_of_era) && (fields.has(week_year) || fields.has(iso_week_year))) {
    const WeekRules weeks = fields.has(week_year) ? parsed.weeks : WeekRules();
    const std::int64_t wanted = checked_field(week_year, fields.get(week_year, fields[iso_week_year]));
    const ValueRange range = ValueRange::of(1, weeks.weeks_in_year(wanted));
    const std::int64_t number = range.check(fields.get(week, fields.get(iso_week, 1)), week);
    return CivilTime::from_epoch_day(weeks.year_start(wanted) + 7 * (number - 1));
  }
  if (fields.has(day_of_year) && !fields.has(month_of_year, day_of_month))
    return checked_year_day(of_year, fields[day_of_year]);
  const std::int64_t month = fields.has(month_of_year)
                                 ? fields[month_of_year]
                                 : checked_field(quarter_of_year, fields.get(quarter_of_year, 1)) * 3 - 2;
  return checked_date(of_year, month, fields.get(day_of_month, 1));
}

/// Fills in the parts of the time of day that a text leaves out.
void complete_clock(ParsedDate& parsed, bool round_up) {
  using enum DateField;
  LooseFields& fields = parsed.fields;
  if ((fields.present & date_fields(nano_of_day, milli_of_day)) != 0) return;
  const bool has_hour = fields.has(hour_of_day) || fields.has(clock_hour_of_day);
  if (!has_hour && (fields.has(hour_of_am_pm) || fields.has(clock_hour_of_am_pm))) {
    if (parsed.period == nullptr) fields.add(am_pm_of_day, 0);
  } else if (!has_hour) {
    parsed.period = nullptr;
    fields.present &= ~date_fields(am_pm_of_day);
    fields.set(hour_of_day, round_up ? 23 : 0);
  }
  for (const DateField field : {minute_of_hour, second_of_minute, nano_of_second}) {
    fields.add(field, round_up ? field_range(field).max : 0);
  }
}

/// Throws if the fields of a resolved text make no date after all.
Instant completed_instant(ParsedDate& parsed, const TimeZone& zone) {
  if ((parsed.resolved & calendar_fields) == 0) {
    const CivilTime day = completed_day(parsed);
    std::tie(parsed.time.year, parsed.time.month, parsed.time.day) = std::tie(day.year, day.month, day.day);
  }
  return parsed.instant_in(parsed.temporal().zone_or_offset().value_or(zone));
}

/// One of the formats that `||` joins.
class DateAlternative {
 public:
  /// `text` must outlive this.
  explicit DateAlternative(std::string_view text) {
    if (text.empty()) throw illegal_argument("Cannot have empty element in multi date format pattern");
    if (text == "epoch_second") epoch_unit_ = nanos_per_second;
    if (text == "epoch_millis") epoch_unit_ = 1'000'000;
    if (text == "epoch_micros") epoch_unit_ = 1000;
    if (epoch_unit_ != 0) return;
    if (auto named = NamedDateFormat::find(text)) {
      patterns_ = std::move(*named);
      named_ = true;
      return;
    }
    DatePatternBuilder builder;
    const DatePattern pattern = builder.letters(text).finish();
    patterns_.printer = patterns_.reader = {pattern.begin(), pattern.end()};
    has_spelling_ =
        text.find_first_of("aGEecQqLXxZOVzv") != std::string_view::npos || text.find("MMM") != std::string_view::npos;
    if (text == "yyyy-MM-dd" || text == "yyyy-MM-dd HH:mm:ss" || text == "yyyy-MM-dd HH:mm:ss.SSS")
      plain_size_ = text.size();
  }

  /// Nothing if the text is not of this format, so that the next may read it. As in OpenSearch, that includes what
  /// Java's resolver refuses. But the resolver leaves a date with "yyyy" alone, as it has no era; if that date turns
  /// out to be impossible, this throws.
  std::optional<Instant> parse(std::string_view text, const DateLocale& locale, const TimeZone& zone,
                               bool round_up) const {
    if (epoch_unit_ != 0) return parse_epoch(text, epoch_unit_, round_up);
    if (patterns_.reads_common_iso && !round_up) {
      if (const auto instant = parse_common_iso(text, zone)) return instant;
      // Milliseconds, which are next in the default format, need not wait for the engine to refuse them.
      if (text.size() > 5 && std::ranges::all_of(text.substr(0, 6), absl::ascii_isdigit)) return std::nullopt;
    }
    if (text.size() == plain_size_ && !round_up && !text.empty() && absl::ascii_isdigit(text.back())) {
      if (const auto instant = parse_common_iso(text, zone, ' ')) return instant;
    }
    ParsedDate parsed;
    const auto scans = [&](Tolerance tolerance) {
      const DateScan scan = scan_date(patterns_.reader, text, locale, tolerance, parsed);
      return scan.matched && scan.end == text.size();
    };
    if (!scans(named_ ? Tolerance::named : Tolerance::none)) {
      if (!has_spelling_) return std::nullopt;
      parsed = {};
      if (!scans(Tolerance::spelling)) return std::nullopt;
    }
    complete_clock(parsed, round_up);
    try {
      // So "up to April 31" is taken, as OpenSearch takes it.
      parsed.resolve(round_up ? ResolverStyle::smart : ResolverStyle::strict);
    } catch (const Error&) {
      return std::nullopt;
    }
    return completed_instant(parsed, zone);
  }

  std::string print(Instant instant, const DateLocale& locale, const TimeZone& zone) const {
    if (epoch_unit_ != 0) return print_epoch(instant, epoch_unit_);
    if (auto text = patterns_.prints_common_iso ? print_common_iso(instant, zone) : std::nullopt)
      return std::move(*text);
    return print_date(patterns_.printer, Temporal::zoned(instant, zone), locale);
  }

 private:
  /// In nanoseconds; 0 unless this is a count since 1970.
  std::int64_t epoch_unit_ = 0;
  NamedDateFormat patterns_;
  bool named_ = false;
  /// Whether `Tolerance::spelling` might read more than Java does.
  bool has_spelling_ = false;
  /// Of its texts, if it is one of the patterns that databases print; else 0.
  std::size_t plain_size_ = 0;
};

}  // namespace

struct DateFormat::Compiled {
  std::optional<Instant> parse(std::string_view text, const TimeZone& zone, bool round_up) const {
    for (const DateAlternative& alternative : alternatives) {
      if (const auto instant = alternative.parse(text, locale, zone, round_up)) return instant;
    }
    return std::nullopt;
  }

  std::string pattern;
  std::string locale_id;
  DateLocale locale;
  std::vector<DateAlternative> alternatives;
};

DateFormat::DateFormat() {
  static const DateFormat shared(default_pattern);
  compiled_ = shared.compiled_;
}

DateFormat::DateFormat(std::string_view pattern, std::string_view locale) {
  if (pattern.empty()) throw illegal_argument("No date pattern provided");
  if (pattern.size() > max_date_pattern_bytes) {
    throw illegal_argument("A date format may have at most [{}] bytes", max_date_pattern_bytes);
  }
  const auto compiled = std::make_shared<Compiled>();
  compiled->pattern = pattern;
  compiled->locale_id = locale == "ROOT" ? "" : locale;
  compiled->locale = DateLocale(compiled->locale_id);
  // A leading 8 once chose Java's patterns over Joda's.
  const absl::string_view list = absl::string_view(compiled->pattern).substr(pattern.starts_with('8') ? 1 : 0);
  try {
    for (const absl::string_view part : absl::StrSplit(list, "||")) {
      compiled->alternatives.emplace_back(std::string_view(part.data(), part.size()));
    }
  } catch (const Error& cause) {
    throw illegal_argument("Invalid format: [{}]: {}", pattern, cause.reason).caused_by(cause);
  }
  compiled_ = compiled;
}

const std::string& DateFormat::pattern() const { return compiled_->pattern; }
const std::string& DateFormat::locale() const { return compiled_->locale_id; }

std::optional<Instant> DateFormat::try_parse(std::string_view text, const TimeZone& zone, bool round_up) const {
  try {
    return compiled_->parse(text, zone, round_up);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Instant DateFormat::parse(std::string_view text, const TimeZone& zone, bool round_up) const {
  if (text.empty()) throw illegal_argument("cannot parse empty date");
  if (const auto instant = compiled_->parse(text, zone, round_up)) return *instant;
  throw illegal_argument("failed to parse date field [{}] with format [{}]", text, pattern())
      .caused_by(date_parse_error("Failed to parse with all enclosed parsers"));
}

std::string DateFormat::format(Instant instant, const TimeZone& zone) const {
  return compiled_->alternatives.front().print(instant, compiled_->locale, zone);
}

}  // namespace troupe
