#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/time/date_pattern_builder.hpp"
#include "base/time/iso_patterns.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

class DatePrinter {
 public:
  DatePrinter(const Temporal& date, const DateLocale& locale, std::string& out)
      : date_(date), locale_(locale), out_(out) {}

  /// Within an optional section, returns false where it would throw for what the date lacks.
  bool print(DatePattern pattern, bool optional) {
    for (std::size_t i = 0; i < pattern.size(); i += 1 + pattern[i].length) {
      const DateElement& element = pattern[i];
      const std::size_t start = out_.size();
      if (element.kind == Kind::optional) {
        if (!print(pattern.subspan(i + 1, element.length), true)) out_.resize(start);
      } else if (element.kind == Kind::padded) {
        if (!print(pattern.subspan(i + 1, element.length), optional)) return false;
        pad(element, start);
      } else if (element.kind == Kind::localized) {
        const std::string letters = localized_pattern(element, locale_);
        if (!print(DatePatternBuilder().letters(letters).finish(), optional)) return false;
      } else if (optional && lacks(element)) {
        return false;
      } else {
        print_one(element);
      }
    }
    return true;
  }

 private:
  using Kind = DateElement::Kind;

  bool lacks(const DateElement& element) const {
    switch (element.kind) {
      // clang-format off
      case Kind::number: case Kind::reduced: case Kind::fraction: case Kind::name: return !date_.has(element.field);
      case Kind::day_period: return !date_.has(DateField::hour_of_day);
      case Kind::offset: case Kind::gmt_offset: return !date_.has(DateField::offset_seconds);
      case Kind::instant: return !date_.has(DateField::instant_seconds);
      case Kind::region_id: return !region();
      case Kind::zone_or_offset: return !date_.zone_or_offset();
      case Kind::zone_id: case Kind::zone_name: case Kind::generic_zone_name: return !date_.zone;
      default: return false;
        // clang-format on
    }
  }

  void print_one(const DateElement& element) {
    switch (element.kind) {
      // clang-format off
      case Kind::literal: out_ += element.text; return;
      case Kind::number: return number(element, value_of(element));
      case Kind::reduced: return reduced(element);
      case Kind::fraction: return fraction(element, value_of(element));
      case Kind::name: return name(element);
      case Kind::day_period: return day_period(element);
      case Kind::gmt_offset: out_ += locale_.gmt(); return offset(element);
      case Kind::offset: return offset(element);
      case Kind::zone_or_offset: out_ += known(date_.zone_or_offset()).id(); return;
      case Kind::region_id: out_ += known(region()).id(); return;
      case Kind::zone_id: out_ += known(date_.zone).id(); return;
      case Kind::zone_name: case Kind::generic_zone_name: return zone_name(element);
      case Kind::instant: return instant(element);
      default: return;
        // clang-format on
    }
  }

  std::int64_t value_of(const DateElement& element) const {
    return date_.get(element.field, element.weeks.value_or(locale_.weeks()));
  }

  std::optional<TimeZone> region() const { return date_.zone && date_.zone->is_offset() ? std::nullopt : date_.zone; }

  static TimeZone known(const std::optional<TimeZone>& zone) {
    if (!zone) throw date_error("Unable to extract ZoneId from temporal");
    return *zone;
  }

  /// Returns how many digits `value` has itself.
  int digits(std::uint64_t value, int least) {
    std::array<char, 20> buffer{};
    const auto size = static_cast<int>(std::to_chars(buffer.begin(), buffer.end(), value).ptr - buffer.data());
    if (size < least) out_.append(least - size, '0');
    out_.append(buffer.data(), size);
    return size;
  }

  void number(const DateElement& element, std::int64_t value) {
    if (value < 0 && element.sign == SignStyle::not_negative) {
      throw date_error("Field {} cannot be printed as the value {} cannot be negative according to the SignStyle",
                       field_name(element.field), value);
    }
    const std::size_t start = out_.size();
    const int size = digits(value < 0 ? -static_cast<std::uint64_t>(value) : value, element.least);
    if (size > element.most) {
      throw date_error("Field {} cannot be printed as the value {} exceeds the maximum print width of {}",
                       field_name(element.field), value, element.most);
    }
    if (value < 0
            ? element.sign != SignStyle::never
            : element.sign == SignStyle::always || (element.sign == SignStyle::exceeds_pad && size > element.least)) {
      out_.insert(start, 1, value < 0 ? '-' : '+');
    }
  }

  void reduced(const DateElement& element) {
    const std::int64_t value = value_of(element);
    const bool near = value >= element.value && value < element.value + power_of_ten(element.least);
    digits(std::abs(value % power_of_ten(near ? element.least : element.most)), element.least);
  }

