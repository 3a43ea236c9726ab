#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/mutex.hpp"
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
  /// names are understood in every locale. The first calls reach checkpoints.
  const Meanings& meanings(bool full) const;

 private:
  class Source;

  /// Each goes over all zones, and a name keeps its first meaning: "BST" is British time now, and was Bolivia's once.
  /// Full names have only the first two.
  enum class Pass : std::uint8_t { own, fallback, abbreviation_in_use, any_abbreviation };

  struct Listing {
    /// Held for a step. After the last, `found` is read without it.
    Mutex mutex;
    std::atomic<std::size_t> steps_done = 0;
    Meanings found;
  };

  void add_meanings(const std::string& id, bool full, Pass pass, Meanings& found) const;

  std::unique_ptr<const Source> own_;
  std::unique_ptr<const Source> english_;
  mutable std::array<Listing, 2> listings_;
};

}  // namespace troupe
