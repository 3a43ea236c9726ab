#include "base/time/time_zone.hpp"

#include <absl/time/time.h>
#include <gtest/gtest.h>

#include "tests/support/random.hpp"

namespace troupe {
namespace {

void expect_as_abseil(const TimeZone& zone, const absl::TimeZone& rules, std::int64_t seconds) {
  using Kind = TimeZone::LocalLookup::Kind;
  SCOPED_TRACE(seconds);
  ASSERT_EQ(zone.offset_at(seconds), rules.At(absl::FromUnixSeconds(seconds)).offset);
  const absl::TimeZone::TimeInfo wanted = rules.At(absl::CivilSecond(1970, 1, 1) + seconds);
  const auto [kind, transition] = zone.lookup_local(seconds);
  ASSERT_EQ(kind == Kind::unique, wanted.kind == absl::TimeZone::TimeInfo::UNIQUE);
  ASSERT_EQ(kind == Kind::skipped, wanted.kind == absl::TimeZone::TimeInfo::SKIPPED);
  ASSERT_EQ(seconds - transition.offset_before, absl::ToUnixSeconds(wanted.pre));
  ASSERT_EQ(seconds - transition.offset_after, absl::ToUnixSeconds(wanted.post));
  ASSERT_TRUE(kind == Kind::unique || transition.at == absl::ToUnixSeconds(wanted.trans));
}

TEST(TimeZone, TablesOfTransitionsAgreeWithAbseil) {
  constexpr std::int64_t year_1800 = -5'364'662'400;
  constexpr std::int64_t year_2052 = 2'587'680'000;
  test::Random random(1);
  std::vector<std::string> ids = {"Asia/Seoul", "Europe/Dublin", "Pacific/Apia", "Africa/Casablanca", "Etc/GMT+3"};
  while (ids.size() < 60) ids.push_back(TimeZone::region_ids()[random.below(TimeZone::region_ids().size())]);
  for (const std::string& id : ids) {
    SCOPED_TRACE(id);
    const TimeZone zone = TimeZone::parse(id);
    absl::TimeZone rules;
    ASSERT_TRUE(absl::LoadTimeZone(id, &rules));
    for (const std::int64_t seconds : {year_1800, std::int64_t{0}, year_2052}) expect_as_abseil(zone, rules, seconds);
    std::optional<TimeZone::Transition> last;
    for (auto change = zone.next_transition(year_1800); change && change->at < year_2052 && !HasFailure();
         change = zone.next_transition(change->at)) {
      EXPECT_EQ(zone.previous_transition(change->at), change);
      EXPECT_EQ(zone.previous_transition(change->at - 1), std::exchange(last, change));
      for (const int shift : {0, change->offset_before, change->offset_after}) {
        for (const int step : {-1, 0}) expect_as_abseil(zone, rules, change->at + shift + step);
      }
    }
  }
}

}  // namespace
}  // namespace troupe
