#pragma once

#include <cstdint>
#include <optional>

#include "base/json.hpp"
#include "base/time/cron.hpp"

namespace troupe {

/// When a job runs: at an interval, or by a cron expression. Times are milliseconds since 1970.
class Schedule {
 public:
  /// Takes `{"interval": ...}` or `{"cron": ...}`. An interval without a start begins now. Throws a 400.
  static Schedule parse(const Json& json);
  const Json& to_json() const { return json_; }

  /// The first of its times after `millis`.
  std::int64_t next_after(std::int64_t millis) const;
  /// When a job that last ran, or was switched on, at `millis` runs first after a start. By an interval it runs at
  /// once; by cron it makes up, once, for the times that it has missed.
  std::int64_t first_run(std::int64_t millis) const { return cron_ ? next_after(millis) : start_millis_; }

 private:
  Json json_;
  std::optional<Cron> cron_;
  std::int64_t start_millis_ = 0;
  std::int64_t step_millis_ = 1;
};

}  // namespace troupe
