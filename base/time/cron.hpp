#pragma once

#include <cstdint>
#include <string_view>

#include "base/time/time_zone.hpp"

namespace troupe {

/// The times of a Unix cron expression, on the wall clock of a zone. A time that the clock skips comes as much later as
/// the gap is long. One that it repeats comes once, unless the expression has every hour.
class Cron {
 public:
  /// Minute, hour, day of the month, month and day of the week. Throws a 400, also for a date that never comes.
  Cron(std::string_view expression, TimeZone zone);

  /// The first of its times after `millis`.
  std::int64_t next_after(std::int64_t millis) const;

 private:
  bool has_day(const CivilTime& day) const;
  /// INT64_MAX if there is none.
  std::int64_t first_of_day_after(CivilTime day, std::int64_t millis) const;

  // A bit for each value. Sunday is 0.
  std::uint64_t minutes_ = 0;
  std::uint64_t hours_ = 0;
  std::uint64_t days_ = 0;
  std::uint64_t months_ = 0;
  std::uint64_t weekdays_ = 0;
  /// Where both kinds of day are restricted, one of them is enough.
  bool either_day_ = false;
  TimeZone zone_;
};

}  // namespace troupe