  void fraction(const DateElement& element, std::int64_t value) {
    const ValueRange& range = field_range(element.field);
    range.check(value, element.field);
    const std::int64_t billionths =
        element.field == DateField::nano_of_second
            ? value
            : static_cast<std::int64_t>((__int128{value} - range.min) * nanos_per_second / (range.max - range.min + 1));
    if (billionths == 0 && element.least == 0) return;
    out_ += element.text;
    const std::size_t start = out_.size();
    digits(billionths / power_of_ten(9 - element.most), element.most);
    while (out_.size() > start + std::max(element.least, 1) && out_.back() == '0') out_.pop_back();
  }

  void name(const DateElement& element) {
    const std::int64_t value = value_of(element);
    const std::span<const std::string> names =
        (element.fixed ? DateLocale() : locale_).names(element.field, element.style);
    if (names.empty() || !field_range(element.field).contains(value)) return number(element, value);
    out_ += names[value - field_range(element.field).min];
  }

  void day_period(const DateElement& element) {
    const std::int64_t hour = floor_mod(date_.get(DateField::hour_of_day), 24);
    const std::int64_t minute = date_.has(DateField::minute_of_hour) ? date_.get(DateField::minute_of_hour) : 0;
    out_ += std::ranges::find_if(locale_.day_periods(element.style), [&](const DayPeriod& period) {
              return period.contains(hour * 60 + minute);
            })->name;
  }

  void offset(const DateElement& element) {
    const std::int64_t seconds = date_.get(DateField::offset_seconds);
    const std::int64_t size = std::abs(seconds);
    const std::array parts{size / 3600, size / 60 % 60, size % 60};
    int count = element.most;
    while (count > 0 && parts[count - 1] == 0) --count;
    if (count == 0) {
      out_ += element.text;
      return;
    }
    out_ += seconds < 0 ? '-' : '+';
    for (int i = 0; i < std::max(count, element.least); ++i) {
      if (i > 0 && element.colons) out_ += ':';
      digits(parts[i], i == 0 && element.short_hours ? 1 : 2);
    }
  }

  ZoneNameKind name_kind(const TimeZone& zone) const {
    std::int64_t seconds = 0;
    if (date_.has(DateField::instant_seconds)) {
      seconds = date_.get(DateField::instant_seconds);
    } else if (date_.has(DateField::epoch_day) && date_.has(DateField::nano_of_day) &&
               zone.lookup_local(date_.time.to_local().seconds).kind == TimeZone::LocalLookup::Kind::unique) {
      seconds = zone.to_instant(date_.time).seconds;
    } else {
      return ZoneNameKind::generic;
    }
    return zone.is_daylight_at(seconds) ? ZoneNameKind::daylight : ZoneNameKind::standard;
  }

  void zone_name(const DateElement& element) {
    const TimeZone zone = known(date_.zone);
    const ZoneNameKind kind = element.kind == Kind::zone_name ? name_kind(zone) : ZoneNameKind::generic;
    const bool named = !zone.is_offset() && element.style != TextStyle::narrow;
    out_ += named ? locale_.zone_names().name(zone, kind, element.style < TextStyle::brief) : zone.id();
  }

  void instant(const DateElement& element) {
    const std::int64_t nanos = date_.has(DateField::nano_of_second) ? date_.get(DateField::nano_of_second) : 0;
    const Temporal utc =
        Temporal::zoned({checked_field(DateField::instant_seconds, date_.get(DateField::instant_seconds))}, {});
    DatePrinter(utc, locale_, out_).print(iso_pattern(IsoPattern::whole_seconds), false);
    int width = element.most;
    while (width > element.least && nanos % power_of_ten(9 - width + static_cast<int>(element.value)) == 0) {
      width -= static_cast<int>(element.value);
    }
    if (width > 0) fraction({.field = DateField::nano_of_second, .least = width, .most = width, .text = "."}, nanos);
    out_ += 'Z';
  }

  void pad(const DateElement& element, std::size_t start) {
    const auto size = static_cast<std::int64_t>(utf8::length(std::string_view(out_).substr(start)));
    if (size > element.most) {
      throw date_error("Cannot print as output of {} characters exceeds pad width of {}", size, element.most);
    }
    for (auto i = size; i < element.most; ++i) out_.insert(start, element.text);
  }

  const Temporal& date_;
  const DateLocale& locale_;
  std::string& out_;
};

}  // namespace

std::string print_date(DatePattern pattern, const Temporal& date, const DateLocale& locale) {
  std::string out;
  out.reserve(32);
  DatePrinter(date, locale, out).print(pattern, false);
  return out;
}

}  // namespace troupe
