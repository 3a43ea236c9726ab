#pragma once

#include "base/settings.hpp"

namespace troupe {

class Cluster;

/// Changes the cluster's settings. For jobs.
class SettingsService {
 public:
  explicit SettingsService(Cluster& cluster) : cluster_(cluster) {}

  /// Both change, or neither. Null asks for a setting's default. Throws a 400 for one that is unknown, not dynamic or
  /// of a bad value.
  void update(const Settings& persistent, const Settings& transient);

 private:
  Cluster& cluster_;
};

}  // namespace troupe
