#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/services/snapshots/snapshot_service.hpp"
#include "base/time/date_format.hpp"
#include "base/time/schedule.hpp"

namespace troupe {

/// When snapshots are taken, of what, and when they expire.
struct SnapshotPolicy {
  struct Workflow {
    Schedule schedule;
    /// After which a run is not retried.
    std::int64_t limit_millis = INT64_MAX;
  };

  /// Takes a request's body, or what `json` was. Throws a 400.
  static SnapshotPolicy parse(const std::string& name, const Json& given);

  /// A new one.
  std::string snapshot_name(std::int64_t millis) const;
  /// The names of those to delete, of a repository's snapshots from the oldest on. Only successes count towards
  /// `min_count` and `max_count`, so that failures never push out the last good ones.
  std::vector<std::string> expired(std::span<const BackupRecord> snapshots, std::int64_t now) const;

  std::string name;
  bool enabled = true;
  /// It has at least one of them.
  std::optional<Workflow> creation;
  std::optional<Workflow> deletion;

  /// Without a name.
  BackupRequest request;
  DateFormat date_format;
  TimeZone zone;

  std::int64_t max_age_millis = INT64_MAX;
  std::int64_t max_count = INT64_MAX;
  std::int64_t min_count = 1;
  /// Of snapshots that it has not taken, but that expire too.
  std::vector<std::string> foreign_patterns;

  /// As the API shows it, but for `name` and `enabled`.
  Json json;
};

}  // namespace troupe
