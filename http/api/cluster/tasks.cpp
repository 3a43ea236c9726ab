#include "http/api/cluster/tasks.hpp"

#include <algorithm>

#include "actors/runtime/background_tasks.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/shard_summary.hpp"

namespace troupe {
namespace {

constexpr const char* listing_action = "cluster:monitor/tasks/lists";

std::vector<TaskInfo> selected_tasks(const Request& request) {
  // No task has a parent: the actors that work for one are part of it.
  if (request.param("parent_task_id")) return {};
  const std::vector<std::string> actions = request.list("actions");
  std::vector<TaskInfo> tasks = request.node().tasks().list();
  std::erase_if(tasks, [&](const TaskInfo& task) {
    const auto selects = [&](const std::string& pattern) { return glob_match(pattern, task.action); };
    return !actions.empty() && std::ranges::none_of(actions, selects);
  });
  return tasks;
}

/// The number in `task_id`; 0, which no task has, if that is another node's.
std::uint64_t own_task_number(const Request& request) {
  const std::string_view id = request.text("task_id");
  const std::size_t colon = id.find(':');
  const auto number =
      colon == std::string_view::npos ? std::nullopt : parse_number<std::uint64_t>(id.substr(colon + 1));
  if (!number) throw illegal_argument("malformed task id {}", id);
  return id.substr(0, colon) == request.node().id() ? *number : 0;
}

Error unknown_task(const Request& request) {
  const std::string_view id = request.text("task_id");
  const std::string_view node = id.substr(0, id.find(':'));
  if (node == request.node().id())
    return resource_not_found("task [{}] isn't running and hasn't stored its results", id);
  return resource_not_found(
      "task [{}] belongs to the node [{}] which isn't part of the cluster and there is no record of the task", id,
      node);
}

std::optional<TaskInfo> running_task(const Node& node, std::uint64_t number) {
  for (TaskInfo& task : node.tasks().list()) {
    if (task.id == number) return std::move(task);
  }
  return std::nullopt;
}

void await_tasks(const Request& request, const std::vector<TaskInfo>& tasks) {
  using std::chrono::steady_clock;
  const this_job::Cancellable while_the_client_waits;
  const auto deadline = steady_clock::now() + request.duration("timeout").value_or(std::chrono::seconds(30));
  std::chrono::milliseconds pause(1);
  for (const TaskInfo& task : tasks) {
    while (running_task(request.node(), task.id)) {
      if (steady_clock::now() >= deadline) {
        throw Error(408, "timeout_exception",
                    fmt::format("Timed out waiting for completion of [{}:{}]", request.node().id(), task.id));
      }
      this_job::sleep_for(pause);
      if (pause.count() < 25) pause *= 2;
    }
  }
}

Json task_json(const Request& request, const TaskInfo& task, std::chrono::nanoseconds running_time) {
  Json json =
      Json::object({{"node", request.node().id()}, {"id", task.id}, {"type", "transport"}, {"action", task.action}});
  if (!task.status.is_null()) json["status"] = task.status;
  json["description"] = task.description;
  json["start_time_in_millis"] = task.start_millis;
  if (request.flag("human", false)) json["running_time"] = duration_text(running_time);
  json["running_time_in_nanos"] = running_time.count();
  json["cancellable"] = task.cancellable;
  json["cancelled"] = task.cancelled;
  json["headers"] = task.opaque_id.empty() ? Json::object() : Json::object({{"X-Opaque-Id", task.opaque_id}});
  return json;
}

Json tasks_json(const Request& request, const std::vector<TaskInfo>& tasks) {
  Json listed = Json::array();
  for (const TaskInfo& task : tasks)
    listed.push_back(task_json(request, task, std::chrono::steady_clock::now() - task.start));
  return listed;
}

Response tasks_response(const Request& request, std::vector<NodePart::Reply>&& replies) {
  const std::string_view grouping = request.one_of("group_by", {"nodes", "parents", "none"});
  Json response = Json::object();
  if (Json::Array failures = node_failures(replies); !failures.empty()) response["node_failures"] = std::move(failures);
  Json& groups = response[grouping == "nodes" ? "nodes" : "tasks"] =
      grouping == "none" ? Json::array() : Json::object();
  for (auto& [node, part] : replies) {
    if (!part.ok() || part.value.items().empty()) continue;
    Json& group =
        grouping == "nodes" ? (groups[node] = node_identity(request.node(), node))["tasks"] = Json::object() : groups;
    for (Json& task : part.value.items()) {
      for (const char* detail : {"status", "description"}) {
        if (!request.flag("detailed", false)) task.erase(detail);
      }
      const std::string id = fmt::format("{}:{}", node, task["id"].as_long());
      grouping == "none" ? group.push_back(std::move(task)) : group.members().push_back({id, std::move(task)});
    }
  }
  return Response::json(response);
}

Json list_own_tasks(Request& request) {
  std::vector<TaskInfo> tasks;
  {
    const TaskList::Entry self(request.node().tasks(), listing_action, false, {}, request.opaque_id());
    tasks = selected_tasks(request);
  }
  if (request.flag("wait_for_completion", false)) await_tasks(request, tasks);
  return tasks_json(request, tasks);
}

Json describe_own_task(Request& request) {
  const std::uint64_t number = own_task_number(request);
  const std::optional<TaskInfo> task = running_task(request.node(), number);
  const bool waits = task && request.flag("wait_for_completion", false);
  if (waits) await_tasks(request, {*task});

  if (const auto outcome = request.node().background_tasks().outcome(number)) {
    Json json = Json::object({{"completed", true}, {"task", task_json(request, outcome->task, outcome->running_time)}});
    const auto& [response, error] = outcome->response;
    json[error ? "error" : "response"] = error ? error_json(*error) : response;
    return json;
  }
  if (!task) throw unknown_task(request);
  return Json::object(
      {{"completed", waits}, {"task", task_json(request, *task, std::chrono::steady_clock::now() - task->start)}});
}

Json cancel_own_tasks(Request& request) {
  std::vector<TaskInfo> tasks = selected_tasks(request);
  if (const auto id = request.param("task_id")) {
    const std::uint64_t number = own_task_number(request);
    std::erase_if(tasks, [&](const TaskInfo& task) { return task.id != number; });
    if (tasks.empty()) throw resource_not_found("task [{}] is not found", *id);
    if (!tasks.front().cancellable) throw illegal_argument("task [{}] doesn't support cancellation", *id);
  }
  for (TaskInfo& task : tasks) task.cancelled = request.node().tasks().cancel(task.id, "by user request");
  std::erase_if(tasks, [](const TaskInfo& task) { return !task.cancelled; });
  if (request.flag("wait_for_completion", false)) await_tasks(request, tasks);
  return tasks_json(request, tasks);
}

const NodePart task_list_part("tasks", list_own_tasks);
const NodePart task_part("task", describe_own_task);
const NodePart task_cancel_part("cancel", cancel_own_tasks);

/// The node that `task_id` names, or this one if that has left; without an id, those that `nodes` selects.
std::vector<std::string> nodes_of_tasks(const Request& request) {
  const auto id = request.param("task_id");
  if (!id) return select_nodes(request.node(), request.text("nodes"));
  const std::string owner = id->substr(0, id->find(':'));
  return {live_nodes(request.node()).contains(owner) ? owner : request.node().id()};
}

Response get_tasks(Request& request) {
  const this_job::Cancellable while_the_client_waits;
  return tasks_response(request, list_tasks(request));
}

Response get_task(Request& request) {
  const this_job::Cancellable while_the_client_waits;
  return Response::json(task_part.gather(request, nodes_of_tasks(request)).front().part.value_or_throw());
}

Response cancel_tasks(Request& request) {
  return tasks_response(request, task_cancel_part.gather(request, nodes_of_tasks(request)));
}

}  // namespace

std::vector<NodePart::Reply> list_tasks(Request& request) {
  return task_list_part.gather(request, nodes_of_tasks(request));
}

void add_task_routes(Routes& routes) {
  const std::string params = "nodes,actions,parent_task_id,wait_for_completion,group_by,timeout,";
  routes.push_back({"GET", {"/_tasks"}, params + "detailed", get_tasks});
  routes.push_back({"GET", {"/_tasks/{task_id}"}, "wait_for_completion,timeout", get_task});
  routes.push_back({"POST", {"/_tasks/_cancel", "/_tasks/{task_id}/_cancel"}, params, cancel_tasks});
}

}  // namespace troupe
