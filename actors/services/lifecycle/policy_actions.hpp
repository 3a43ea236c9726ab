#pragma once

// Each of these reads an action's options, and throws a 400 for bad ones.

#include <string>
#include <string_view>

#include "actors/services/lifecycle/policy_step.hpp"

namespace troupe {

class JsonFields;

struct ActionKind {
  /// Throws a 400 that lists those that there are.
  static const ActionKind& named(std::string_view name);

  std::string_view name;
  /// What `explain` calls its step.
  std::string_view step;
  PolicyAction (*parse)(JsonFields& options);
  /// Whether it may take long. The others do not wait for these.
  bool slow = false;
};

PolicyAction rollover_action(JsonFields& options);
PolicyAction snapshot_action(JsonFields& options);
PolicyAction delete_action(JsonFields& options);
PolicyAction close_action(JsonFields& options);

/// Sets some settings of the step's index. They are checked at once.
StateChange settings_change(const std::string& index, const Json& settings);
/// A checkpoint of the step's index that has every write which has begun so far.
Json end_of_writes(const PolicyStep& step);
/// Saves a block on writes, and returns once those that were under way have ended.
void stop_writes(PolicyStep& step);

}  // namespace troupe
