#include <algorithm>

#include "actors/cluster/state/index_resolver.hpp"
#include "actors/services/indices/rollover_service.hpp"
#include "actors/services/lifecycle/policy_actions.hpp"
#include "actors/services/lifecycle/policy_conditions.hpp"
#include "base/json_fields.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {
namespace {

/// However short its age, no index that a policy has made rolls over sooner.
constexpr std::int64_t youngest_rollover_millis = 1000;

struct RolloverAction {
  ActionOutcome operator()(PolicyStep& step) const {
    const IndexMetadata& index = step.metadata();
    if (index.settings.flag("index.plugins.index_state_management.rollover_skip", false))
      return {fmt::format("Skipped rollover action for [index={}]", index.name)};
    const std::string target = rollover_target(index);
    if (target.empty()) throw policy_refusal("Missing rollover_alias index setting [index={}]", index.name);
    if (!takes_writes(*step.state, index, target)) {
      if (index.rolled_over_millis == 0 && !step.is_superseded())
        throw illegal_argument("Missing alias or not the write index when rollover [index={}]", index.name);
      return {fmt::format("This index has already been rolled over, treating as a success [index={}]", index.name)};
    }
    if (const std::int64_t due = due_time(step); due > step.now)
      return {fmt::format("Pending rollover of index [index={}]", index.name), due};
    return {.message = fmt::format("Successfully rolled over index [index={}]", index.name),
            .change = [this, &step, target](ClusterState& next) { roll_over(step, target, next); }};
  }

  static bool takes_writes(const ClusterState& state, const IndexMetadata& index, const std::string& target) {
    const IndexEntry* written = write_index_of(state, target);
    return written != nullptr && written->metadata->uuid == index.uuid;
  }

  std::int64_t due_time(PolicyStep& step) const {
    std::int64_t due = conditions.empty() ? step.now : never_due;
    for (const PolicyCondition& condition : conditions) {
      if (due > step.now) due = std::min(due, condition(step));
    }
    if (step.record.born_of_rollover) {
      const std::int64_t pace = conditions.empty() ? step.job_interval_millis() : youngest_rollover_millis;
      due = std::max(due, step.record.managed_millis + pace);
    }
    return due <= step.now && needs_documents && step.volume().docs == 0 ? step.next_poll() : due;
  }

  void roll_over(const PolicyStep& step, const std::string& target, ClusterState& next) const {
    if (!takes_writes(next, step.metadata(), target)) throw version_conflict("[{}] has just been rolled over", target);
    const std::string created = step.tools.rollovers.apply(next, {.alias = target});
    if (copies_aliases) {
      Aliases& copies = next.edit(created).aliases;
      for (auto [name, alias] : paced(next.same_index(step.metadata())->metadata->aliases)) {
        alias.is_write_index.reset();
        copies.try_emplace(name, std::move(alias));
      }
    }
    if (auto born = ManagedIndex::find(next, next.indices.at(created).metadata->uuid)) {
      born->born_of_rollover = true;
      born->store(next);
    }
  }

  /// One of them is enough.
  std::vector<PolicyCondition> conditions;
  bool copies_aliases = false;
  bool needs_documents = false;
};

}  // namespace

PolicyAction rollover_action(JsonFields& options) {
  return RolloverAction{
      take_conditions(options, {"min_index_age", "min_doc_count", "min_size", "min_primary_shard_size"}),
      options.take_bool("copy_alias").value_or(false), options.take_bool("prevent_empty_rollover").value_or(false)};
}

}  // namespace troupe
