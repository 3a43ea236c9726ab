#include "actors/services/lifecycle/snapshot_policy_service.hpp"
#include "http/api/lifecycle/endpoints.hpp"
#include "http/api/plugin_records.hpp"

namespace troupe {
namespace {

std::string snapshot_policy_name(const Request& request) { return std::string(request.text("name")); }

std::string snapshot_policy_id(const std::string& name) { return name + "-sm-policy"; }

Json snapshot_policy_json(const SnapshotPolicyRecord& record) {
  Json policy = Json::object({{"name", record.name}, {"schema_version", 1}});
  for (const auto& [key, value] : record.policy.members()) policy[key] = value;
  // How often OpenSearch looks whether a run is due.
  policy["schedule"]["interval"] =
      Json::object({{"start_time", record.updated_millis}, {"period", 1}, {"unit", "Minutes"}});
  policy["enabled"] = record.enabled;
  policy["last_updated_time"] = record.updated_millis;
  policy["enabled_time"] = record.enabled ? Json(record.updated_millis) : Json();
  Json json = record_head(snapshot_policy_id(record.name), record.version);
  json["sm_policy"] = std::move(policy);
  return json;
}

/// `stage` is "CREATION" or "DELETION".
Json explain_workflow(const SnapshotPolicyRecord& record, const SnapshotPolicy::Workflow& workflow,
                      const SnapshotPolicyRecord::Run& run, const std::string& stage) {
  std::string current = stage + (run.status == "SUCCESS" ? "_FINISHED" : "_START");
  if (run.is_open()) current = stage == "CREATION" ? "CREATING" : "DELETING";
  Json json = Json::object({{"current_state", current}});
  json["trigger"]["time"] = record.next_run(workflow, run);
  if (run.status.empty()) return json;
  if (run.is_open() && !run.snapshot.empty()) json["started"].push_back(run.snapshot);
  if (run.is_open() && run.retries > 0) json["retry"]["count"] = run.retries;
  Json& latest = json["latest_execution"] = Json::object({{"status", run.status}, {"start_time", run.start_millis}});
  if (!run.is_open()) latest["end_time"] = run.end_millis;
  latest["info"]["message"] = run.message;
  if (!run.cause.empty()) latest["info"]["cause"] = run.cause;
  return json;
}

}  // namespace

Response handle_put_snapshot_policy(Request& request) {
  const auto if_version = version_asked(request);
  if (if_version.has_value() != (request.method() == "PUT"))
    throw validation_error("POST creates a policy, and PUT with if_seq_no and if_primary_term changes it");
  const SnapshotPolicyRecord record =
      request.services().snapshot_policies.put(snapshot_policy_name(request), request.require_json(), if_version);
  return Response::json(snapshot_policy_json(record), if_version ? 200 : 201);
}

Response handle_get_snapshot_policy(Request& request) {
  return Response::json(
      snapshot_policy_json(SnapshotPolicyRecord::require(*request.state(), snapshot_policy_name(request))));
}

Response handle_list_snapshot_policies(Request& request) {
  Json::Array found;
  for (const SnapshotPolicyRecord& record :
       request.services().snapshot_policies.find({listed_names(request, {"sm_policy.name", "name"})})) {
    found.push_back(snapshot_policy_json(record));
  }
  return Response::json(
      Json::object({{"policies", page_of(request, found, 20, "sortOrder")}, {"total_policies", found.size()}}));
}

Response handle_delete_snapshot_policy(Request& request) {
  const std::string name = snapshot_policy_name(request);
  return Response::json(record_deletion(snapshot_policy_id(name), request.services().snapshot_policies.remove(name)));
}

Response handle_start_snapshot_policy(Request& request) {
  request.services().snapshot_policies.set_enabled(snapshot_policy_name(request), true);
  return Response::acknowledged();
}

Response handle_stop_snapshot_policy(Request& request) {
  request.services().snapshot_policies.set_enabled(snapshot_policy_name(request), false);
  return Response::acknowledged();
}

Response handle_explain_snapshot_policy(Request& request) {
  Json policies = Json::array();
  for (const SnapshotPolicyRecord& record : request.services().snapshot_policies.find(request.list("name"))) {
    const SnapshotPolicy policy = SnapshotPolicy::parse(record.name, record.policy);
    Json json = Json::object({{"name", record.name}});
    if (policy.creation) json["creation"] = explain_workflow(record, *policy.creation, record.creation, "CREATION");
    if (policy.deletion) json["deletion"] = explain_workflow(record, *policy.deletion, record.deletion, "DELETION");
    json["policy_seq_no"] = record.version - 1;
    json["policy_primary_term"] = 1;
    json["enabled"] = record.enabled;
    policies.push_back(std::move(json));
  }
  return Response::json(Json::object({{"policies", std::move(policies)}}));
}

}  // namespace troupe
