#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time/civil_time.hpp"

namespace troupe {

/// A fixed offset from UTC, or a region of the system's time zone database. Owns nothing; thread-safe.
/// Times are seconds since 1970, and offsets are seconds east of UTC.
class TimeZone {
 public:
  /// A change of the offset.
  struct Transition {
    bool operator==(const Transition&) const = default;

    /// The first second that has the new offset.
    std::int64_t at = 0;
    int offset_before = 0;
    int offset_after = 0;
  };

  /// What a reading of the wall clock means.
  struct LocalLookup {
    /// `skipped` readings lie in the gap of a transition, `repeated` ones in its overlap.
    enum class Kind { unique, skipped, repeated };
    Kind kind = Kind::unique;
    /// Both offsets are the same, and `at` has no meaning, if the reading is unique.
    Transition transition;
  };

  /// Standard or daylight time, as the database has it.
  struct Observance {
    int offset = 0;
    /// "KST", or digits where no letters are in use.
    std::string_view abbreviation;
  };

  /// UTC.
  TimeZone() = default;
  static TimeZone fixed(int offset);
  /// As Java's `ZoneId.of`: "Z", "UTC", "+09:00", "-0330", "GMT+1", "Asia/Seoul". Throws a 400 for anything else.
  static TimeZone parse(std::string_view id);
  static std::optional<TimeZone> find(std::string_view id);
  /// An offset whose id starts with `prefix`: "UTC", "GMT" or "UT". Nothing for any other prefix.
  static std::optional<TimeZone> prefixed(std::string_view prefix, int offset);
  /// Of all regions, sorted.
  static const std::vector<std::string>& region_ids();

  /// As Java's `ZoneId.getId`; "Z" for UTC unless it was spelt otherwise.
  std::string id() const;
  /// Whether this is a bare offset, as Java's `ZoneOffset`.
  bool is_offset() const { return region_ == nullptr && prefix_ == 0; }
  bool is_region() const { return region_ != nullptr; }
  /// Whether the offset never changes.
  bool is_fixed() const { return fixed_; }
  int offset_at(std::int64_t seconds) const { return fixed_ ? offset_ : region_offset_at(seconds); }
  /// Without what daylight saving adds.
  int standard_offset_at(std::int64_t seconds) const;
  bool is_daylight_at(std::int64_t seconds) const { return offset_at(seconds) != standard_offset_at(seconds); }
  /// A region's most recent time of one kind, if it has had any.
  std::optional<Observance> latest_observance(bool daylight) const;

  /// `local_seconds` is `CivilTime::to_local().seconds`.
  LocalLookup lookup_local(std::int64_t local_seconds) const;
  /// The first transition after `seconds`.
  std::optional<Transition> next_transition(std::int64_t seconds) const;
  /// The last transition at or before `seconds`.
  std::optional<Transition> previous_transition(std::int64_t seconds) const;

  CivilTime to_civil(Instant instant) const;
  /// As Java's `ZonedDateTime.ofLocal`: a skipped reading moves forward by the length of the gap, and a repeated one is
  /// the earlier unless `preferred_offset` is that of the later.
  Instant to_instant(const CivilTime& time, std::optional<int> preferred_offset = std::nullopt) const;
  /// As `to_instant`, but a repeated reading is the later.
  Instant to_later_instant(const CivilTime& time) const;

  bool operator==(const TimeZone&) const = default;

 private:
  struct Region;

  int region_offset_at(std::int64_t seconds) const;

  /// Regions are loaded once, and last as long as the process.
  const Region* region_ = nullptr;
  int offset_ = 0;
  bool fixed_ = true;
  /// Which of "UTC", "GMT" and "UT" stands before the offset, counted from 1.
  std::uint8_t prefix_ = 0;
};

constexpr int max_zone_offset = 18 * 3600;

/// "Z", "+09:00", "-03:30:15".
std::string offset_text(int offset);

}  // namespace troupe
