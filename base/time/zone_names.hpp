#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/time/time_zone.hpp"

namespace troupe {

/// "EST", "EDT" or "ET".
enum class ZoneNameKind : std::uint8_t { standard, daylight, generic };

/// What one locale calls time zones. Thread-safe.
class ZoneNames {
 public:
  struct Meaning {
    TimeZone zone;
    ZoneNameKind kind = ZoneNameKind::generic;
  };
  using Meanings = std::map<std::string, Meaning, std::less<>>;

  explicit ZoneNames(const std::string& locale);
  ~ZoneNames();

  /// As in Java: the CLDR's name; or else, for a short one, the abbreviation of the time zone database; or else one
  /// made of a city or an offset.
  std::string name(const TimeZone& asked, ZoneNameKind kind, bool full) const;
  /// What the names stand for. Several zones share a name, and it means the best known of them. The short English
  /// names are understood in every locale.
  const Meanings& meanings(bool full) const;

 private:
  class Source;

  Meanings list_meanings(bool full) const;

  std::unique_ptr<const Source> own_;
  std::unique_ptr<const Source> english_;
  mutable std::array<std::once_flag, 2> listing_;
  mutable std::array<Meanings, 2> meanings_;
};

}  // namespace troupe
