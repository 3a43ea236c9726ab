#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>

#include "base/time/common_iso.hpp"
#include "base/time/date_math.hpp"
#include "base/time/named_date_formats.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using testing::HasSubstr;

std::string read_as_iso(std::string_view pattern, std::string_view text, bool round_up = false) {
  const auto instant = DateFormat(pattern).try_parse(text, {}, round_up);
  return instant ? DateFormat("strict_date_optional_time_nanos").format(*instant) : "none";
}

std::string math(std::string_view text, bool round_up = false, std::string_view zone = "UTC") {
  const std::int64_t now = DateFormat().parse("2024-03-31T12:34:56.789Z").to_millis();
  return DateFormat().format(parse_date_math(text, {}, TimeZone::parse(zone), round_up, now), TimeZone::parse(zone));
}

TEST(CivilTime, AgreesWithTheStandardCalendar) {
  test::Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const std::chrono::sys_days day{std::chrono::days(random.between(-3'000'000, 3'000'000))};
    const std::chrono::year_month_day expected(day);
    const Instant instant{day.time_since_epoch().count() * 86400 + random.below(86400)};
    const CivilTime time = CivilTime::from_local(instant);
    ASSERT_EQ(time.year, int{expected.year()});
    ASSERT_EQ(time.month, unsigned{expected.month()});
    ASSERT_EQ(time.day, unsigned{expected.day()});
    ASSERT_EQ(time.day_of_week(), std::chrono::weekday(day).iso_encoding());
    ASSERT_EQ(time.to_local(), instant);
  }
}

TEST(WeekRules, AgreeWithCountingDayByDay) {
  for (int first_day = 1; first_day <= 7; ++first_day) {
    for (int minimal_days = 1; minimal_days <= 7; ++minimal_days) {
      const WeekRules rules{first_day, minimal_days};
      std::int64_t year = 0;
      int week = 0;
      for (CivilTime day{2019, 12, 1}; day.year < 2027; day = day.plus_days(1)) {
        if (day.day_of_week() == first_day) {
          // A week belongs to the next year once that has enough of its days.
          const std::int64_t owner = day.plus_days(7 - minimal_days).year;
          week = std::exchange(year, owner) == owner ? week + 1 : 1;
        }
        if (year < 2020) continue;
        ASSERT_EQ(std::pair(rules.year_of(day), rules.week_of(day)), std::pair(year, week));
      }
    }
  }
}

TEST(DateFormat, ReadsCommonIsoAsTheEngineDoes) {
  test::Random random(3);
  const DateFormat fast("strict_date_optional_time");
  const std::vector<DateElement> engine = NamedDateFormat::find("strict_date_optional_time").value().reader;
  const auto slowly = [&](const std::string& text, const TimeZone& zone) -> std::optional<Instant> {
    ParsedDate parsed;
    const DateScan scan = scan_date(engine, text, {}, Tolerance::named, parsed);
    if (!scan.matched || scan.end < text.size()) return std::nullopt;
    parsed.fields.add(DateField::hour_of_day, 0);
    parsed.resolve(ResolverStyle::strict);
    return parsed.instant_in(parsed.temporal().zone_or_offset().value_or(zone));
  };
  int taken = 0;
  for (int i = 0; i < 20000; ++i) {
    const TimeZone zone = TimeZone::parse(i % 2 == 0 ? "UTC" : "America/Sao_Paulo");
    const Instant instant = Instant::from_millis(random.between(-4'000'000'000'000, 4'000'000'000'000));
    std::string text = fast.format(instant, TimeZone::fixed(static_cast<int>(random.between(-2, 2)) * 16200));
    if (random.below(2) == 0) text[random.below(text.size())] = "0123456789-+:.,TZ "[random.below(18)];
    if (random.below(2) == 0) text.resize(random.below(text.size()));
    if (const auto read = parse_common_iso(text, zone)) {
      ASSERT_EQ(read, slowly(text, zone)) << text;
      ++taken;
    }
  }
  EXPECT_GT(taken, 5000);
}

