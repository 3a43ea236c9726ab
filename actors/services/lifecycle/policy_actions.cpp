#include "actors/services/lifecycle/policy_actions.hpp"

#include <algorithm>

#include "actors/services/transforms/checkpoints.hpp"
#include "actors/shards/shard_orders.hpp"
#include "base/json_fields.hpp"
#include "index/metadata/index_definition.hpp"
#include "index/metadata/index_settings.hpp"

namespace troupe {
namespace {

/// `done` is followed by the index's name.
PolicyAction setting_action(Json settings, std::string done) {
  parse_index_settings(settings);
  return [settings = std::move(settings), done = std::move(done)](const PolicyStep& step) {
    return ActionOutcome{.message = fmt::format("{} [index={}]", done, step.record.index),
                         .change = settings_change(step.record.index, settings)};
  };
}

PolicyAction read_only_action(JsonFields& /*options*/) {
  return setting_action(Json::object({{"blocks.write", true}}), "Successfully set index to read-only");
}

PolicyAction read_write_action(JsonFields& /*options*/) {
  return setting_action(Json::object({{"blocks.write", false}}), "Successfully set index to read-write");
}

PolicyAction replica_count_action(JsonFields& options) {
  const std::int32_t count = options.require("number_of_replicas").as_int();
  return setting_action(Json::object({{"number_of_replicas", count}}),
                        fmt::format("Successfully set number_of_replicas to {}", count));
}

PolicyAction priority_action(JsonFields& options) {
  const std::int32_t priority = options.require("priority").as_int();
  return setting_action(Json::object({{"priority", priority}}),
                        fmt::format("Successfully set index priority to {}", priority));
}

PolicyAction allocation_action(JsonFields& options) {
  Json rules = Json::object();
  for (const char* rule : {"require", "include", "exclude"}) {
    if (const Json* nodes = options.take(rule); nodes != nullptr && !nodes->members().empty()) rules[rule] = *nodes;
  }
  if (rules.members().empty()) throw illegal_argument("[allocation] needs one of [require, include, exclude]");
  if (options.take_bool("wait_for").value_or(false))
    throw illegal_argument("[allocation] does not support [wait_for]: shards move while the policy goes on");
  return setting_action(Json::object({{"routing.allocation", rules}}), "Successfully updated allocation");
}

PolicyAction open_action(JsonFields& /*options*/) {
  return [](const PolicyStep& step) {
    return ActionOutcome{.message = fmt::format("Successfully opened index [index={}]", step.record.index),
                         .change = [name = step.record.index](ClusterState& next) { next.edit(name).closed = false; }};
  };
}

PolicyAction force_merge_action(JsonFields& options) {
  const std::int32_t segments = options.require("max_num_segments").as_int();
  if (segments < 1) throw illegal_argument("[max_num_segments] must be greater than 0");
  return [segments](PolicyStep& step) {
    if (step.metadata().closed) throw illegal_argument("[{}] is closed", step.record.index);
    stop_writes(step);
    for (const auto& result : step.tools.shards.force_merge(step.indices(), {.max_segments = segments}, false))
      result.throw_if_failed();
    for (const auto& result : step.tools.shards.flush(step.indices(), false)) result.throw_if_failed();
    return ActionOutcome{fmt::format("Successfully completed force merge [index={}]", step.record.index)};
  };
}

constexpr ActionKind action_kinds[] = {
    {"rollover", "attempt_rollover", rollover_action},
    {"delete", "attempt_delete", delete_action},
    {"force_merge", "attempt_call_force_merge", force_merge_action, true},
    {"read_only", "set_read_only", read_only_action},
    {"read_write", "set_read_write", read_write_action},
    {"replica_count", "attempt_set_replica_count", replica_count_action},
    {"snapshot", "attempt_snapshot", snapshot_action, true},
    {"close", "attempt_close", close_action},
    {"open", "attempt_open", open_action},
    {"index_priority", "attempt_set_index_priority", priority_action},
    {"allocation", "attempt_allocation", allocation_action},
};

}  // namespace

const ActionKind& ActionKind::named(std::string_view name) {
  std::string known;
  for (const ActionKind& kind : action_kinds) {
    if (kind.name == name) return kind;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", kind.name);
  }
  throw illegal_argument("the action [{}] is not supported; a policy has [{}]", name, known);
}

StateChange settings_change(const std::string& index, const Json& settings) {
  return [index, update = parse_index_settings(settings)](ClusterState& next) {
    update_index_settings(next.edit(index), update);
  };
}

Json end_of_writes(const PolicyStep& step) {
  for (const auto& result : step.tools.shards.await_writes(step.indices())) result.throw_if_failed();
  step.tools.shards.refresh_or_throw(step.indices());
  for (const auto& result : step.tools.shards.flush(step.indices(), false)) result.throw_if_failed();
  return step.tools.checkpoints.read({step.index});
}

void stop_writes(PolicyStep& step) {
  if (!step.metadata().settings.flag("index.blocks.write", false))
    step.save(settings_change(step.record.index, Json::object({{"blocks.write", true}})));
  for (const auto& result : step.tools.shards.await_writes(step.indices())) result.throw_if_failed();
}

}  // namespace troupe
