#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/settings.hpp"

namespace troupe {

inline constexpr ErrorKind settings_error{400, "settings_exception"};

/// The values that a setting takes.
struct SettingType {
  enum class Kind { flag, integer, real, duration, bytes, memory, choice, text, list, nothing };

  Kind kind = Kind::text;
  /// For a number, or a duration in milliseconds.
  std::int64_t least = -1;
  std::int64_t most = INT32_MAX;
  /// With commas between.
  std::string_view choices;
};

/// Words for tables of settings.
namespace takes {

inline constexpr SettingType flag{SettingType::Kind::flag};
/// Or -1.
inline constexpr SettingType duration{SettingType::Kind::duration};
inline constexpr SettingType positive_duration{SettingType::Kind::duration, 1};
inline constexpr SettingType bytes{SettingType::Kind::bytes};
/// Bytes, or a percentage.
inline constexpr SettingType memory{SettingType::Kind::memory};
inline constexpr SettingType text{SettingType::Kind::text};
inline constexpr SettingType list{SettingType::Kind::list};
/// An empty text, list or object.
inline constexpr SettingType nothing{SettingType::Kind::nothing};
constexpr SettingType real(std::int64_t least, std::int64_t most = INT32_MAX) {
  return {SettingType::Kind::real, least, most};
}
constexpr SettingType from(std::int64_t least, std::int64_t most = INT32_MAX) {
  return {SettingType::Kind::integer, least, most};
}
constexpr SettingType one_of(std::string_view choices) {
  return {.kind = SettingType::Kind::choice, .choices = choices};
}

}  // namespace takes

struct Setting {
  /// When a user may set it: at any time; while its index is closed or its node is down; when its index is created.
  enum class Change { dynamic, at_rest, at_creation, never };

  /// Throws a 400 unless `value` suits the setting, which is called `as`.
  void check(std::string_view as, const Json& value) const;

  /// With a `*`, it stands for a group of settings.
  std::string_view name;
  SettingType type;
  /// What holds while it is not set, for `include_defaults`; empty if there is nothing to show.
  std::string_view fallback;
  Change change = Change::dynamic;
};

/// The settings that exist in one scope.
class SettingRegistry {
 public:
  /// Groups such as `index.analysis.*` take any names, so their number needs a bound.
  static constexpr std::size_t max_settings = 5000;

  /// Some code reads each of `settings`; `inert` comes from `inert_options`, and may single out members of their
  /// groups.
  SettingRegistry(std::span<const Setting> settings, std::span<const Setting> inert);

  std::span<const Setting> all() const { return settings_; }
  /// The first that fits; null if none does.
  const Setting* find(std::string_view name) const;
  /// The defaults of those that `set` lacks.
  Settings defaults_beside(const Settings& set) const;
  Settings with_defaults(const Settings& set) const;
  /// Applies a checked update, in which null removes a setting, or with a `*` in its name all dynamic ones that fit.
  /// Throws a 400 if more than `max_settings` result.
  void apply(const Settings& update, Settings& settings) const;

 private:
  std::vector<Setting> settings_;
};

/// Throws a 400 for more than `SettingRegistry::max_settings`.
void check_setting_count(const Settings& settings);
/// A list may also be given as one text with commas.
std::vector<std::string> list_setting(const Settings& settings, std::string_view name);

}  // namespace troupe
