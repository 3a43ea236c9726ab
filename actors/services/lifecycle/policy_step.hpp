#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "actors/services/indices/managed_index.hpp"
#include "actors/services/stats/shard_figures.hpp"

namespace troupe {

class CheckpointReader;
class Cluster;
class RolloverService;
class ShardOrders;
class SnapshotService;
class StatsService;

/// For `Cluster::update`.
using StateChange = std::function<void(ClusterState&)>;

/// What policies work with.
struct LifecycleTools {
  Cluster& cluster;
  const ShardOrders& shards;
  const StatsService& stats;
  const RolloverService& rollovers;
  SnapshotService& snapshots;
  const CheckpointReader& checkpoints;
};

/// A time, in milliseconds since 1970, that does not come. A change of the index or of its record still wakes it.
inline constexpr std::int64_t never_due = INT64_MAX;

/// `span` after `millis`, or `never_due` if that is out of range. Neither is negative.
inline std::int64_t due_after(std::int64_t millis, std::int64_t span) {
  return span > never_due - millis ? never_due : millis + span;
}

/// The alias that `rollover_alias` names, or the index's data stream; empty for neither.
std::string rollover_target(const IndexMetadata& index);

/// One look at a managed index: what its actions and conditions see. For jobs.
class PolicyStep {
 public:
  /// `record` is of an index of `state`.
  PolicyStep(const LifecycleTools& tools, ClusterStatePtr state, ManagedIndex record);

  const IndexMetadata& metadata() const { return *index.metadata; }
  std::span<const IndexEntry> indices() const { return {&index, 1}; }
  std::int64_t created_millis() const { return metadata().settings.integer("index.creation_date", 0); }
  /// Whether a later index takes the writes of its `rollover_target`, even if it was rolled over in another cluster.
  bool is_superseded() const;
  /// Of each primary that answers. It is measured once.
  const std::vector<ShardFigures::Volume>& shard_volumes();
  ShardFigures::Volume volume();

  /// When to look again at what announces no change, such as a size.
  std::int64_t next_poll() const;
  /// The pace of what would else go round without end.
  std::int64_t job_interval_millis() const;

  /// Stores `record`, and makes `change`, as one. Throws a `version_conflict` if the stored record is no longer the one
  /// that was read, or the index is gone: so nothing is done twice, whoever believes that they lead.
  void save(const StateChange& change = {});

  const LifecycleTools& tools;
  const ClusterStatePtr state;
  ManagedIndex record;
  const IndexEntry index;
  const std::int64_t now;

 private:
  std::optional<std::vector<ShardFigures::Volume>> volumes_;
};

/// What came of trying an action.
struct ActionOutcome {
  std::string message;
  /// When to try again; none if it is done.
  std::optional<std::int64_t> due;
  /// What remains to be done, which is saved with the step to the next action.
  StateChange change;
};

/// It may run any number of times before its outcome is saved.
using PolicyAction = std::function<ActionOutcome(PolicyStep&)>;
/// Returns a time that is not after `PolicyStep::now` if it is met; or else when to ask again.
using PolicyCondition = std::function<std::int64_t(PolicyStep&)>;

/// What an action throws where no retry can help.
inline constexpr ErrorKind policy_refusal{400, "policy_refusal_exception"};

}  // namespace troupe