// Empty brackets change nothing in a pattern, but leave it to the engine.
TEST(DateFormat, TakesItsShortCutsOnlyWhereTheEngineAgrees) {
  test::Random random(4);
  for (const auto& [fast, slow] : {std::pair("iso8601", "uuuu-MM-dd'T'HH:mm:ss.SSSXXX"),
                                   {"yyyy-MM-dd", "yyyy-MM-dd[]"},
                                   {"yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd HH:mm:ss[]"},
                                   {"yyyy-MM-dd HH:mm:ss.SSS", "yyyy-MM-dd HH:mm:ss.SSS[]"}}) {
    const DateFormat short_cut(fast);
    const DateFormat engine(slow);
    for (int i = 0; i < 2000; ++i) {
      const TimeZone zone = TimeZone::parse(std::array{"UTC", "America/St_Johns", "+05:45"}[i % 3]);
      const Instant instant = Instant::from_millis(random.between(-70'000'000'000'000, 260'000'000'000'000));
      std::string text = engine.format(instant, zone);
      ASSERT_EQ(short_cut.format(instant, zone), text);
      if (fast[0] != 'y') continue;
      text[random.below(text.size())] = "0123456789-+:.TZ "[random.below(17)];
      ASSERT_EQ(short_cut.try_parse(text, zone), engine.try_parse(text, zone)) << text;
    }
  }
}

TEST(DateFormat, AnImpossibleDateIsNoCountOfMilliseconds) {
  EXPECT_EQ(read_as_iso("yyyyMMdd||epoch_millis", "20240229"), "2024-02-29T00:00:00.000Z");
  EXPECT_EQ(read_as_iso("yyyyMMdd||epoch_millis", "1709647200000"), "2024-03-05T14:00:00.000Z");
  EXPECT_THAT(test::error_of([] { DateFormat("yyyyMMdd||epoch_millis").parse("20240230"); }),
              HasSubstr("Invalid date 'FEBRUARY 30'"));
}

TEST(DateFormat, EveryLocaleReadsItsOwnNames) {
  const Instant instant = DateFormat().parse("2024-08-05T14:03Z");
  for (const char* locale : {"ar", "bg", "cs", "el", "fa", "fi", "he", "hi", "hu", "ko_KR", "pl", "th_TH", "tr", "uk",
                             "vi", "zh_TW", "xx"}) {
    const DateFormat format("G uuuu MMMM d EEEE h:mm a zzzz", locale);
    const std::string text = format.format(instant, TimeZone::parse("Asia/Seoul"));
    EXPECT_EQ(format.try_parse(text), instant) << locale << ' ' << text;
  }
}

TEST(DateFormat, ReadsWhatItPrints) {
  test::Random random(2);
  for (const char* pattern :
       {"strict_date_optional_time", "basic_date_time", "week_date_time", "basic_ordinal_date_time", "epoch_millis",
        "epoch_second", "yyyyMMddHHmmssSSSZ", "EEE, d MMM yyyy h:mm:ss.SSS a XXX"}) {
    const DateFormat format(pattern);
    for (int i = 0; i < 300; ++i) {
      const Instant instant = Instant::from_millis(random.between(-1'000'000'000'000, 4'000'000'000'000));
      const std::string text = format.format(instant, TimeZone::fixed(static_cast<int>(random.between(-40, 40)) * 900));
      ASSERT_EQ(format.try_parse(text), instant) << pattern << ' ' << text;
    }
  }
}

TEST(DateFormat, TakesThePartsThatAreGiven) {
  const std::string_view standard = DateFormat::default_pattern;
  EXPECT_EQ(read_as_iso(standard, "2020"), "2020-01-01T00:00:00.000Z");
  EXPECT_EQ(read_as_iso(standard, "12345"), "1970-01-01T00:00:12.345Z");
  EXPECT_EQ(read_as_iso(standard, "2020-01-02T03+01"), "2020-01-02T02:00:00.000Z");
  EXPECT_EQ(read_as_iso(standard, "2020-01-02T03:04:05,1234Europe/Paris"), "2020-01-02T02:04:05.1234Z");
  EXPECT_EQ(read_as_iso(standard, "2020-02", true), "2020-02-01T23:59:59.999999999Z");
  EXPECT_EQ(read_as_iso("date_optional_time", "2020-1-2T3:4"), "2020-01-02T03:04:00.000Z");
  EXPECT_EQ(read_as_iso("dd/MMM/yyyy:HH:mm:ss Z", "10/Oct/2000:13:55:36 -0700"), "2000-10-10T20:55:36.000Z");
  EXPECT_EQ(read_as_iso("week_date", "2020-W02-1"), "2020-01-06T00:00:00.000Z");
  for (const char* bad : {"2020-1-2", "2021-02-29", "2020-01-02T24:00", "2020-01-02 03:04", "", "1e3"}) {
    EXPECT_EQ(read_as_iso(standard, bad), "none") << bad;
  }
}

