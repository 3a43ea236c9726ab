#include "actors/runtime/background_tasks.hpp"

#include <algorithm>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/job_caller.hpp"
#include "actors/runtime/job_lock.hpp"

namespace troupe {

/// What a task's job and its callbacks share.
struct BackgroundTasks::Run {
  TaskSpec spec;
  /// Outlives the job's stack, so that a cancelled task is still listed when its outcome is recorded.
  std::optional<TaskList::Entry> entry;
  Json response;
};

std::uint64_t BackgroundTasks::start(TaskSpec spec) {
  std::uint64_t id = 0;
  suspend_job([&](std::function<void()> resume) {
    const auto listed = [&id, resume = std::move(resume)](std::uint64_t given) {
      id = given;
      resume();
    };
    launch(std::move(spec), listed, {});
  });
  return id;
}

Json BackgroundTasks::run(TaskSpec spec) {
  Result<Json> result;
  suspend_job([&](std::function<void()> resume) {
    launch(std::move(spec), {}, [&result, resume = std::move(resume)](Result<Json> response) {
      result = std::move(response);
      resume();
    });
  });
  return result.value_or_throw();
}

void BackgroundTasks::launch(TaskSpec spec, std::function<void(std::uint64_t)> listed,
                             std::function<void(Result<Json>)> ended) {
  const auto run = std::make_shared<Run>();
  run->spec = std::move(spec);
  const std::lock_guard lock(mutex_);
  if (stopping_) throw node_closed("{}", shutting_down);
  if (running_.size() >= max_running) throw rejected("[{}] tasks are running, which is the limit", max_running);

  const auto body = [this, &run = *run, listed = std::move(listed), caller = this_job::caller()] {
    this_job::act_for(caller);
    const TaskSpec& task = run.spec;
    run.entry.emplace(
        tasks_, task.action, task.cancellable, [&task] { return task.description; }, task.opaque_id);
    if (listed) listed(run.entry->id());
    run.response = task.body(*run.entry);
  };
  const auto done = [this, run, ended = std::move(ended)](std::optional<Error> error) {
    Result<Json> response = error ? Result<Json>(std::move(*error)) : Result<Json>(std::move(run->response));
    if (!ended) record(run->entry->id(), response);
    run->entry.reset();
    run->spec = {};
    if (ended) ended(std::move(response));
    const std::lock_guard ending(mutex_);
    running_.erase(run.get());
    ended_.notify_all();
  };
  running_[run.get()] = start_job(runtime_, body, done);
}

void BackgroundTasks::record(std::uint64_t id, const Result<Json>& response) {
  std::vector<TaskInfo> listed = tasks_.list();
  TaskInfo& task = *std::ranges::find(listed, id, &TaskInfo::id);
  const auto running_time = std::chrono::steady_clock::now() - task.start;
  const std::lock_guard lock(mutex_);
  outcomes_.push_back(std::make_shared<Outcome>(Outcome{std::move(task), running_time, response}));
  if (outcomes_.size() > max_results) outcomes_.pop_front();
}

std::shared_ptr<const BackgroundTasks::Outcome> BackgroundTasks::outcome(std::uint64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(outcomes_, [id](const auto& outcome) { return outcome->task.id == id; });
  return found == outcomes_.end() ? nullptr : *found;
}

void BackgroundTasks::cancel_all() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  for (const auto& [run, job] : running_) job.cancel("the node is shutting down");
}

void BackgroundTasks::wait() {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [this] { return running_.empty(); });
}

}  // namespace troupe
