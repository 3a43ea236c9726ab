// Finds the time of day that parsed fields stand for.

#include <bit>

#include "base/time/parsed_date.hpp"

namespace troupe {
namespace {

class ClockResolver {
 public:
  ClockResolver(LooseFields& fields, ResolverStyle style, const DayPeriod* period)
      : fields_(fields), style_(style), period_(period) {}

  std::optional<std::int64_t> resolve() {
    if ((fields_.present & clock_fields & ~plain_fields) != 0) {
      resolve_hour();
      split_counts();
    }
    const std::optional<std::int64_t> nanos = (fields_.present & plain_fields) == 0 ? middle_of_period() : join();
    for (DateFields rest = fields_.present & clock_fields; rest != 0; rest &= rest - 1) {
      const auto field = static_cast<DateField>(std::countr_zero(rest));
      fields_.set(field, take(field));
    }
    return nanos;
  }

 private:
  using enum DateField;
  static constexpr DateFields plain_fields = date_fields(hour_of_day, minute_of_hour, second_of_minute, nano_of_second);

  std::int64_t take(DateField field) { return take_checked(fields_, field, style_); }

  void resolve_hour() {
    for (const auto& [clock, plain] :
         {std::pair(clock_hour_of_day, hour_of_day), {clock_hour_of_am_pm, hour_of_am_pm}}) {
      if (!fields_.has(clock)) continue;
      const std::int64_t hour =
          style_ == ResolverStyle::smart && fields_[clock] == 0 ? fields_.take(clock) : take(clock);
      derive_field(fields_, plain, hour == field_range(clock).max ? 0 : hour);
    }
    if (fields_.has(am_pm_of_day, hour_of_am_pm)) {
      const std::int64_t half = take(am_pm_of_day);
      derive_field(fields_, hour_of_day, half * 12 + take(hour_of_am_pm));
    } else if (period_ != nullptr && fields_.has(hour_of_am_pm)) {
      const std::int64_t hour = take(hour_of_am_pm);
      const bool late =
          period_->contains((floor_mod(hour, 12) + 12) * 60 + floor_mod(fields_.get(minute_of_hour, 0), 60));
      derive_field(fields_, hour_of_day, late ? hour + 12 : hour);
      period_ = nullptr;
    }
  }

  void split(DateField count, std::int64_t per_large, DateField large, DateField small) {
    if (!fields_.has(count)) return;
    const std::int64_t value = take(count);
    derive_field(fields_, large, value / per_large);
    derive_field(fields_, small, value % per_large);
  }

  /// Turns counts since midnight, and coarser fractions, into the plain fields.
  void split_counts() {
    split(nano_of_day, nanos_per_second, second_of_day, nano_of_second);
    split(micro_of_day, 1'000'000, second_of_day, micro_of_second);
    split(milli_of_day, 1000, second_of_day, milli_of_second);
    split(second_of_day, 60, minute_of_day, second_of_minute);
    split(minute_of_day, 60, hour_of_day, minute_of_hour);
    for (const auto& [coarse, unit] : {std::pair(micro_of_second, 1000), {milli_of_second, 1'000'000}}) {
      if (!fields_.has(coarse)) continue;
      derive_field(fields_, nano_of_second, take(coarse) * unit + fields_.get(nano_of_second, 0) % unit);
    }
  }

  /// For a text that names only a part of the day.
  std::optional<std::int64_t> middle_of_period() {
    if (style_ == ResolverStyle::strict || (period_ == nullptr && !fields_.has(am_pm_of_day))) return std::nullopt;
    const std::int64_t minute = period_ != nullptr
                                    ? (period_->start + period_->length / 2) % 1440
                                    : checked_field(am_pm_of_day, fields_.take(am_pm_of_day)) * 720 + 360;
    return minute * 60 * nanos_per_second;
  }

  /// Nothing if a field is given, but not the next larger one.
  std::optional<std::int64_t> join() {
    if (!fields_.has(hour_of_day) || (fields_.has(second_of_minute) && !fields_.has(minute_of_hour)) ||
        (fields_.has(nano_of_second) && !fields_.has(second_of_minute))) {
      return std::nullopt;
    }
    const auto part = [&](DateField field) { return fields_.has(field) ? take(field) : 0; };
    const std::int64_t minute = part(minute_of_hour);
    const std::int64_t second = part(second_of_minute);
    const std::int64_t nanos = part(nano_of_second);
    const bool end_of_day =
        style_ == ResolverStyle::smart && fields_[hour_of_day] == 24 && minute + second + nanos == 0;
    const std::int64_t minutes = (end_of_day ? fields_.take(hour_of_day) : take(hour_of_day)) * 60 + minute;
    if (period_ != nullptr && style_ != ResolverStyle::lenient && !period_->contains(minutes)) {
      throw date_error("Conflict found: Resolved time {:02}:{:02} conflicts with {}", minutes / 60, minute,
                       period_->name);
    }
    constexpr std::int64_t most_seconds = INT64_MAX / nanos_per_second / 2;
    return ValueRange::of(-most_seconds, most_seconds).check(minutes * 60 + second, second_of_day) * nanos_per_second +
           nanos;
  }

  LooseFields& fields_;
  ResolverStyle style_;
  const DayPeriod* period_;
};

}  // namespace

std::optional<std::int64_t> resolve_clock(LooseFields& fields, ResolverStyle style, const DayPeriod* period) {
  return ClockResolver(fields, style, period).resolve();
}

}  // namespace troupe
