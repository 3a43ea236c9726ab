#include "http/api/cluster/tasks.hpp"

#include "actors/services/stats/stats_service.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/shards_json.hpp"

namespace troupe {
namespace {

TaskChoice read_task_choice(const Request& request) {
  TaskChoice choice{.id = request.param("task_id"),
                    .actions = request.list("actions"),
                    .only_children = request.param("parent_task_id").has_value(),
                    .opaque_id = request.opaque_id()};
  if (request.flag("wait_for_completion", false))
    choice.wait = request.duration("timeout").value_or(std::chrono::seconds(30));
  return choice;
}

Json task_json(const Request& request, const std::string& node, const TaskInfo& task, bool detailed) {
  Json json = Json::object({{"node", node}, {"id", task.id}, {"type", "transport"}, {"action", task.action}});
  if (detailed && !task.status.is_null()) json["status"] = task.status;
  if (detailed) json["description"] = task.description;
  json["start_time_in_millis"] = task.start_millis;
  if (request.flag("human", false)) json["running_time"] = duration_text(task.running_time);
  json["running_time_in_nanos"] = task.running_time.count();
  json["cancellable"] = task.cancellable;
  json["cancelled"] = task.cancelled;
  json["headers"] = task.opaque_id.empty() ? Json::object() : Json::object({{"X-Opaque-Id", task.opaque_id}});
  return json;
}

Response tasks_response(const Request& request, const TaskService::Listing& listing, bool detailed = false) {
  const std::string_view grouping = request.one_of("group_by", {"nodes", "parents", "none"});
  Json response = Json::object();
  for (const auto& [node, tasks] : listing) {
    if (!tasks.ok()) response["node_failures"].push_back(node_failure(node, *tasks.error));
  }
  Json& groups = response[grouping == "nodes" ? "nodes" : "tasks"] =
      grouping == "none" ? Json::array() : Json::object();
  for (const auto& [node, tasks] : listing) {
    if (tasks.value.empty()) continue;
    Json& group = grouping == "nodes"
                      ? (groups[node] = node_identity(request.cluster(), node))["tasks"] = Json::object()
                      : groups;
    for (const TaskInfo& task : tasks.value) {
      Json json = task_json(request, node, task, request.flag("detailed", detailed));
      grouping == "none" ? group.push_back(std::move(json))
                         : group.members().push_back({fmt::format("{}:{}", node, task.id), std::move(json)});
    }
  }
  return Response::json(response);
}

Response get_tasks(Request& request) {
  const this_job::Cancellable while_the_client_waits;
  return tasks_response(request, list_tasks(request));
}

Response get_task(Request& request) {
  const this_job::Cancellable while_the_client_waits;
  const TaskReport report = request.services().tasks.get(read_task_choice(request));
  Json json =
      Json::object({{"completed", report.completed}, {"task", task_json(request, report.node, report.task, true)}});
  if (const auto& response = report.response)
    json[response->ok() ? "response" : "error"] = response->ok() ? response->value : error_json(*response->error);
  return Response::json(json);
}

Response cancel_tasks(Request& request) {
  return tasks_response(request, request.services().tasks.cancel(request.text("nodes"), read_task_choice(request)));
}

Response rethrottle_task(Request& request) {
  const auto rate = request.param("requests_per_second");
  if (!rate) throw illegal_argument("requests_per_second is a required parameter");
  const Rethrottling change{std::string(request.text("task_id")), Throttle::parse_rate(*rate)};
  return tasks_response(request, request.services().tasks.rethrottle(change), true);
}

}  // namespace

TaskService::Listing list_tasks(const Request& request) {
  return request.services().tasks.list(request.text("nodes"), read_task_choice(request));
}

Json::Array pending_tasks(const Request& request) {
  Json::Array tasks;
  for (const auto& [node, changes] :
       request.services().stats.pending_changes(request.flag("local", false) ? "_local" : "")) {
    const std::string source =
        fmt::format("change of the state by node [{}]", node_identity(request.cluster(), node)["name"].string());
    for (const TaskInfo& change : paced(changes.value)) {
      const auto waited = std::chrono::floor<std::chrono::milliseconds>(change.running_time);
      tasks.push_back(Json::object({{"insert_order", change.id},
                                    {"priority", "NORMAL"},
                                    {"source", source},
                                    {"executing", !change.status.is_null()},
                                    {"time_in_queue_millis", waited.count()},
                                    {"time_in_queue", duration_text(waited)}}));
    }
  }
  stable_sort_paced(tasks, [](const Json& a, const Json& b) {
    return a.find("time_in_queue_millis")->as_long() > b.find("time_in_queue_millis")->as_long();
  });
  return tasks;
}

void add_task_routes(Routes& routes) {
  routes.push_back({"GET", {"/_cluster/pending_tasks"}, metadata_params + "local", [](Request& request) {
                      return Response::json(Json::object({{"tasks", pending_tasks(request)}}));
                    }});
  const std::string params = "nodes,actions,parent_task_id,wait_for_completion,group_by,timeout,";
  routes.push_back({"GET", {"/_tasks"}, params + "detailed", get_tasks});
  routes.push_back({"GET", {"/_tasks/{task_id}"}, "wait_for_completion,timeout", get_task});
  routes.push_back({"POST", {"/_tasks/_cancel", "/_tasks/{task_id}/_cancel"}, params, cancel_tasks});
  routes.push_back({"POST",
                    {"/_reindex/{task_id}/_rethrottle", "/_update_by_query/{task_id}/_rethrottle",
                     "/_delete_by_query/{task_id}/_rethrottle"},
                    "requests_per_second,group_by",
                    rethrottle_task});
}

}  // namespace troupe
