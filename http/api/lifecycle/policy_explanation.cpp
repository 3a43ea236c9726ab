#include "actors/cluster/state/rights.hpp"
#include "actors/services/lifecycle/index_policy.hpp"
#include "actors/services/lifecycle/index_policy_service.hpp"
#include "base/glob.hpp"
#include "base/json_fields.hpp"
#include "http/api/lifecycle/endpoints.hpp"
#include "http/api/plugin_records.hpp"

namespace troupe {
namespace {

Json policy_setting_members(const Json& id) {
  return Json::object({{"index.plugins.index_state_management.policy_id", id},
                       {"index.opendistro.index_state_management.policy_id", id}});
}

/// An index whose policy is completed shows the last thing that it has done.
void add_action_members(Json& json, const ManagedIndex& record, const IndexPolicy::State& state) {
  const std::int64_t number = record.completed ? record.action - 1 : record.action;
  const IndexPolicy::Action* action = number < 0 ? nullptr : state.action(number);
  json["action"] = Json::object({{"name", action != nullptr ? action->kind->name : "transition"},
                                 {"start_time", record.action_millis},
                                 {"index", action != nullptr ? number : -1},
                                 {"failed", record.failed},
                                 {"consumed_retries", record.retries},
                                 {"last_retry_time", record.last_retry_millis}});
  if (!record.snapshot.empty()) json["action"]["action_properties"]["snapshot_name"] = record.snapshot;
  const char* status = record.completed ? "completed" : "condition_not_met";
  if (record.failed || record.retries > 0) status = "failed";
  json["step"] = Json::object({{"name", action != nullptr ? action->kind->step : "attempt_transition_step"},
                               {"start_time", record.action_millis},
                               {"step_status", status}});
}

Json explain_managed(const IndexMetadata& index, const ManagedIndex& record, bool with_policy) {
  const IndexPolicy policy = IndexPolicy::of(record.policy);
  Json json = policy_setting_members(policy.id);
  json["index"] = index.name;
  json["index_uuid"] = index.uuid;
  json["policy_id"] = policy.id;
  json["policy_seq_no"] = record.policy.version - 1;
  json["policy_primary_term"] = 1;
  if (record.completed) json["policy_completed"] = true;
  json["rolled_over"] = index.rolled_over_millis != 0;
  json["index_creation_date"] = index.settings.integer("index.creation_date", 0);
  json["state"] = Json::object({{"name", record.state}, {"start_time", record.state_millis}});
  add_action_members(json, record, policy.require(record.state));
  json["retry_info"] = Json::object({{"failed", record.failed}, {"consumed_retries", record.retries}});
  json["info"]["message"] = record.message;
  if (!record.cause.empty()) json["info"]["cause"] = record.cause;
  if (!record.next_policy.id.empty()) json["change_policy"]["policy_id"] = record.next_policy.id;
  json["enabled"] = !record.failed && !record.completed;
  if (with_policy) json["policy"] = policy.json;
  return json;
}

/// What the body's `filter` asks for.
class ExplanationFilter {
 public:
  explicit ExplanationFilter(const Json& body) {
    if (body.is_null()) return;
    JsonFields outer(body, "request");
    const Json* filter = outer.take("filter");
    outer.finish();
    if (filter == nullptr) return;
    JsonFields fields(*filter, "filter");
    policy_ = fields.take_string("policy_id");
    state_ = fields.take_string("state");
    action_ = fields.take_string("action_type");
    failed_ = fields.take_bool("failed");
    fields.finish();
  }

  bool is_empty() const { return !policy_ && !state_ && !action_ && !failed_; }
  bool admits(const ManagedIndex& record, Json& explanation) const {
    return policy_.value_or(record.policy.id) == record.policy.id && state_.value_or(record.state) == record.state &&
           failed_.value_or(record.failed) == record.failed && (!action_ || explanation["action"]["name"] == *action_);
  }

 private:
  std::optional<std::string> policy_;
  std::optional<std::string> state_;
  std::optional<std::string> action_;
  std::optional<bool> failed_;
};

}  // namespace

Response handle_explain_policy(Request& request) {
  const std::string_view named = request.text("index");
  const std::string pattern = listed_names(request, {"managed_index.index", "managed_index.name", "index"});
  const ExplanationFilter filter(request.json());
  const bool with_policy = request.flag("show_policy", false);
  if (with_policy) require_right_everywhere(Right::admin);
  const ClusterStatePtr state = request.state();
  Json::Array found;
  std::size_t managed = 0;
  for (const IndexEntry& entry : named.empty() ? state->all_indices() : IndexPolicyService::resolve(*state, named)) {
    checkpoint();
    const IndexMetadata& index = *entry.metadata;
    if (!has_right(Right::read, index) || !glob_match(pattern, index.name)) continue;
    Json json = policy_setting_members(nullptr);
    json["enabled"] = nullptr;
    if (const auto record = ManagedIndex::find(*state, index.uuid)) {
      json = explain_managed(index, *record, with_policy);
      if (!filter.admits(*record, json)) continue;
      ++managed;
    } else if (named.empty() || !filter.is_empty()) {
      continue;
    }
    found.push_back(Json::array({index.name, std::move(json)}));
  }
  Json::Object members;
  for (Json& pair : page_of(request, std::move(found), named.empty() ? 20 : INT64_MAX, "sortOrder"))
    members.push_back({pair.items()[0].string(), std::move(pair.items()[1])});
  Json json = std::move(members);
  json["total_managed_indices"] = managed;
  return Response::json(json);
}

}  // namespace troupe
