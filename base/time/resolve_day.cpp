// Finds the day that parsed fields stand for.

#include <algorithm>

#include "base/time/parsed_date.hpp"

namespace troupe {
namespace {

class DayResolver {
 public:
  DayResolver(LooseFields& fields, ResolverStyle style, WeekRules weeks)
      : fields_(fields), style_(style), weeks_(weeks) {}

  std::optional<CivilTime> resolve() {
    if (fields_.has(day_in_week)) {
      fields_.set(day_of_week, (checked_field(day_in_week, fields_.take(day_in_week)) + weeks_.first_day - 2) % 7 + 1);
    }
    for (const DateField count : {epoch_day, julian_day, modified_julian_day, rata_die}) {
      if (!fields_.has(count)) continue;
      return CivilTime::from_epoch_day(checked_field(count, fields_.take(count)) - field_value(count, {}));
    }
    if (fields_.has(proleptic_month)) {
      const std::int64_t months = take(proleptic_month);
      derive_field(fields_, month_of_year, floor_mod(months, 12) + 1);
      derive_field(fields_, year, floor_div(months, 12));
    }
    resolve_era();
    if (const auto date = fields_.has(year) ? within_year() : std::nullopt) return date;
    if (fields_.has(week_year, week, day_of_week)) return within_week_year(week_year, week, weeks_);
    if (fields_.has(iso_week_year, iso_week, day_of_week)) return within_week_year(iso_week_year, iso_week, {});
    return std::nullopt;
  }

 private:
  using enum DateField;

  std::int64_t take(DateField field) { return take_checked(fields_, field, style_); }
  bool strict() const { return style_ == ResolverStyle::strict; }

  void resolve_era() {
    if (fields_.has(era)) checked_field(era, fields_[era]);
    if (!fields_.has(year_of_era)) return;
    const std::int64_t count = take(year_of_era);
    if (strict() && !fields_.has(era) && !fields_.has(year)) return fields_.set(year_of_era, count);
    const bool common = fields_.has(era) ? fields_.take(era) == 1 : fields_.get(year, 1) > 0;
    derive_field(fields_, year, common ? count : 1 - count);
  }

  CivilTime take_year() { return checked_date(fields_.take(year), 1, 1); }

  CivilTime take_month() {
    const CivilTime first = take_year();
    return first.plus_months(take(month_of_year) - 1);
  }

  /// The day `days` after `start`, which when strict has the same value of `period`.
  CivilTime counted(const CivilTime& start, std::int64_t days, DateField period) const {
    const CivilTime date = start.plus_days(days);
    if (strict() && field_value(period, date) != field_value(period, start)) {
      throw date_error("Strict mode rejected resolved date as it is in a different {}", field_name(period));
    }
    return date;
  }

  /// By weeks that start with the month or the year.
  CivilTime aligned(const CivilTime& start, DateField week_field, DateField day_field, DateField period) {
    const std::int64_t days = (take(week_field) - 1) * 7;
    if (fields_.has(day_field)) return counted(start, days + take(day_field) - 1, period);
    return counted(start, days + floor_mod(take(day_of_week) - start.day_of_week(), 7), period);
  }

  std::int64_t take_week_day(std::int64_t first_week_start, DateField week_field, WeekRules rules) {
    const int weekday = static_cast<int>(checked_field(day_of_week, fields_.take(day_of_week)));
    return first_week_start + (take(week_field) - 1) * 7 + rules.day_in_week(weekday) - 1;
  }

  CivilTime by_weeks(const CivilTime& start, DateField week_field, DateField period) {
    const std::int64_t first = start.epoch_day();
    return counted(start, take_week_day(weeks_.first_week_start(first), week_field, weeks_) - first, period);
  }

  CivilTime by_day_of_month() {
    const CivilTime first = take_month();
    const std::int64_t day = take(day_of_month);
    if (style_ == ResolverStyle::lenient) return first.plus_days(day - 1);
    const std::int64_t last = days_in_month(first.year, first.month);
    return checked_date(first.year, first.month, strict() ? day : std::min(day, last));
  }

  std::optional<CivilTime> within_year() {
    if (fields_.has(month_of_year, day_of_month)) return by_day_of_month();
    if (fields_.has(month_of_year, aligned_week_of_month) &&
        (fields_.has(aligned_day_of_week_in_month) || fields_.has(day_of_week))) {
      return aligned(take_month(), aligned_week_of_month, aligned_day_of_week_in_month, month_of_year);
    }
    if (fields_.has(day_of_year)) {
      const CivilTime first = take_year();
      const std::int64_t day = take(day_of_year);
      return style_ == ResolverStyle::lenient ? first.plus_days(day - 1) : checked_year_day(first.year, day);
    }
    if (fields_.has(aligned_week_of_year) && (fields_.has(aligned_day_of_week_in_year) || fields_.has(day_of_week))) {
      return aligned(take_year(), aligned_week_of_year, aligned_day_of_week_in_year, year);
    }
    if (fields_.has(quarter_of_year, day_of_quarter)) {
      const CivilTime first = take_year().plus_months((take(quarter_of_year) - 1) * 3);
      return counted(first, take(day_of_quarter) - 1, quarter_of_year);
    }
    if (fields_.has(month_of_year, week_of_month, day_of_week))
      return by_weeks(take_month(), week_of_month, month_of_year);
    if (fields_.has(week_of_year, day_of_week)) return by_weeks(take_year(), week_of_year, year);
    return std::nullopt;
  }

  CivilTime within_week_year(DateField year_field, DateField week_field, WeekRules rules) {
    const std::int64_t wanted = checked_field(year_field, fields_.take(year_field));
    if (strict() || (style_ == ResolverStyle::smart && week_field == week)) {
      ValueRange::of(1, rules.weeks_in_year(wanted)).check(fields_[week_field], week_field);
    }
    return CivilTime::from_epoch_day(take_week_day(rules.year_start(wanted), week_field, rules));
  }

  LooseFields& fields_;
  ResolverStyle style_;
  WeekRules weeks_;
};

}  // namespace

std::optional<CivilTime> resolve_day(LooseFields& fields, ResolverStyle style, WeekRules weeks) {
  return DayResolver(fields, style, weeks).resolve();
}

}  // namespace troupe
