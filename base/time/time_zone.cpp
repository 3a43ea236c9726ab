#include "base/time/time_zone.hpp"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"

namespace troupe {

struct TimeZone::Region {
  std::string_view id;
  absl::TimeZone rules;
  /// Those before `end_of_tables`. Abseil works out a whole date at every lookup, which takes several times as long.
  std::vector<Transition> transitions;
  std::once_flag loading;
  std::optional<TimeZone> zone;
};

namespace {

constexpr std::array<std::string_view, 4> offset_prefixes{"", "UTC", "GMT", "UT"};

/// The year 2050. An instant or a reading of the clock up to two days before it is looked up in a region's table.
constexpr std::int64_t end_of_tables = 2'524'608'000;

bool is_tabled(std::int64_t seconds) { return seconds < end_of_tables - 2 * seconds_per_day; }

/// Reads +h, +hh, +hhmm, +hh:mm, +hhmmss or +hh:mm:ss.
std::optional<int> parse_zone_offset(std::string_view text) {
  if (text.size() < 2 || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const int sign = text[0] == '-' ? -1 : 1;
  text.remove_prefix(1);
  const bool colons = text.size() > 2 && text[2] == ':';
  int seconds = 0;
  for (int unit = 3600; unit > 0 && !text.empty(); unit /= 60) {
    if (unit < 3600 && colons) {
      if (text[0] != ':') return std::nullopt;
      text.remove_prefix(1);
    }
    const std::string_view digits = text.substr(0, 2);
    if ((unit < 3600 && digits.size() < 2) || !std::ranges::all_of(digits, absl::ascii_isdigit)) return std::nullopt;
    const int value = *parse_number<int>(digits);
    if (value > 59) return std::nullopt;
    seconds += value * unit;
    text.remove_prefix(digits.size());
  }
  return text.empty() && seconds <= max_zone_offset ? std::optional(sign * seconds) : std::nullopt;
}

/// The files of the database whose names start with a capital. Abseil opens any name as a path and remembers it, so it
/// is asked for no other.
std::vector<std::string> list_regions() {
  const char* const chosen = std::getenv("TZDIR");
  const std::filesystem::path root = chosen != nullptr && *chosen != 0 ? chosen : "/usr/share/zoneinfo";
  std::vector<std::string> ids;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(root, error), end; entry != end; entry.increment(error)) {
    if (!absl::ascii_isupper(entry->path().filename().string()[0])) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error)) {
      ids.push_back(entry->path().lexically_relative(root).string());
    }
  }
  std::ranges::sort(ids);
  return ids;
}

TimeZone::Transition to_transition(const absl::TimeZone& rules, const absl::TimeZone::CivilTransition& change) {
  const absl::Time at = rules.At(change.to).trans;
  return {absl::ToUnixSeconds(at), rules.At(at - absl::Seconds(1)).offset, rules.At(at).offset};
}

}  // namespace

TimeZone TimeZone::fixed(int offset) {
  TimeZone zone;
  zone.offset_ = offset;
  return zone;
}

std::optional<TimeZone> TimeZone::prefixed(std::string_view prefix, int offset) {
  const auto* const found = std::ranges::find(offset_prefixes, prefix);
  if (found == offset_prefixes.end()) return std::nullopt;
  TimeZone zone = fixed(offset);
  zone.prefix_ = static_cast<std::uint8_t>(found - offset_prefixes.begin());
  return zone;
}

const std::vector<std::string>& TimeZone::region_ids() {
  static const std::vector<std::string> ids = list_regions();
  return ids;
}

std::optional<TimeZone> TimeZone::find(std::string_view id) {
  if (id == "Z") return TimeZone();
  for (const std::string_view prefix : offset_prefixes) {
    if (id.empty() || !id.starts_with(prefix)) continue;
    const auto offset = id == prefix ? std::optional(0) : parse_zone_offset(id.substr(prefix.size()));
    if (offset) return prefixed(prefix, *offset);
  }
  static auto regions = [] {
    std::unordered_map<std::string_view, Region> by_id;
    for (const std::string& known : region_ids()) by_id[known].id = known;
    return by_id;
  }();
  const auto found = regions.find(id);
  if (found == regions.end()) return std::nullopt;
  Region& region = found->second;
  std::call_once(region.loading, [&] {
    if (!absl::LoadTimeZone(std::string(id), &region.rules)) return;
    TimeZone& zone = region.zone.emplace(fixed(region.rules.At(absl::UnixEpoch()).offset));
    absl::TimeZone::CivilTransition first;
    zone.fixed_ = !region.rules.NextTransition(absl::InfinitePast(), &first);
    zone.region_ = &region;
    for (auto change = zone.next_transition(INT64_MIN / 4); change && change->at < end_of_tables;
         change = zone.next_transition(change->at)) {
      region.transitions.push_back(*change);
    }
  });
  return region.zone;
}

TimeZone TimeZone::parse(std::string_view id) {
  if (auto zone = find(id)) return *zone;
  throw illegal_argument("Unknown time-zone ID: {}", id);
}

std::string TimeZone::id() const {
  if (region_ != nullptr) return std::string(region_->id);
  return std::string(offset_prefixes[prefix_]) + (prefix_ != 0 && offset_ == 0 ? "" : offset_text(offset_));
}

