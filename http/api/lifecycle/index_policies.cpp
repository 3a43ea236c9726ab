#include "actors/services/indices/policy_assignment.hpp"
#include "actors/services/lifecycle/index_policy_service.hpp"
#include "base/glob.hpp"
#include "base/json_fields.hpp"
#include "http/api/lifecycle/endpoints.hpp"
#include "http/api/plugin_records.hpp"

namespace troupe {
namespace {

Json index_policy_json(const ManagedIndex::Policy& policy) {
  Json json = record_head(policy.id, policy.version);
  json["policy"] = Json::parse(policy.text);
  return json;
}

Response updates_response(const PolicyUpdates& updates) {
  Json failures = Json::array();
  for (const auto& [index, reason] : updates.failures)
    failures.push_back(Json::object({{"index_name", index->name}, {"index_uuid", index->uuid}, {"reason", reason}}));
  return Response::json(Json::object({{"updated_indices", updates.updated},
                                      {"failures", !updates.failures.empty()},
                                      {"failed_indices", std::move(failures)}}));
}

}  // namespace

Response handle_put_index_policy(Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "request");
  const Json& policy = fields.require("policy");
  // These are in a policy that has been read from a server.
  for (const char* shown : {"_id", "_version", "_seq_no", "_primary_term"}) fields.take(shown);
  fields.finish();
  const auto if_version = version_asked(request);
  Json json =
      index_policy_json(request.services().index_policies.put(std::string(request.text("id")), policy, if_version));
  json["policy"] = Json::object({{"policy", json.take("policy")}});
  return Response::json(json, if_version ? 200 : 201);
}

Response handle_get_index_policy(Request& request) {
  return Response::json(index_policy_json(require_policy(*request.state(), std::string(request.text("id")))));
}

Response handle_list_index_policies(Request& request) {
  const std::string pattern = listed_names(request, {"policy.policy_id.keyword", "policy_id", "_id"});
  const ClusterStatePtr state = request.state();
  Json::Array found;
  for (const auto& [id, stored] : paced(state->definitions(index_policies_kind))) {
    if (glob_match(pattern, id)) found.push_back(index_policy_json(require_policy(*state, id)));
  }
  return Response::json(
      Json::object({{"policies", page_of(request, found, 20, "sortOrder")}, {"total_policies", found.size()}}));
}

Response handle_delete_index_policy(Request& request) {
  const std::string id(request.text("id"));
  return Response::json(record_deletion(id, request.services().index_policies.remove(id)));
}

Response handle_add_policy(Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "request");
  const std::string policy = fields.require("policy_id").as_string();
  const std::string state = fields.take_string("state").value_or("");
  fields.finish();
  return updates_response(request.services().index_policies.add(request.text("index"), policy, state));
}

Response handle_remove_policy(Request& request) {
  return updates_response(request.services().index_policies.release(request.text("index")));
}

Response handle_change_policy(Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "request");
  PolicyChange change{fields.require("policy_id").as_string(), fields.take_string("state").value_or("")};
  if (const Json* include = fields.take("include")) {
    for (const Json& entry : include->items()) {
      JsonFields filter(entry, "include");
      change.only_in.push_back(filter.require("state").as_string());
      filter.finish();
    }
  }
  fields.finish();
  return updates_response(request.services().index_policies.change(request.text("index"), change));
}

Response handle_retry_policy(Request& request) {
  const Json body = request.body().empty() ? Json::object() : request.require_json();
  JsonFields fields(body, "request");
  const std::string state = fields.take_string("state").value_or("");
  fields.finish();
  return updates_response(request.services().index_policies.retry(request.text("index"), state));
}

}  // namespace troupe
