#include "base/time/date_scanner.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/time/date_pattern_builder.hpp"
#include "base/time/iso_patterns.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

/// Takes the first character off a text that is not empty.
UChar32 take_character(std::string_view& text) {
  std::size_t at = 0;
  const UChar32 character = utf8::next(text, at);
  text.remove_prefix(at);
  return character;
}

bool starts_with_space(std::string_view text) {
  return !text.empty() && u_charType(take_character(text)) == U_SPACE_SEPARATOR;
}

/// Takes the dots off the start of a text, and the spaces too if `spaces`. Returns whether there were any.
bool take_punctuation(std::string_view& text, bool spaces) {
  const std::size_t size = text.size();
  while (text.starts_with('.') || (spaces && starts_with_space(text))) take_character(text);
  return text.size() < size;
}

}  // namespace

DateScan scan_date(DatePattern pattern, std::string_view text, const DateLocale& locale, Tolerance tolerance,
                   ParsedDate& parsed) {
  parsed.weeks = locale.weeks();
  DateScanner scanner(text, locale, tolerance, parsed);
  const bool matched = scanner.scan(pattern);
  return {matched, static_cast<std::size_t>(scanner.rest().data() - text.data()), scanner.zones_tried()};
}

bool DateScanner::scan(DatePattern pattern) {
  for (std::size_t i = 0; i < pattern.size(); i += 1 + pattern[i].length) {
    const std::string_view before = rest_;
    if (scan_one(pattern[i], pattern.subspan(i + 1, pattern[i].length))) continue;
    rest_ = before;
    return false;
  }
  return true;
}

bool DateScanner::scan_one(const DateElement& element, DatePattern section) {
  using Kind = DateElement::Kind;
  switch (element.kind) {
    // clang-format off
    case Kind::literal: return literal(element.text);
    case Kind::number: case Kind::reduced: return number(element);
    case Kind::fraction: return fraction(element);
    case Kind::name: return name(element);
    case Kind::day_period: return day_period(element);
    case Kind::offset: case Kind::gmt_offset: return offset_field(element);
    case Kind::instant: return instant(element);
    case Kind::localized: return scan(DatePatternBuilder().letters(localized_pattern(element, locale_)).finish());
    case Kind::padded: return padded(element, section);
    case Kind::optional: optional(section); return true;
    case Kind::blanks: rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); return true;
    case Kind::forget: parsed_.fields.present &= ~date_fields(element.field); return true;
    case Kind::default_value: parsed_.fields.add(element.field, element.value); return true;
    case Kind::case_sensitive: case Kind::case_insensitive: case_sensitive_ = element.kind == Kind::case_sensitive; return true;
    case Kind::strict: case Kind::lenient: strict_ = element.kind == Kind::strict; return true;
    default: return zone(element);
      // clang-format on
  }
}

void DateScanner::optional(DatePattern section) {
  const auto before = std::tuple(rest_, parsed_.fields.present, parsed_.zone, parsed_.zone_name_kind, parsed_.period);
  if (!scan(section))
    std::tie(rest_, parsed_.fields.present, parsed_.zone, parsed_.zone_name_kind, parsed_.period) = before;
}

bool DateScanner::padded(const DateElement& element, DatePattern section) {
  const std::string_view whole = rest_;
  std::string_view after = rest_;
  int width = 0;
  for (; width < element.most && !after.empty(); ++width) take_character(after);
  if (width == 0 || (strict_ && width < element.most)) return false;
  rest_.remove_suffix(after.size());
  while (skip(element.text)) {
  }
  if (!scan(section) || (strict_ && !rest_.empty())) return false;
  rest_ = whole.substr(rest_.data() - whole.data());
  return true;
}

std::size_t DateScanner::match(std::string_view text) const {
  if (rest_.starts_with(text)) return text.size();
  if (case_sensitive_) return 0;
  std::string_view ahead = rest_;
  while (!text.empty()) {
    if (ahead.empty() || u_tolower(u_toupper(take_character(ahead))) != u_tolower(u_toupper(take_character(text))))
      return 0;
  }
  return rest_.size() - ahead.size();
}

std::size_t DateScanner::match_respelt(std::string_view name) const {
  DateScanner ahead = *this;
  const bool september = absl::EqualsIgnoreCase(std::string(name.substr(0, name.find('.'))), "sept");
  while (!name.empty()) {
    const std::string_view before = name;
    if (take_punctuation(name, true)) {
      take_punctuation(ahead.rest_, !name.empty());
      continue;
    }
    const UChar32 letter = take_character(name);
    if (!ahead.skip(before.substr(0, before.size() - name.size())) && !(september && letter == 't')) return 0;
  }
  return rest_.size() - ahead.rest_.size();
}

bool DateScanner::literal(std::string_view text) {
  if (skip(text) || text.empty()) return true;
  // When lenient, one kind of space is as good as another.
  if (strict_ || !starts_with_space(text) || !starts_with_space(rest_)) return false;
  take_character(text);
  take_character(rest_);
  return text.empty();
}

int DateScanner::digits_ahead(int most) const {
  int count = 0;
  while (count < most && static_cast<std::size_t>(count) < rest_.size() && absl::ascii_isdigit(rest_[count])) ++count;
  return count;
}

std::uint64_t DateScanner::take_digits(int count) {
  std::uint64_t value = 0;
  for (int i = 0; i < count; ++i) value = value * 10 + (rest_[i] - '0');
  rest_.remove_prefix(count);
  return value;
}