// The database only says whether a time is daylight time. It calls Ireland's winter so, where Java, like the Irish,
// takes the lower offset for the standard.
int TimeZone::standard_offset_at(std::int64_t seconds) const {
  if (fixed_) return offset_;
  const auto at = [&](std::int64_t when) { return region_->rules.At(absl::FromUnixSeconds(when)); };
  const absl::TimeZone::CivilInfo now = at(seconds);
  for (auto change = previous_transition(seconds); change; change = previous_transition(change->at - 1)) {
    const absl::TimeZone::CivilInfo before = at(change->at - 1);
    if (before.is_dst != now.is_dst) return std::min(before.offset, now.offset);
    if (!now.is_dst) break;
  }
  return now.offset;
}

std::optional<TimeZone::Observance> TimeZone::latest_observance(bool daylight) const {
  if (region_ == nullptr) return std::nullopt;
  for (std::int64_t seconds = now_millis() / 1000;;) {
    if (is_daylight_at(seconds) == daylight) {
      const absl::TimeZone::CivilInfo info = region_->rules.At(absl::FromUnixSeconds(seconds));
      return Observance{info.offset, info.zone_abbr};
    }
    const auto change = previous_transition(seconds);
    if (!change) return std::nullopt;
    seconds = change->at - 1;
  }
}

int TimeZone::region_offset_at(std::int64_t seconds) const {
  const std::vector<Transition>& table = region_->transitions;
  if (!is_tabled(seconds) || table.empty()) return region_->rules.At(absl::FromUnixSeconds(seconds)).offset;
  const auto next = std::ranges::upper_bound(table, seconds, {}, &Transition::at);
  return next == table.end() ? table.back().offset_after : next->offset_before;
}

TimeZone::LocalLookup TimeZone::lookup_local(std::int64_t local_seconds) const {
  if (fixed_) return {.transition = {0, offset_, offset_}};
  if (const std::vector<Transition>& table = region_->transitions; is_tabled(local_seconds) && !table.empty()) {
    const auto next = std::ranges::upper_bound(table, local_seconds, {}, [](const Transition& change) {
      return change.at + std::max(change.offset_before, change.offset_after);
    });
    if (next != table.end() && local_seconds >= next->at + std::min(next->offset_before, next->offset_after))
      return {next->offset_after > next->offset_before ? LocalLookup::Kind::skipped : LocalLookup::Kind::repeated,
              *next};
    const int offset = next == table.end() ? table.back().offset_after : next->offset_before;
    return {.transition = {0, offset, offset}};
  }
  const absl::TimeZone::TimeInfo info = region_->rules.At(absl::CivilSecond(1970, 1, 1) + local_seconds);
  const Transition transition{absl::ToUnixSeconds(info.trans),
                              static_cast<int>(local_seconds - absl::ToUnixSeconds(info.pre)),
                              static_cast<int>(local_seconds - absl::ToUnixSeconds(info.post))};
  if (info.kind == absl::TimeZone::TimeInfo::UNIQUE) return {LocalLookup::Kind::unique, transition};
  const bool skipped = info.kind == absl::TimeZone::TimeInfo::SKIPPED;
  return {skipped ? LocalLookup::Kind::skipped : LocalLookup::Kind::repeated, transition};
}

// The database also lists changes of a zone's abbreviation alone, which both of these pass over.

std::optional<TimeZone::Transition> TimeZone::next_transition(std::int64_t seconds) const {
  absl::TimeZone::CivilTransition change;
  while (!fixed_ && region_->rules.NextTransition(absl::FromUnixSeconds(seconds), &change)) {
    const Transition transition = to_transition(region_->rules, change);
    if (transition.offset_before != transition.offset_after) return transition;
    seconds = std::max(seconds + 1, transition.at);
  }
  return std::nullopt;
}

std::optional<TimeZone::Transition> TimeZone::previous_transition(std::int64_t seconds) const {
  if (!fixed_ && is_tabled(seconds)) {
    const auto next = std::ranges::upper_bound(region_->transitions, seconds, {}, &Transition::at);
    return next == region_->transitions.begin() ? std::nullopt : std::optional(next[-1]);
  }
  absl::TimeZone::CivilTransition change;
  while (!fixed_ && region_->rules.PrevTransition(absl::FromUnixSeconds(seconds) + absl::Seconds(1), &change)) {
    const Transition transition = to_transition(region_->rules, change);
    if (transition.offset_before != transition.offset_after) return transition;
    seconds = std::min(seconds, transition.at) - 1;
  }
  return std::nullopt;
}

CivilTime TimeZone::to_civil(Instant instant) const {
  return CivilTime::from_local({instant.seconds + offset_at(instant.seconds), instant.nanos});
}

Instant TimeZone::to_instant(const CivilTime& time, std::optional<int> preferred_offset) const {
  const Instant local = time.to_local();
  const auto [kind, transition] = lookup_local(local.seconds);
  const bool later = kind == LocalLookup::Kind::repeated && preferred_offset == transition.offset_after;
  return {local.seconds - (later ? transition.offset_after : transition.offset_before), local.nanos};
}

Instant TimeZone::to_later_instant(const CivilTime& time) const {
  return to_instant(time, lookup_local(time.to_local().seconds).transition.offset_after);
}

std::string offset_text(int offset) {
  if (offset == 0) return "Z";
  const int size = std::abs(offset);
  std::string text = fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', size / 3600, size / 60 % 60);
  return size % 60 == 0 ? text : fmt::format("{}:{:02}", text, size % 60);
}

}  // namespace troupe
