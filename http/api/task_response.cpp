#include "http/api/task_response.hpp"

namespace troupe {

Response respond_as_task(Request& request, TaskSpec task) {
  BackgroundTasks& tasks = request.services().background_tasks;
  task.opaque_id = request.opaque_id();
  if (request.flag("wait_for_completion", true)) return Response::json(tasks.run(std::move(task)));
  const std::uint64_t id = tasks.start(std::move(task));
  return Response::json(Json::object({{"task", fmt::format("{}:{}", request.cluster().self().id, id)}}));
}

}  // namespace troupe
