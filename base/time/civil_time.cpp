#include "base/time/civil_time.hpp"

#include <algorithm>

namespace troupe {
namespace {

// The calendar repeats every 400 years. Within such an era, years are counted from March, which puts the leap day
// last and makes the first day of a month a linear function of its number.
constexpr std::int64_t days_per_era = 146097;
constexpr std::int64_t days_from_first_era_to_epoch = 719468;

void set_epoch_day(CivilTime& time, std::int64_t epoch_day) {
  const std::int64_t era = floor_div(epoch_day + days_from_first_era_to_epoch, days_per_era);
  const std::int64_t day_of_era = epoch_day + days_from_first_era_to_epoch - era * days_per_era;
  const std::int64_t year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36524 - day_of_era / 146096) / 365;
  const int since_march = static_cast<int>(day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100));
  const int month_from_march = (5 * since_march + 2) / 153;
  time.day = since_march - (153 * month_from_march + 2) / 5 + 1;
  time.month = (month_from_march + 2) % 12 + 1;
  time.year = era * 400 + year_of_era + (time.month <= 2 ? 1 : 0);
}

}  // namespace

int days_in_month(std::int64_t year, int month) {
  if (month == 2) return is_leap_year(year) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

std::int64_t days_from_civil(std::int64_t year, int month, int day) {
  if (month <= 2) --year;
  const std::int64_t year_of_era = floor_mod(year, 400);
  const int since_march = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
  return floor_div(year, 400) * days_per_era + year_of_era * 365 + year_of_era / 4 - year_of_era / 100 + since_march -
         days_from_first_era_to_epoch;
}

CivilTime CivilTime::from_local(Instant local) {
  const int in_day = static_cast<int>(floor_mod(local.seconds, seconds_per_day));
  CivilTime time{.hour = in_day / 3600, .minute = in_day / 60 % 60, .second = in_day % 60, .nanos = local.nanos};
  set_epoch_day(time, floor_div(local.seconds, seconds_per_day));
  return time;
}

Instant CivilTime::to_local() const {
  return {epoch_day() * seconds_per_day + hour * 3600 + minute * 60 + second, nanos};
}

CivilTime CivilTime::plus_months(std::int64_t months) const {
  const std::int64_t total = year * 12 + month - 1 + months;
  CivilTime moved = *this;
  moved.year = floor_div(total, 12);
  moved.month = static_cast<int>(floor_mod(total, 12)) + 1;
  moved.day = std::min(day, days_in_month(moved.year, moved.month));
  return moved;
}

CivilTime CivilTime::plus_days(std::int64_t days) const {
  CivilTime moved = *this;
  set_epoch_day(moved, epoch_day() + days);
  return moved;
}

}  // namespace troupe
