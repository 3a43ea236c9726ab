#include "actors/shards/replication.hpp"

#include <absl/cleanup/cleanup.h>

#include <map>
#include <utility>

#include "base/units.hpp"

namespace troupe {

JobHandle Replication::start(std::function<void()> body, const Ended& ended) {
  const auto cancellable = [body = std::move(body)] {
    const this_job::Cancellable when_it_is_not_wanted;
    body();
  };
  const std::optional<JobHandle> job = jobs_.start(cancellable, ended);
  if (!job) ended(node_closed("{}", shutting_down));
  return job.value_or(JobHandle());
}

void Replication::change(ShardAddress shard, std::vector<ShardChange> changes, Ended ended) {
  {
    const Lock lock(mutex_);
    waiting_.push_back({std::move(shard), std::move(changes), std::move(ended)});
    if (std::exchange(committing_, true)) return;
  }
  commit_next();
}

void Replication::commit_next() {
  const auto requests = std::make_shared<std::vector<Request>>();
  {
    const Lock lock(mutex_);
    requests->swap(waiting_);
    committing_ = !requests->empty();
    if (!committing_) return;
  }
  start([this, requests] { cluster.update_quietly([&](ClusterState& next) { apply(*requests, next); }); },
        [this, requests](const std::optional<Error>& error) {
          for (const Request& request : *requests) request.ended(error ? error : request.refusal);
          commit_next();
        });
}

void Replication::apply(std::vector<Request>& requests, ClusterState& next) {
  std::map<std::string, IndexPlacement> edited;
  for (Request& request : requests) {
    request.refusal.reset();
    try {
      const IndexEntry& index = next.require_index(request.shard.index, request.shard.uuid);
      IndexPlacement& placement = edited.try_emplace(request.shard.index, *index.placement).first->second;
      apply_changes(placement.at(request.shard.shard), request.changes, now_millis());
    } catch (const Error& error) {
      request.refusal = error;
    }
  }
  for (auto& [name, placement] : edited) keep_placement(next.indices.at(name).placement, std::move(placement));
}

void Replication::in_turn(const std::function<void()>& fetch) {
  fetch_ended_.wait_until([this] { return !fetching_.exchange(true); });
  const absl::Cleanup hand_on = [this] {
    fetching_ = false;
    fetch_ended_.notify();
  };
  fetch();
}

}  // namespace troupe
