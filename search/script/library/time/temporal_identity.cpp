// Java's `equals`, `hashCode`, `compareTo` and `toString` of dates and times, and OpenSearch's JSON for them.

#include <bit>

#include "base/time/date_format.hpp"
#include "base/time/iso_patterns.hpp"
#include "search/script/library/time/time_library.hpp"

namespace troupe::painless {
namespace {

std::uint32_t date_hash(const CivilTime& date) {
  const auto year = static_cast<std::uint32_t>(date.year);
  return (year & 0xFFFFF800) ^ ((year << 11) + (date.month << 6) + date.day);
}

/// The difference of the first part of the date that differs, or else the order of the times.
int compare_clocks(const CivilTime& a, const CivilTime& b) {
  if (a.year != b.year) return static_cast<int>(a.year - b.year);
  if (a.month != b.month) return a.month - b.month;
  return a.day != b.day ? a.day - b.day : sign_of(a.nano_of_day() - b.nano_of_day());
}

/// The seconds are left out if they are zero, and the fraction comes in threes.
std::string clock_text(const CivilTime& time) {
  const std::string text = fmt::format("{:02}:{:02}:{:02}.{:09}", time.hour, time.minute, time.second, time.nanos);
  if (time.nanos == 0) return text.substr(0, time.second == 0 ? 5 : 8);
  return text.substr(0, time.nanos % 1'000'000 == 0 ? 12 : time.nanos % 1000 == 0 ? 15 : 18);
}

}  // namespace

bool TemporalObject::equals(const Object& other, Meter& /*meter*/) const {
  const auto* that = dynamic_cast<const TemporalObject*>(&other);
  return that != nullptr && kind_ == that->kind_ && local_ == that->local_ && offset_ == that->offset_ &&
         zone_ == that->zone_;
}

std::int32_t TemporalObject::hash_code(Meter& meter) const {
  const CivilTime time = civil();
  if (kind_ == TemporalKind::instant) return seconds_hash(local_);
  if (kind_ == TemporalKind::month_day) return (time.month << 6) + time.day;
  if (kind_ == TemporalKind::year) return static_cast<std::int32_t>(time.year);
  if (kind_ == TemporalKind::year_month) return static_cast<std::int32_t>(time.year) ^ (time.month << 27);
  std::uint32_t hash = long_hash(time.nano_of_day()) ^ offset_;
  if (has(DateField::epoch_day)) hash ^= date_hash(time);
  if (kind_ == TemporalKind::zoned)
    hash ^= std::rotl(static_cast<std::uint32_t>(ZoneObject(zone_).hash_code(meter)), 3);
  return static_cast<std::int32_t>(hash);
}

int TemporalObject::compare_to(const Object& other) const {
  const TemporalObject& that = temporal_as(kind_, object_value(other));
  int order = 0;
  if (kind_ == TemporalKind::instant || kind_ == TemporalKind::zoned || offset_ != that.offset_) {
    order = compare_seconds(instant(), that.instant());
    if (kind_ == TemporalKind::offset_time) order = sign_of(order);
  }
  if (order == 0) order = compare_clocks(civil(), that.civil());
  if (order != 0 || zone_ == that.zone_) return order;
  return painless::compare_to(Value::of_text(zone_.id()), Value::of_text(that.zone_.id()));
}

std::string TemporalObject::to_text(Meter& meter) const {
  meter.spend(date_text_steps);
  const Temporal shown = view();
  const CivilTime& time = shown.time;
  if (kind_ == TemporalKind::instant) return print_date(iso_pattern(IsoPattern::instant), shown, {});
  if (kind_ == TemporalKind::month_day) return print_date(iso_pattern(IsoPattern::month_day), shown, {});
  if (kind_ == TemporalKind::year) return std::to_string(time.year);
  if (kind_ == TemporalKind::year_month)
    return fmt::format("{:0{}}-{:02}", time.year, time.year < 0 ? 5 : 4, time.month);
  std::string text = has(DateField::epoch_day) ? print_date(iso_pattern(IsoPattern::local_date), shown, {}) : "";
  if (has(DateField::nano_of_day)) text += (text.empty() ? "" : "T") + clock_text(time);
  if (has(DateField::offset_seconds)) text += offset_text(offset_);
  return zone_.is_offset() ? text : text + '[' + zone_.id() + ']';
}

Json TemporalObject::to_json(Meter& meter) const {
  static const DateFormat whole("strict_date_optional_time_nanos");
  static const DateFormat clock("HH:mm:ss.SSS");
  meter.spend(date_text_steps);
  if (kind_ == TemporalKind::local_time) return clock.format(local_);
  if (kind_ == TemporalKind::offset_time) return clock.format(local_) + offset_text(offset_);
  return has(DateField::nano_of_second) ? whole.format(instant(), zone_) : to_text(meter);
}

}  // namespace troupe::painless
