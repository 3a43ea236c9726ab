#include "actors/runtime/tasks.hpp"

#include <utility>

#include "base/units.hpp"

namespace troupe {

TaskList::Entry::Entry(TaskList& list, std::string action, bool cancellable, std::function<std::string()> describe,
                       std::string opaque_id)
    : list_(list) {
  Running task{{.action = std::move(action),
                .cancellable = cancellable,
                .start_millis = now_millis(),
                .opaque_id = std::move(opaque_id)},
               std::chrono::steady_clock::now(),
               std::move(describe),
               this_job::handle()};
  const Lock lock(list_.mutex_);
  id_ = task.info.id = ++list_.last_id_;
  list_.running_.emplace_hint(list_.running_.end(), id_, std::move(task));
}

TaskList::Entry::~Entry() {
  decltype(running_)::node_type ended;
  {
    const Lock lock(list_.mutex_);
    ended = list_.running_.extract(id_);
  }
  if (ended.mapped().awaited) list_.ended_.notify();
}

void TaskList::Entry::set_status(Json status) {
  const Lock lock(list_.mutex_);
  list_.running_.at(id_).info.status = std::move(status);
}

TaskInfo TaskList::Running::read() const {
  TaskInfo now = info;
  now.running_time = std::chrono::steady_clock::now() - start;
  if (describe) now.description = describe();
  return now;
}

std::vector<TaskInfo> TaskList::list() const {
  const Lock lock(mutex_);
  std::vector<TaskInfo> tasks;
  tasks.reserve(running_.size());
  for (const auto& [id, task] : running_) tasks.push_back(task.read());
  return tasks;
}

std::optional<TaskInfo> TaskList::find(std::uint64_t id) const {
  const Lock lock(mutex_);
  const auto found = running_.find(id);
  return found == running_.end() ? std::nullopt : std::optional(found->second.read());
}

bool TaskList::cancel(std::uint64_t id, const std::string& reason) {
  const Lock lock(mutex_);
  const auto found = running_.find(id);
  if (found == running_.end() || !found->second.info.cancellable) return false;
  found->second.info.cancelled = true;
  found->second.job.cancel(reason);
  return true;
}

bool TaskList::await_end(std::uint64_t id, Deadline deadline) {
  const auto has_ended = [&] {
    const Lock lock(mutex_);
    const auto found = running_.find(id);
    if (found == running_.end()) return true;
    found->second.awaited = true;
    return false;
  };
  return ended_.wait_until(has_ended, deadline);
}

}  // namespace troupe
