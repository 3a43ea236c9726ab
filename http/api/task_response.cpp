#include "http/api/task_response.hpp"

namespace troupe {

Response respond_as_task(Request& request, TaskSpec task) {
  Node& node = request.node();
  task.opaque_id = request.opaque_id();
  if (request.flag("wait_for_completion", true)) return Response::json(node.background_tasks().run(std::move(task)));
  const std::uint64_t id = node.background_tasks().start(std::move(task));
  return Response::json(Json::object({{"task", fmt::format("{}:{}", node.id(), id)}}));
}

}  // namespace troupe
