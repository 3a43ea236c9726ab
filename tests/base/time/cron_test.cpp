#include "base/time/cron.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/error.hpp"
#include "base/time/date_format.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

std::string next_cron_time(std::string_view expression, std::string_view zone, std::string_view after) {
  const DateFormat format;
  return format.format_millis(Cron(expression, TimeZone::parse(zone)).next_after(format.parse(after).to_millis()));
}

struct RandomCronField {
  RandomCronField(test::Random& random, int least, int most, double all) {
    const bool is_all = random.chance(all);
    text = is_all ? "*" : "";
    for (int value = least; is_all && value <= most; ++value) values.insert(value);
    for (auto parts = is_all ? 0 : random.between(1, 3); parts > 0; --parts) {
      const auto first = random.between(least, most);
      const auto last = random.between(first, most);
      const auto step = random.between(1, 5);
      text += fmt::format("{}{}-{}/{}", text.empty() ? "" : ",", first, last, step);
      for (auto value = first; value <= last; value += step) values.insert(static_cast<int>(value));
    }
  }

  std::string text;
  std::set<int> values;
};

TEST(Cron, AgreesWithAClockThatIsReadEachMinute) {
  test::Random random(1);
  for (int round = 0; round < 60; ++round) {
    const RandomCronField minute(random, 0, 59, 0.2);
    const RandomCronField hour(random, 0, 23, 0.3);
    const RandomCronField day(random, 1, 28, 0);
    const RandomCronField weekday(random, 0, 6, 0.5);
    const bool has_day = random.chance(0.5);
    const std::string expression =
        fmt::format("{} {} {} * {}", minute.text, hour.text, has_day ? day.text : "*", weekday.text);
    const TimeZone zone = TimeZone::parse(random.pick<std::string>({"UTC", "Asia/Seoul", "Asia/Kathmandu", "-09:30"}));
    const auto fits = [&](std::int64_t millis) {
      const CivilTime time = zone.to_civil(Instant::from_millis(millis));
      const bool by_weekday = weekday.values.contains(time.day_of_week() % 7);
      const bool by_day = day.values.contains(time.day) || (weekday.text != "*" && by_weekday);
      return minute.values.contains(time.minute) && hour.values.contains(time.hour) && (has_day ? by_day : by_weekday);
    };
    const std::int64_t after = random.between(1'700'000'000'000, 1'900'000'000'000);
    std::int64_t wanted = (after / 60'000 + 1) * 60'000;
    while (!fits(wanted)) wanted += 60'000;
    ASSERT_EQ(Cron(expression, zone).next_after(after), wanted) << expression << " after " << after;
  }
}

TEST(Cron, ADailyTimeComesOnceWhenTheClockIsSet) {
  EXPECT_EQ(next_cron_time("30 2 * * *", "Europe/Berlin", "2027-03-27T02:00Z"), "2027-03-28T01:30:00.000Z");
  EXPECT_EQ(next_cron_time("30 2 * * *", "Europe/Berlin", "2027-10-30T02:00Z"), "2027-10-31T00:30:00.000Z");
  EXPECT_EQ(next_cron_time("30 2 * * *", "Europe/Berlin", "2027-10-31T00:30Z"), "2027-11-01T01:30:00.000Z");
  EXPECT_EQ(next_cron_time("30 * * * *", "Europe/Berlin", "2027-10-31T00:30Z"), "2027-10-31T01:30:00.000Z");
}

TEST(Cron, TakesNamesAndRareDates) {
  EXPECT_EQ(next_cron_time("0 0 29 FEB ?", "UTC", "2096-03-01"), "2104-02-29T00:00:00.000Z");
  EXPECT_EQ(next_cron_time("0 9 * * sat-sun", "UTC", "2027-01-09T09:00Z"), "2027-01-10T09:00:00.000Z");
  EXPECT_EQ(next_cron_time("5/20 0 * * 7", "UTC", "2027-01-10T00:05Z"), "2027-01-10T00:25:00.000Z");
}

TEST(Cron, RefusesWhatNamesNoTime) {
  for (const char* bad : {"", "* * * *", "0 * * * * *", "60 * * * *", "* * 0 * *", "*/0 * * * *", "5-1 * * * *",
                          "1,,2 * * * *", "0 0 30 2 *", "0 0 L * *", "-1 * * * *"}) {
    EXPECT_THROW(Cron(bad, TimeZone()), Error) << bad;
  }
}

}  // namespace
}  // namespace troupe
