#include "actors/services/tasks/task_service.hpp"

#include <algorithm>

#include "actors/net/peers.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

std::string node_in_task_id(const std::string& id) { return id.substr(0, id.find(':')); }

}  // namespace

TaskService::TaskService(const ClusterView& cluster, Peers& peers, TaskList& tasks, const BackgroundTasks& background)
    : cluster_(cluster), peers_(peers), tasks_(tasks), background_(background) {
  peers.serve(procedures::list_tasks, std::bind_front(&TaskService::list_own, this));
  peers.serve(procedures::get_task, std::bind_front(&TaskService::get_own, this));
  peers.serve(procedures::cancel_tasks, std::bind_front(&TaskService::cancel_own, this));
  peers.serve(procedures::rethrottle_task, std::bind_front(&TaskService::rethrottle_own, this));
}

TaskService::Listing TaskService::list(std::string_view nodes, const TaskChoice& choice) const {
  return gather(procedures::list_tasks, nodes, choice);
}

TaskService::Listing TaskService::cancel(std::string_view nodes, const TaskChoice& choice) const {
  return gather(procedures::cancel_tasks, nodes, choice);
}

TaskService::Listing TaskService::rethrottle(const Rethrottling& change) const {
  Listing listing = peers_.call_each(procedures::rethrottle_task, std::vector{owner_of(change.task_id)}, change);
  for (const auto& [node, reply] : listing) {
    if (!reply.ok() && reply.error->status == 400) reply.throw_if_failed();
  }
  return listing;
}

TaskReport TaskService::get(const TaskChoice& choice) const {
  return peers_.call(procedures::get_task, owner_of(choice.id.value()), choice,
                     choice.wait.value_or(std::chrono::seconds(0)));
}

TaskService::Listing TaskService::gather(const Procedure<TaskChoice, std::vector<TaskInfo>>& procedure,
                                         std::string_view nodes, const TaskChoice& choice) const {
  Listing listing =
      peers_.call_each(procedure, choice.id ? std::vector{owner_of(*choice.id)} : cluster_.select_nodes(nodes), choice,
                       choice.wait.value_or(std::chrono::seconds(0)));
  for (const auto& [node, reply] : listing) {
    if (!reply.ok() && reply.error->status < 500) reply.throw_if_failed();
  }
  return listing;
}

std::string TaskService::owner_of(const std::string& id) const {
  const std::string owner = node_in_task_id(id);
  return cluster_.state()->members.contains(owner) ? owner : cluster_.self().id;
}

std::uint64_t TaskService::own_number(const std::string& id) const {
  const std::size_t colon = id.find(':');
  const auto number = colon == std::string::npos ? std::nullopt : parse_number<std::uint64_t>(id.substr(colon + 1));
  if (!number) throw illegal_argument("malformed task id {}", id);
  return node_in_task_id(id) == cluster_.self().id ? *number : 0;
}

std::vector<TaskInfo> TaskService::chosen(const TaskChoice& choice) const {
  if (choice.only_children) return {};
  std::vector<TaskInfo> tasks = tasks_.list();
  std::erase_if(tasks, [&](const TaskInfo& task) {
    const auto selects = [&](const std::string& pattern) { return glob_match(pattern, task.action); };
    return !choice.actions.empty() && std::ranges::none_of(choice.actions, selects);
  });
  return tasks;
}

void TaskService::await(const TaskChoice& choice, std::span<TaskInfo> tasks) const {
  if (!choice.wait) return;
  const this_job::Cancellable while_the_client_waits;
  const auto start = std::chrono::steady_clock::now();
  const Deadline deadline = this_job::deadline_after(*choice.wait);
  for (const TaskInfo& task : tasks) {
    if (tasks_.await_end(task.id, deadline)) continue;
    throw Error(408, "timeout_exception",
                fmt::format("Timed out waiting for completion of [{}:{}]", cluster_.self().id, task.id));
  }
  for (TaskInfo& task : tasks) task.running_time += std::chrono::steady_clock::now() - start;
}

std::vector<TaskInfo> TaskService::list_own(const TaskChoice& choice) const {
  std::vector<TaskInfo> tasks;
  {
    const TaskList::Entry self(tasks_, "cluster:monitor/tasks/lists", false, {}, choice.opaque_id);
    tasks = chosen(choice);
  }
  await(choice, tasks);
  return tasks;
}

std::vector<TaskInfo> TaskService::cancel_own(const TaskChoice& choice) const {
  std::vector<TaskInfo> tasks = chosen(choice);
  if (choice.id) {
    const std::uint64_t number = own_number(*choice.id);
    std::erase_if(tasks, [&](const TaskInfo& task) { return task.id != number; });
    if (tasks.empty()) throw resource_not_found("task [{}] is not found", *choice.id);
    if (!tasks.front().cancellable) throw illegal_argument("task [{}] doesn't support cancellation", *choice.id);
  }
  for (TaskInfo& task : tasks) task.cancelled = tasks_.cancel(task.id, "by user request");
  std::erase_if(tasks, [](const TaskInfo& task) { return !task.cancelled; });
  await(choice, tasks);
  return tasks;
}

std::vector<TaskInfo> TaskService::rethrottle_own(const Rethrottling& change) const {
  const std::uint64_t number = own_number(change.task_id);
  const std::shared_ptr<Throttle> throttle = background_.throttle(number);
  std::optional<TaskInfo> task = tasks_.find(number);
  if (!task) throw resource_not_found("task [{}] is missing", change.task_id);
  if (!throttle) throw illegal_argument("task [{}] doesn't support this operation", change.task_id);
  throttle->set_rate(change.requests_per_second);
  task->status["requests_per_second"] = double{change.requests_per_second.value_or(-1)};
  return {std::move(*task)};
}

TaskReport TaskService::get_own(const TaskChoice& choice) const {
  const std::string& id = choice.id.value();
  const std::uint64_t number = own_number(id);
  std::optional<TaskInfo> task = tasks_.find(number);
  if (task) await(choice, {&*task, 1});
  if (const auto outcome = background_.outcome(number))
    return {cluster_.self().id, true, outcome->task, outcome->response};
  if (task) return {cluster_.self().id, choice.wait.has_value(), std::move(*task)};
  if (node_in_task_id(id) == cluster_.self().id)
    throw resource_not_found("task [{}] isn't running and hasn't stored its results", id);
  throw resource_not_found(
      "task [{}] belongs to the node [{}] which isn't part of the cluster and there is no record of the task", id,
      node_in_task_id(id));
}

}  // namespace troupe
