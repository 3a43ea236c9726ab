#pragma once

#include "actors/services/tasks/task_service.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// The tasks that the parameters `nodes`, `actions` and `parent_task_id` select. The request lists itself too.
TaskService::Listing list_tasks(const Request& request);

/// The changes of the state that the nodes have yet to commit, the oldest first; with `local`, only this node's.
Json::Array pending_tasks(const Request& request);

}  // namespace troupe