TEST(DateFormat, UsesTheNamesOfALocale) {
  const DateFormat german("EEEE, d. MMMM uuuu", "de");
  EXPECT_EQ(german.format(german.parse("Montag, 2. März 2020")), "Montag, 2. März 2020");
  EXPECT_FALSE(german.try_parse("Dienstag, 2. März 2020"));
}

TEST(DateFormat, RefusesBadPatterns) {
  EXPECT_THAT(test::error_of([] { DateFormat("foo"); }), HasSubstr("Invalid format: [foo]: Unknown pattern letter: f"));
  EXPECT_THAT(test::error_of([] { DateFormat("yyyy'T"); }), HasSubstr("incomplete string literal"));
  EXPECT_THAT(test::error_of([] { DateFormat(std::string(5000, '[')); }), HasSubstr("at most [1024] bytes"));
}

TEST(DateMath, AddsAndRounds) {
  EXPECT_EQ(math("now-1M"), "2024-02-29T12:34:56.789Z");
  EXPECT_EQ(math("now/w"), "2024-03-25T00:00:00.000Z");
  EXPECT_EQ(math("now+1h/M", true), "2024-03-31T23:59:59.999Z");
  EXPECT_EQ(math("2020-01-31||+1M/d", true), "2020-02-29T23:59:59.999Z");
  EXPECT_THAT(test::error_of([] { math("now/2d"); }), HasSubstr("single unit"));
  EXPECT_THAT(test::error_of([] { math("now+1"); }), HasSubstr("truncated"));
  EXPECT_THAT(test::error_of([] { math("now+2000000000y"); }), HasSubstr("out of the range"));
}

TEST(DateMath, TellsADayFromTwentyFourHours) {
  EXPECT_EQ(math("now-1d", false, "Europe/Berlin"), "2024-03-30T14:34:56.789+01:00");
  EXPECT_EQ(math("now-24h", false, "Europe/Berlin"), "2024-03-30T13:34:56.789+01:00");
  EXPECT_EQ(math("2024-03-31T02:30", false, "Europe/Berlin"), "2024-03-31T03:30:00.000+02:00");
  EXPECT_EQ(math("2024-10-27T02:30", false, "Europe/Berlin"), "2024-10-27T02:30:00.000+02:00");
}

TEST(TimeZone, FindsTransitionsInBothDirections) {
  const TimeZone zone = TimeZone::parse("America/New_York");
  std::int64_t at = 0;
  for (int i = 0; i < 200; ++i) {
    const TimeZone::Transition next = zone.next_transition(at).value();
    ASSERT_EQ(next.offset_before, zone.offset_at(at));
    ASSERT_EQ(next.offset_before, zone.offset_at(next.at - 1));
    ASSERT_EQ(next.offset_after, zone.offset_at(next.at));
    ASSERT_EQ(zone.previous_transition(next.at).value().at, next.at);
    ASSERT_LE(zone.previous_transition(next.at - 1).value().at, at);
    at = next.at;
  }
}

TEST(TimeZone, ReadsJavasIdsAndNoPaths) {
  EXPECT_EQ(TimeZone::parse("-0330").id(), "-03:30");
  EXPECT_EQ(TimeZone::parse("GMT+1").id(), "GMT+01:00");
  EXPECT_TRUE(TimeZone::parse("Etc/UTC").is_fixed());
  for (const char* bad :
       {"", "+19:00", "+01:", "+1:00", "Mars/Olympus", "/etc/localtime", "Asia/../UTC", "localtime"}) {
    EXPECT_FALSE(TimeZone::find(bad)) << bad;
  }
}

}  // namespace
}  // namespace troupe
