#pragma once

#include <vector>

#include "http/api/node_parts.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// For each node an array of the tasks that the parameters `nodes`, `actions` and `parent_task_id` select, as `_tasks`
/// shows them. The request lists itself too.
std::vector<NodePart::Reply> list_tasks(Request& request);

}  // namespace troupe
