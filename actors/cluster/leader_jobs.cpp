#include "actors/cluster/leader_jobs.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include "actors/net/peers.hpp"

namespace troupe {

LeaderJobs::LeaderJobs(Runtime& runtime, Cluster& cluster, Peers& peers, TaskList& tasks)
    : cluster_(cluster), peers_(peers), tasks_(tasks), jobs_(runtime) {
  peers.serve(procedures::hand_over_job, [this](const LeaderJobName& job) {
    hand_over(job);
    return Done();
  });
  peers.serve(procedures::settle_jobs, [this](Done done) {
    await_settled();
    return done;
  });
}

void LeaderJobs::add(LeaderJobKind kind) {
  const std::string name = kind.name;
  kinds_.emplace(name, std::move(kind));
}

void LeaderJobs::conclude(const ClusterState& /*before*/, const ClusterState& /*after*/) {
  const Lock lock(mutex_);
  reconcile();
}

void LeaderJobs::reconcile(const Key* again) {
  std::map<Key, std::string> wanted;
  if (const ClusterStatePtr state = cluster_.state(); state->leader() == cluster_.self().id) {
    for (const auto& [name, kind] : kinds_) {
      for (auto& [id, revision] : kind.wanted(*state)) wanted[{name, id}] = std::move(revision);
    }
  }
  for (auto& [key, running] : running_) {
    const auto found = wanted.find(key);
    if (found != wanted.end() && found->second == running.revision) continue;
    if (std::exchange(running.stage, Running::Stage::cancelled) != Running::Stage::cancelled)
      running.job.cancel("it was stopped or changed, or another node leads");
  }
  for (auto& [key, revision] : wanted) {
    if (running_.contains(key)) continue;
    const auto job = jobs_.start(std::bind_front(&LeaderJobs::run, this, key, again != nullptr && *again == key),
                                 std::bind_front(&LeaderJobs::note_end, this, key));
    if (job) running_[key] = {.revision = std::move(revision), .job = *job};
  }
}

void LeaderJobs::run(const Key& key, bool again) {
  const LeaderJobKind& kind = kinds_.at(key.first);
  const this_job::Cancellable cancellable;
  std::optional<TaskList::Entry> task;
  if (!kind.action.empty()) task.emplace(tasks_, kind.action, true, [&key] { return key.second; });
  {
    const Lock lock(mutex_);
    Running::Stage& stage = running_.at(key).stage;
    if (stage == Running::Stage::cancelled) return;
    stage = Running::Stage::listed;
  }
  progress_.notify();
  if (again) this_job::sleep_for(kind.pause);
  if (kind.takes_over) take_over(key);
  kind.run(key.second);
}

void LeaderJobs::note_end(const Key& key, const std::optional<Error>& error) {
  {
    const Lock lock(mutex_);
    const Running ended = std::move(running_.extract(key).mapped());
    const std::string trouble = error && !error->is(task_cancelled) ? error->reason : "";
    if (!trouble.empty() && trouble != ended.trouble)
      spdlog::warn("the leader's job {} has failed: {}", Json(key.first + '/' + key.second).dump(),
                   Json(trouble).dump());
    reconcile(ended.stage == Running::Stage::cancelled ? nullptr : &key);
    if (const auto next = running_.find(key); next != running_.end()) next->second.trouble = trouble;
  }
  progress_.notify();
}

void LeaderJobs::take_over(const Key& key) const {
  const std::vector<std::string> others = cluster_.latest_state()->members_but(cluster_.self().id);
  for (const NodeReply<Done>& reply : peers_.call_each(procedures::hand_over_job, others, {key.first, key.second}))
    reply.result.throw_if_failed();
  cluster_.latest_state();
}

void LeaderJobs::hand_over(const LeaderJobName& job) {
  const this_job::Cancellable with_its_caller;
  cluster_.latest_state();
  const auto has_ended = [&] {
    if (cluster_.leads())
      throw Error(503, "status_exception", fmt::format("the node [{}] leads", cluster_.self().name));
    const Lock lock(mutex_);
    return !running_.contains({job.kind, job.id});
  };
  progress_.wait_until(has_ended);
}

void LeaderJobs::settle() const { peers_.call_each(procedures::settle_jobs, {cluster_.state()->leader()}, {}); }

void LeaderJobs::await_settled() {
  const this_job::Cancellable with_its_caller;
  const auto is_settled = [this] {
    const Lock lock(mutex_);
    // The caller's state may be published here, and not concluded yet.
    reconcile();
    return std::ranges::all_of(running_,
                               [](const auto& entry) { return entry.second.stage == Running::Stage::listed; });
  };
  progress_.wait_until(is_settled, this_job::deadline_after(procedures::settle_jobs.deadline));
}

}  // namespace troupe
