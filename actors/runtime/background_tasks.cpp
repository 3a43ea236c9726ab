#include "actors/runtime/background_tasks.hpp"

#include <algorithm>

#include "actors/runtime/caller.hpp"
#include "actors/runtime/job_lock.hpp"

namespace troupe {

/// What a task's job and its callbacks share.
struct BackgroundTasks::Run {
  TaskSpec spec;
  /// Of the request that made `spec`, which so counts for as long as it is kept.
  MemoryAccountPtr account = Spending::account();
  /// Outlives the job's stack, so that a cancelled task is still listed when its outcome is recorded.
  std::optional<TaskList::Entry> entry;
  Json response;
};

std::uint64_t BackgroundTasks::start(TaskSpec spec) {
  Spending::commit();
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
  Spending::commit();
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
  // So that no other starts between the count and the start.
  const Lock lock(mutex_);
  if (jobs_.size() >= max_running) throw rejected("[{}] tasks are running, which is the limit", max_running);

  const auto body = [this, &run = *run, listed = std::move(listed), caller = this_job::caller()] {
    this_job::act_for(caller);
    const TaskSpec& task = run.spec;
    run.entry.emplace(
        tasks_, task.action, task.cancellable, [&task] { return task.description; }, task.opaque_id);
    note_throttle(run.entry->id(), task.throttle);
    if (listed) listed(run.entry->id());
    run.response = task.body(*run.entry);
  };
  const auto done = [this, run, ended = std::move(ended)](std::optional<Error> error) {
    Result<Json> response = error ? Result<Json>(std::move(*error)) : Result<Json>(std::move(run->response));
    if (!ended) record(run->entry->id(), response);
    if (run->entry) note_throttle(run->entry->id(), nullptr);
    run->entry.reset();
    run->spec = {};
    run->account.reset();
    if (ended) ended(std::move(response));
  };
  if (!jobs_.start(body, done)) throw node_closed("{}", shutting_down);
}

void BackgroundTasks::note_throttle(std::uint64_t id, std::shared_ptr<Throttle> throttle) {
  const Lock lock(mutex_);
  throttles_.erase(id);
  if (throttle) throttles_.emplace(id, std::move(throttle));
}

std::shared_ptr<Throttle> BackgroundTasks::throttle(std::uint64_t id) const {
  const Lock lock(mutex_);
  const auto found = throttles_.find(id);
  return found == throttles_.end() ? nullptr : found->second;
}

void BackgroundTasks::record(std::uint64_t id, const Result<Json>& response) {
  auto ended = std::make_shared<Outcome>(Outcome{*tasks_.find(id), response});
  const Lock lock(mutex_);
  outcomes_.push_back(std::move(ended));
  if (outcomes_.size() > max_results) outcomes_.pop_front();
}

std::shared_ptr<const BackgroundTasks::Outcome> BackgroundTasks::outcome(std::uint64_t id) const {
  const Lock lock(mutex_);
  const auto found = std::ranges::find_if(outcomes_, [id](const auto& outcome) { return outcome->task.id == id; });
  return found == outcomes_.end() ? nullptr : *found;
}

}  // namespace troupe