bool DateScanner::number(const DateElement& element) {
  const bool negative = rest_.starts_with('-');
  const bool positive = rest_.starts_with('+');
  if (negative || positive) {
    const bool wanted = element.sign == SignStyle::always || element.sign == SignStyle::exceeds_pad ||
                        (element.sign == SignStyle::normal && (negative || !strict_));
    if (!wanted && (strict_ || element.least == element.most)) return false;
    rest_.remove_prefix(1);
  } else if (strict_ && element.sign == SignStyle::always) {
    return false;
  }
  const bool exact = strict_ || element.fixed;
  const int least = exact ? element.least : 1;
  const int available = digits_ahead((exact ? element.most : 9) + element.reserved);
  if (available < least) return false;
  const int count = std::max(least, available - element.reserved);
  if (strict_ && !negative && element.sign == SignStyle::exceeds_pad && positive != (count > element.least))
    return false;
  const std::uint64_t size = take_digits(count);
  if (size > INT64_MAX || (strict_ && negative && size == 0)) return false;
  std::int64_t value = negative ? -static_cast<std::int64_t>(size) : static_cast<std::int64_t>(size);
  if (element.kind == DateElement::Kind::reduced && count == element.least && !negative) {
    value = element.value + floor_mod(value - element.value, power_of_ten(count));
  }
  if (element.weeks) parsed_.weeks = *element.weeks;
  return parsed_.fields.add(element.field, value);
}

bool DateScanner::fraction(const DateElement& element) {
  const bool named = tolerance_ == Tolerance::named;
  const int least = named ? 1 : strict_ ? element.least : 0;
  if (rest_.empty() || (!element.text.empty() && !skip(element.text))) return least == 0;
  const int count = digits_ahead(strict_ && !named ? element.most : 9);
  if (count < least) return false;
  const auto billionths = static_cast<std::int64_t>(take_digits(count)) * power_of_ten(9 - count);
  if (element.field == DateField::nano_of_second) return parsed_.fields.add(element.field, billionths);
  const ValueRange& range = field_range(element.field);
  const auto share = static_cast<std::int64_t>(__int128{billionths} * (range.max - range.min + 1) / nanos_per_second);
  return parsed_.fields.add(element.field, range.min + share);
}

bool DateScanner::name(const DateElement& element) {
  std::size_t longest = 0;
  std::int64_t value = 0;
  bool has_names = false;
  bool respelt = false;
  const auto consider = [&](const DateLocale& locale, TextStyle style) {
    const std::span<const std::string> names = locale.names(element.field, style);
    has_names = !names.empty();
    for (std::size_t i = 0; i < names.size(); ++i) {
      // Of equal names, such as the narrow ones of June and July, Java takes the last.
      if (const std::size_t size = respelt ? match_respelt(names[i]) : match(names[i]); size > 0 && size >= longest) {
        longest = size;
        value = field_range(element.field).min + static_cast<std::int64_t>(i);
      }
    }
  };
  consider(element.fixed ? DateLocale() : locale_, element.style);
  if (!strict_ && !element.fixed) {
    for (const TextStyle style :
         {TextStyle::full, TextStyle::full_standalone, TextStyle::brief, TextStyle::brief_standalone}) {
      consider(locale_, style);
    }
  }
  if (tolerance_ != Tolerance::none && locale_.is_root()) {
    static const DateLocale english("en");
    consider(english, element.style);
  }
  respelt = longest == 0 && tolerance_ != Tolerance::none;
  if (respelt) consider(locale_, element.style);
  if (longest == 0)
    return (!strict_ || !has_names) && element.sign == SignStyle::normal && number(number_element(element.field));
  rest_.remove_prefix(longest);
  return parsed_.fields.add(element.field, value);
}

bool DateScanner::day_period(const DateElement& element) {
  std::size_t longest = 0;
  for (const DayPeriod& period : locale_.day_periods(element.style)) {
    if (const std::size_t size = match(period.name); size > longest) {
      longest = size;
      parsed_.period = &period;
    }
  }
  rest_.remove_prefix(longest);
  return longest > 0;
}

bool DateScanner::instant(const DateElement& element) {
  using enum DateField;
  ParsedDate local;
  DateScanner inner(rest_, locale_, tolerance_, local);
  inner.case_sensitive_ = case_sensitive_;
  if (!inner.scan(iso_pattern(IsoPattern::whole_seconds)) ||
      !inner.fraction({.field = nano_of_second, .least = element.least, .most = element.most, .text = "."}) ||
      !inner.offset_field({.least = 2, .most = 3, .colons = true, .text = "Z"})) {
    return false;
  }
  LooseFields& fields = local.fields;
  // A leap second is read as the one before it, and 24:00 as the next midnight.
  if (fields[hour_of_day] == 23 && fields[minute_of_hour] == 59 && fields[second_of_minute] == 60)
    fields.set(second_of_minute, 59);
  const std::int64_t day = fields[day_of_month];
  try {
    checked_date(fields[year], fields[month_of_year], day);
    local.resolve(ResolverStyle::smart);
  } catch (const Error&) {
    return false;
  }
  rest_ = inner.rest_;
  return parsed_.fields.add(instant_seconds, fields[instant_seconds]) &&
         parsed_.fields.add(nano_of_second, local.time.nanos);
}

}  // namespace troupe
