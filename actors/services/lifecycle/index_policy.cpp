#include "actors/services/lifecycle/index_policy.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>

#include "actors/services/lifecycle/policy_conditions.hpp"
#include "base/json_fields.hpp"
#include "base/one_or_many.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// Adds the defaults to `json`.
IndexPolicy::Retry parse_retry(Json& json) {
  if (json.is_null()) json = Json::object({{"count", 3}});
  JsonFields fields(json, "retry");
  IndexPolicy::Retry retry{fields.require("count").as_int(),
                           absl::AsciiStrToLower(fields.take_string("backoff").value_or("exponential"))};
  const std::string delay = fields.take_string("delay").value_or("1m");
  fields.finish();
  retry.delay_millis = policy_millis(delay, "delay");
  if (retry.count < 0) throw illegal_argument("the [count] of a [retry] must not be negative");
  if (retry.backoff != "exponential" && retry.backoff != "linear" && retry.backoff != "constant")
    throw illegal_argument("[backoff] is one of [exponential, linear, constant], but was [{}]", retry.backoff);
  json = Json::object({{"count", retry.count}, {"backoff", retry.backoff}, {"delay", delay}});
  return retry;
}

IndexPolicy::Action parse_policy_action(Json& json) {
  IndexPolicy::Action action;
  for (const auto& [name, value] : json.members()) {
    if (name == "timeout") action.timeout_millis = policy_millis(value, name);
    if (name == "timeout" || name == "retry") continue;
    if (action.kind != nullptr)
      throw illegal_argument("an action is of one kind, but has both [{}] and [{}]", action.kind->name, name);
    action.kind = &ActionKind::named(name);
    JsonFields options(value, name);
    action.run = action.kind->parse(options);
    options.finish();
  }
  if (action.kind == nullptr) throw illegal_argument("an action needs a kind, such as [rollover] or [delete]");
  action.retry = parse_retry(json["retry"]);
  return action;
}

IndexPolicy::Transition parse_transition(const Json& json) {
  JsonFields fields(json, "transition");
  IndexPolicy::Transition transition{fields.require("state_name").as_string()};
  const Json* given = fields.take("conditions");
  fields.finish();
  if (given == nullptr) return transition;
  JsonFields named(*given, "conditions");
  const std::vector<PolicyCondition> conditions = take_conditions(
      named, {"min_index_age", "min_rollover_age", "min_state_age", "min_doc_count", "min_size", "no_alias", "cron"});
  named.finish();
  if (conditions.size() != 1)
    throw illegal_argument("the [conditions] of a transition hold exactly one; add a transition for each");
  transition.condition = conditions.front();
  return transition;
}

IndexPolicy::State parse_policy_state(const Json& given, Json& shown) {
  JsonFields fields(given, "state");
  IndexPolicy::State state{fields.require("name").as_string()};
  const auto list = [&](std::string_view name) {
    const Json* items = fields.take(name);
    return items != nullptr ? *items : Json::array();
  };
  shown = Json::object({{"name", state.name}, {"actions", list("actions")}, {"transitions", list("transitions")}});
  fields.finish();
  if (state.name.empty()) throw illegal_argument("State must contain a valid name");
  for (const Json& transition : shown["transitions"].items()) state.transitions.push_back(parse_transition(transition));
  for (Json& action : shown["actions"].items()) state.actions.push_back(parse_policy_action(action));
  for (const IndexPolicy::Action& action : state.actions) {
    if (action.kind->name == "delete" && (&action != &state.actions.back() || !state.transitions.empty()))
      throw illegal_argument("state [{}] has an action or a transition after its [delete]", state.name);
  }
  return state;
}

Json parse_policy_templates(const Json* given) {
  Json shown;
  if (given == nullptr) return shown;
  for (const Json& entry : one_or_many(*given)) {
    JsonFields fields(entry, "ism_template");
    const std::vector<std::string> patterns = fields.require("index_patterns").as_strings();
    const std::int32_t priority = fields.take_int("priority").value_or(0);
    const std::int64_t updated = fields.take_long("last_updated_time").value_or(now_millis());
    fields.finish();
    if (patterns.empty()) throw illegal_argument("an [ism_template] needs at least one of [index_patterns]");
    if (priority < 0) throw illegal_argument("the [priority] of an [ism_template] must not be negative");
    for (const std::string& pattern : patterns) {
      if (pattern.empty() || pattern.starts_with('-') || pattern.find_first_of(", ") != std::string::npos)
        throw illegal_argument("an [ism_template] lists names with [*] in them, one by one, but got [{}]", pattern);
    }
    shown.push_back(Json::object({{"index_patterns", Json::Array(patterns.begin(), patterns.end())},
                                  {"priority", priority},
                                  {"last_updated_time", updated}}));
  }
  return shown;
}

}  // namespace

std::int64_t IndexPolicy::Retry::wait_millis(std::int64_t number) const {
  auto factor = static_cast<double>(backoff == "linear" ? number : 1);
  if (backoff == "exponential") factor = std::exp2(static_cast<double>(number - 1));
  return static_cast<std::int64_t>(std::min(factor * static_cast<double>(delay_millis), 1e15));
}

IndexPolicy IndexPolicy::parse(const std::string& id, const Json& given) {
  JsonFields fields(given, "policy");
  IndexPolicy policy{id, fields.require("default_state").as_string()};
  // These are in a policy that has been read from a server.
  fields.take_string("policy_id");
  fields.take_long("schema_version");
  if (fields.take("error_notification") != nullptr)
    throw illegal_argument("[error_notification] is not supported; a failure is logged, and shown by [explain]");
  policy.json = Json::object({{"policy_id", id},
                              {"description", fields.take_string("description").value_or("")},
                              {"last_updated_time", fields.take_long("last_updated_time").value_or(0)},
                              {"schema_version", 1},
                              {"error_notification", nullptr},
                              {"default_state", policy.default_state},
                              {"states", Json::array()}});
  const Json::Array& states = fields.require("states").items();
  const Json* templates = fields.take("ism_template");
  fields.finish();
  for (const Json& entry : states) {
    State state = parse_policy_state(entry, policy.json["states"].items().emplace_back());
    if (policy.find(state.name) != nullptr) throw illegal_argument("there are two states called [{}]", state.name);
    policy.states.push_back(std::move(state));
  }
  policy.json["ism_template"] = parse_policy_templates(templates);
  policy.require(policy.default_state);
  for (const State& state : policy.states) {
    for (const Transition& transition : state.transitions) policy.require(transition.state);
  }
  return policy;
}

const IndexPolicy::State* IndexPolicy::find(std::string_view state) const {
  const auto found = std::ranges::find(states, state, &State::name);
  return found == states.end() ? nullptr : &*found;
}

const IndexPolicy::State& IndexPolicy::require(std::string_view state) const {
  const State* found = find(state);
  if (found == nullptr) throw illegal_argument("policy [{}] has no state [{}]", id, state);
  return *found;
}

}  // namespace troupe
