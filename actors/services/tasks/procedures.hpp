#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/runtime/tasks.hpp"

namespace troupe {

struct TaskChoice {
  /// Such as "NODE:12". With one, only that task is meant, and it must exist.
  std::optional<std::string> id;
  /// Patterns; none for all.
  std::vector<std::string> actions;
  /// Only the children of some task. There are none: the actors that work for a task are part of it.
  bool only_children = false;
  /// How long to wait for the tasks to end; none not to. A 408 follows if they do not.
  std::optional<std::chrono::nanoseconds> wait;
  /// Of the request, which a listing lists too.
  std::string opaque_id;
  TROUPE_FIELDS(id, actions, only_children, wait, opaque_id)
};

struct Rethrottling {
  std::string task_id;
  /// None for no limit.
  std::optional<float> requests_per_second;
  TROUPE_FIELDS(task_id, requests_per_second)
};

struct TaskReport {
  std::string node;
  bool completed = false;
  TaskInfo task;
  /// Of a task that has outlived its request, and ended.
  std::optional<Result<Json>> response;
  TROUPE_FIELDS(node, completed, task, response)
};

namespace procedures {

// The choice's wait comes on top of each deadline.
inline constexpr Procedure<TaskChoice, std::vector<TaskInfo>> list_tasks{"tasks/list", deadlines::prompt};
inline constexpr Procedure<TaskChoice, TaskReport> get_task{"tasks/get", deadlines::prompt};
/// The reply lists those that were cancelled.
inline constexpr Procedure<TaskChoice, std::vector<TaskInfo>> cancel_tasks{"tasks/cancel", deadlines::prompt};
inline constexpr Procedure<Rethrottling, std::vector<TaskInfo>> rethrottle_task{"tasks/rethrottle", deadlines::prompt};

}  // namespace procedures

}  // namespace troupe
