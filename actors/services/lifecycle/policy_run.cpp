#include "actors/services/lifecycle/policy_run.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "actors/runtime/job.hpp"
#include "actors/services/search/standing_work.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {
namespace {

/// Saves only what is news, so that an index that waits costs no writes.
std::int64_t wait_with(PolicyStep& step, std::int64_t due, std::string message, std::string cause = {}) {
  if (message == step.record.message && cause == step.record.cause) return due;
  step.record.message = std::move(message);
  step.record.cause = std::move(cause);
  step.save();
  return due;
}

std::int64_t note_failure(PolicyStep& step, const IndexPolicy::Action& action, const Error& error) {
  ManagedIndex& record = step.record;
  const std::string message = fmt::format("Failed to run the {} action [index={}]", action.kind->name, record.index);
  if (is_transient(error)) return wait_with(step, step.next_poll(), message, reason_of(error));
  record.failed = error.is(policy_refusal) || record.retries >= action.retry.count;
  record.message = error.is(policy_refusal) ? error.reason : message;
  record.cause = reason_of(error);
  if (!record.failed) {
    ++record.retries;
    record.last_retry_millis = step.now;
  }
  step.save();
  spdlog::warn("the {} action of policy {} failed on {}, and {}: {}", action.kind->name, Json(record.policy.id).dump(),
               Json(record.index).dump(), record.failed ? "waits for a user's retry" : "will be retried",
               Json(record.cause).dump());
  return step.now;
}

std::int64_t run_action(PolicyStep& step, const IndexPolicy::Action& action) {
  ManagedIndex& record = step.record;
  const std::int64_t deadline = due_after(record.action_millis, action.timeout_millis.value_or(never_due));
  if (record.retries > 0) {
    const std::int64_t retry = due_after(record.last_retry_millis, action.retry.wait_millis(record.retries));
    if (std::min(retry, deadline) > step.now) return std::min(retry, deadline);
  }
  std::optional<ManagedIndex> unfinished;
  Error failure;
  try {
    if (deadline <= step.now) throw policy_refusal("Action timed out");
    const ActionOutcome outcome = action.run(step);
    if (outcome.due) return wait_with(step, std::min(*outcome.due, deadline), outcome.message);
    unfinished = record;
    record.begin_action(record.action + 1);
    record.message = outcome.message;
    step.save(outcome.change);
    spdlog::info("policy {}: {}", Json(record.policy.id).dump(), Json(outcome.message).dump());
    return step.now;
  } catch (const std::exception&) {
    failure = Error::current();
  }
  // What a node that stops takes away under an action is no failure of it.
  this_job::heed_cancel();
  if (failure.is(version_conflict)) return step.next_poll();
  if (unfinished) record = std::move(*unfinished);
  return note_failure(step, action, failure);
}

/// Under another policy an index stays in the state of the same name, whose actions it has done, unless it is sent to
/// one. Without either, it starts from the beginning.
std::int64_t take_next_policy(PolicyStep& step) {
  ManagedIndex& record = step.record;
  record.policy = std::exchange(record.next_policy, {});
  const IndexPolicy policy = IndexPolicy::of(record.policy);
  const std::string wanted = std::exchange(record.next_policy_state, {});
  record.visited = {record.state};
  if (const IndexPolicy::State* same = policy.find(record.state); same != nullptr && wanted.empty()) {
    record.begin_action(std::ssize(same->actions));
  } else {
    record.enter(wanted.empty() ? policy.default_state : wanted);
  }
  record.message = fmt::format("Successfully changed to policy: {}", policy.id);
  step.save();
  return step.now;
}

std::int64_t run_transitions(PolicyStep& step, const IndexPolicy::State& state) {
  ManagedIndex& record = step.record;
  if (!record.next_policy.id.empty()) return take_next_policy(step);
  if (state.transitions.empty()) {
    if (!std::exchange(record.completed, true)) step.save();
    return never_due;
  }
  std::int64_t earliest = never_due;
  for (const auto& [next, condition] : state.transitions) {
    std::int64_t due = condition ? condition(step) : step.now;
    if (due <= step.now && std::ranges::count(record.visited, next) > 0)
      due = record.state_millis + step.job_interval_millis();
    earliest = std::min(earliest, due);
    if (due > step.now) continue;
    record.enter(next);
    record.message = fmt::format("Transitioning to {} [index={}]", next, record.index);
    step.save();
    return step.now;
  }
  return wait_with(step, earliest, fmt::format("Evaluating transition conditions [index={}]", record.index));
}

}  // namespace

std::int64_t advance_policy(PolicyStep& step, const IndexPolicy& policy) {
  ManagedIndex& record = step.record;
  if (!step.metadata().closed && !std::exchange(record.closed_at, {}).is_null()) step.save();
  if (record.failed) return never_due;
  const IndexPolicy::State& state = policy.require(record.state);
  const IndexPolicy::Action* action = state.action(record.action);
  return action != nullptr ? run_action(step, *action) : run_transitions(step, state);
}

}  // namespace troupe
