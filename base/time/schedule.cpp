#include "base/time/schedule.hpp"

#include <absl/strings/ascii.h>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

constexpr std::pair<std::string_view, std::int64_t> schedule_units[] = {
    {"Seconds", 1000}, {"Minutes", 60'000}, {"Hours", 3'600'000}, {"Days", 86'400'000}};

std::int64_t schedule_unit_millis(std::string_view unit) {
  for (const auto& [name, millis] : schedule_units) {
    if (name == unit) return millis;
  }
  throw illegal_argument("the [unit] of a schedule is one of [Seconds, Minutes, Hours, Days], but was [{}]", unit);
}

}  // namespace

Schedule Schedule::parse(const Json& json) {
  JsonFields outer(json, "schedule");
  const Json* cron = outer.take("cron");
  const Json* interval = outer.take("interval");
  outer.finish();
  if ((cron == nullptr) == (interval == nullptr))
    throw illegal_argument("a [schedule] has either an [interval] or a [cron]");
  Schedule schedule;
  if (cron != nullptr) {
    JsonFields fields(*cron, "cron");
    const std::string expression = fields.require("expression").as_string();
    const std::string zone = fields.take_string("timezone").value_or("UTC");
    fields.finish();
    schedule.cron_.emplace(expression, TimeZone::parse(zone));
    schedule.json_["cron"] = Json::object({{"expression", expression}, {"timezone", zone}});
    return schedule;
  }
  JsonFields fields(*interval, "interval");
  schedule.start_millis_ = fields.take_long("start_time").value_or(now_millis());
  const std::int32_t period = fields.require("period").as_int();
  std::string unit = absl::AsciiStrToLower(fields.require("unit").as_string());
  fields.finish();
  if (!unit.empty()) unit[0] = absl::ascii_toupper(unit[0]);
  schedule.step_millis_ = period * schedule_unit_millis(unit);
  if (period < 1) throw illegal_argument("the [period] of a schedule must be greater than 0");
  if (schedule.start_millis_ < 0) throw illegal_argument("the [start_time] of a schedule must not be negative");
  schedule.json_["interval"] =
      Json::object({{"start_time", schedule.start_millis_}, {"period", period}, {"unit", unit}});
  return schedule;
}

std::int64_t Schedule::next_after(std::int64_t millis) const {
  if (cron_) return cron_->next_after(millis);
  return millis < start_millis_ ? start_millis_ : millis + step_millis_ - (millis - start_millis_) % step_millis_;
}

}  // namespace troupe
