// `delete` and `close`: the actions that put documents out of reach, and what holds them back.

#include <algorithm>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/services/lifecycle/policy_actions.hpp"
#include "actors/services/transforms/checkpoints.hpp"
#include "actors/services/transforms/transform_record.hpp"
#include "base/json_fields.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {
namespace {

/// The transforms that have the index among their sources, and may yet run.
std::vector<TransformRecord> readers_of(const ClusterState& state, const IndexMetadata& index) {
  const IndicesOptions even_closed{
      .ignore_unavailable = true, .expand_closed = true, .forbid_closed = false, .access = Access::unchecked};
  std::vector<TransformRecord> readers;
  for (const auto& [id, stored] : state.definitions(TransformRecord::kind)) {
    TransformRecord record = TransformRecord::require(state, id);
    if (!record.transform.continuous && !record.transform.enabled) continue;
    if (std::ranges::any_of(resolve_entries(state, record.transform.source_index, even_closed),
                            [&](const IndexEntry& source) { return source.metadata->uuid == index.uuid; })) {
      readers.push_back(std::move(record));
    }
  }
  return readers;
}

/// The id of a transform that has not come as far as the checkpoint `end`, which is null if it is not known; or empty.
std::string lagging_reader(const ClusterState& state, const IndexMetadata& index, const Json& end) {
  for (const TransformRecord& reader : readers_of(state, index)) {
    if (end.is_null() || !reader.transform.continuous ||
        writes_between(state, reader.progress.covered, end)[index.name].as_long() > 0) {
      return reader.transform.id;
    }
  }
  return {};
}

void refuse_write_index(const ClusterState& state, const IndexMetadata& index, std::string_view verb) {
  const std::string target = rollover_target(index);
  const IndexEntry* written = write_index_of(state, target);
  if (written == nullptr || written->metadata->uuid != index.uuid) return;
  throw policy_refusal("[{}] takes the writes of [{}], so a policy does not {} it; roll it over first", index.name,
                       target, verb);
}

/// `remove` is made once every transform has read all that the index will ever hold. Writes are stopped only when the
/// transforms have caught up, so that an index that is held goes on working.
ActionOutcome remove_when_read(PolicyStep& step, std::string_view verb, StateChange remove) {
  const IndexMetadata& index = step.metadata();
  refuse_write_index(*step.state, index, verb);
  Json end = step.record.closed_at;
  const bool must_read = !index.closed && !readers_of(*step.state, index).empty();
  if (must_read) end = end_of_writes(step);
  std::string lagging = lagging_reader(*step.state, index, end);
  if (must_read && lagging.empty()) {
    stop_writes(step);
    end = end_of_writes(step);
    lagging = lagging_reader(*step.tools.cluster.state(), index, end);
  }
  if (!lagging.empty()) {
    return {fmt::format("Waiting for transform [{}] to finish reading the index [index={}]", lagging, index.name),
            step.next_poll()};
  }
  step.record.closed_at = end;
  const auto change = [&index, verb, end, remove = std::move(remove)](ClusterState& next) {
    const IndexMetadata& newest = *next.same_index(index)->metadata;
    refuse_write_index(next, newest, verb);
    const bool is_sealed = newest.closed || newest.settings.flag("index.blocks.write", false);
    if (!lagging_reader(next, newest, is_sealed ? end : Json()).empty())
      throw version_conflict("a transform has begun to read [{}]", index.name);
    remove(next);
  };
  return {.message = fmt::format("Successfully {}d index [index={}]", verb, index.name), .change = change};
}

/// What has been written since the policy's snapshot goes into another. Returns how long to wait for that, if at all.
std::optional<ActionOutcome> save_late_writes(PolicyStep& step) {
  if (step.record.saved_by.is_null() || step.metadata().closed) return std::nullopt;
  stop_writes(step);
  if (!step.record.unsaved && end_of_writes(step) == step.record.saved_at) return std::nullopt;
  const Json saved_by = step.record.saved_by;
  JsonFields options(saved_by, "snapshot");
  ActionOutcome outcome = snapshot_action(options)(step);
  return outcome.due ? std::optional(std::move(outcome)) : std::nullopt;
}

}  // namespace

PolicyAction delete_action(JsonFields& /*options*/) {
  return [](PolicyStep& step) {
    const std::string& name = step.metadata().name;
    const bool is_saving_again = !step.record.snapshot.empty();
    if (step.record.unsaved && !is_saving_again)
      throw policy_refusal("the snapshot of [{}] failed, so a policy does not delete it", name);
    step.metadata().check_access(Access::delete_index);
    ActionOutcome outcome = remove_when_read(step, "delete", [name](ClusterState& next) {
      next.indices.at(name).metadata->check_access(Access::delete_index);
      next.indices.erase(name);
    });
    return outcome.due ? outcome : save_late_writes(step).value_or(outcome);
  };
}

PolicyAction close_action(JsonFields& /*options*/) {
  return [](PolicyStep& step) {
    const std::string& name = step.metadata().name;
    if (step.metadata().closed) return ActionOutcome{fmt::format("Successfully closed index [index={}]", name)};
    return remove_when_read(step, "close", [name](ClusterState& next) { next.edit(name).closed = true; });
  };
}

}  // namespace troupe
