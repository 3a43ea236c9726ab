#include "base/time/cron.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

constexpr std::uint64_t every_hour = (1U << 24U) - 1;
/// A 29th of February comes within these.
constexpr int longest_wait_days = 8 * 366;

bool has_bit(std::uint64_t bits, int number) { return ((bits >> static_cast<unsigned>(number)) & 1U) != 0; }

struct CronField {
  int value_of(std::string_view text) const {
    const std::vector<std::string> spelt = split_list(names);
    const auto named = std::ranges::find(spelt, absl::AsciiStrToLower(std::string(text)));
    if (named != spelt.end()) return least + static_cast<int>(named - spelt.begin());
    const auto number = parse_number<int>(text);
    if (!number || *number < least || *number > most)
      throw illegal_argument("the {} of a cron expression is from {} to {}, but was [{}]", name, least, most, text);
    return *number;
  }

  /// Such as "*", "5", "1-5", "*/10" or "5/10".
  std::uint64_t bits_of_range(std::string_view text) const {
    const std::size_t slash = text.find('/');
    const bool has_step = slash != std::string_view::npos;
    const int step = has_step ? parse_number<int>(text.substr(slash + 1)).value_or(0) : 1;
    if (step < 1 || step > most + 1)
      throw illegal_argument("the {} of a cron expression has a bad step in [{}]", name, text);
    const std::string_view range = text.substr(0, slash);
    int first = least;
    int last = most;
    if (const std::size_t dash = range.find('-'); dash != std::string_view::npos) {
      first = value_of(range.substr(0, dash));
      last = value_of(range.substr(dash + 1));
      if (last == 0 && first > 0 && most == 7) last = 7;
    } else if (range != "*" && range != "?") {
      first = value_of(range);
      if (!has_step) last = first;
    }
    if (first > last) throw illegal_argument("the {} of a cron expression runs backwards in [{}]", name, text);
    std::uint64_t bits = 0;
    for (int value = first; value <= last; value += step) bits |= std::uint64_t{1} << static_cast<unsigned>(value);
    return bits;
  }

  std::uint64_t bits_of(const std::string& list) const {
    std::uint64_t bits = 0;
    for (const std::string& range : std::vector<std::string>(absl::StrSplit(list, ','))) bits |= bits_of_range(range);
    return bits;
  }

  std::string_view name;
  int least = 0;
  int most = 0;
  std::string_view names;
};

}  // namespace

Cron::Cron(std::string_view expression, TimeZone zone) : zone_(zone) {
  if (expression.size() > 1000) throw illegal_argument("a cron expression has at most 1000 bytes");
  const std::vector<std::string> fields =
      absl::StrSplit(std::string(expression), absl::ByAnyChar(" \t"), absl::SkipEmpty());
  if (fields.size() != 5) {
    throw illegal_argument("a cron expression has 5 parts (minute, hour, day, month, weekday), but [{}] has {}",
                           expression, fields.size());
  }
  minutes_ = CronField{"minute", 0, 59}.bits_of(fields[0]);
  hours_ = CronField{"hour", 0, 23}.bits_of(fields[1]);
  days_ = CronField{"day", 1, 31}.bits_of(fields[2]);
  months_ = CronField{"month", 1, 12, "jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec"}.bits_of(fields[3]);
  weekdays_ = CronField{"weekday", 0, 7, "sun,mon,tue,wed,thu,fri,sat"}.bits_of(fields[4]);
  weekdays_ |= weekdays_ >> 7U;
  const auto is_restricted = [](const std::string& field) { return field != "*" && field != "?"; };
  either_day_ = is_restricted(fields[2]) && is_restricted(fields[4]);
  if (next_after(0) == INT64_MAX) throw illegal_argument("the cron expression [{}] names no date", expression);
}

bool Cron::has_day(const CivilTime& day) const {
  const bool by_date = has_bit(days_, day.day);
  const bool by_weekday = has_bit(weekdays_, day.day_of_week() % 7);
  return has_bit(months_, day.month) && (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

std::int64_t Cron::first_of_day_after(CivilTime day, std::int64_t millis) const {
  std::int64_t first = INT64_MAX;
  const auto offer = [&](Instant time) {
    if (time.to_millis() > millis) first = std::min(first, time.to_millis());
  };
  for (day.hour = 0; day.hour < 24; ++day.hour) {
    for (day.minute = 0; has_bit(hours_, day.hour) && day.minute < 60; ++day.minute) {
      if (!has_bit(minutes_, day.minute)) continue;
      offer(zone_.to_instant(day));
      if (hours_ == every_hour) offer(zone_.to_later_instant(day));
    }
  }
  return first;
}

// A transition can move a time into a neighbouring day, so those are asked too.
std::int64_t Cron::next_after(std::int64_t millis) const {
  const std::int64_t today = zone_.to_civil(Instant::from_millis(millis)).epoch_day();
  std::int64_t first = INT64_MAX;
  for (std::int64_t number = today - 1, last = today + longest_wait_days; number <= last; ++number) {
    const CivilTime day = CivilTime::from_epoch_day(number);
    if (has_day(day)) first = std::min(first, first_of_day_after(day, millis));
    if (first != INT64_MAX) last = std::min(last, number + 1);
  }
  return first;
}

}  // namespace troupe
