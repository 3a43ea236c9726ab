#pragma once

#include "actors/runtime/background_tasks.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// Runs a task for a request, and answers with what it returns. With `wait_for_completion=false` it answers
/// `{"task": id}` at once, and `_tasks/id` has the result later: so `task.body` must not refer to the request.
/// Either way the task goes on if the client hangs up.
Response respond_as_task(Request& request, TaskSpec task);

}  // namespace troupe
