#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time/civil_time.hpp"
#include "base/time/time_zone.hpp"

namespace troupe {

/// Reads and prints dates as OpenSearch's `format` says: a named format such as `strict_date_optional_time` or
/// `epoch_millis`, a pattern of Java's `DateTimeFormatter`, or several joined by `||`, of which the first prints.
/// Cheap to copy; thread-safe.
class DateFormat {
 public:
  static constexpr std::string_view default_pattern = "strict_date_optional_time||epoch_millis";

  /// The default pattern.
  DateFormat();
  /// `locale`, such as "de" or "ko_KR", gives names and weeks. Throws a 400 for a bad pattern.
  explicit DateFormat(std::string_view pattern, std::string_view locale = {});

  const std::string& pattern() const;
  const std::string& locale() const;

  /// `zone` applies if the text names none. Parts of the time of day that the text leaves out are 0, or with
  /// `round_up` their greatest values.
  std::optional<Instant> try_parse(std::string_view text, const TimeZone& zone = {}, bool round_up = false) const;
  /// Throws a 400 where `try_parse` gives nothing.
  Instant parse(std::string_view text, const TimeZone& zone = {}, bool round_up = false) const;

  std::string format(Instant instant, const TimeZone& zone = {}) const;
  std::string format_millis(std::int64_t millis, const TimeZone& zone = {}) const {
    return format(Instant::from_millis(millis), zone);
  }

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace troupe
