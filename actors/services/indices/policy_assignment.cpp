#include "actors/services/indices/policy_assignment.hpp"

#include "base/glob_set.hpp"
#include "base/units.hpp"

namespace troupe {

std::vector<PolicyTemplate> PolicyTemplate::all_of(const Json& policy) {
  std::vector<PolicyTemplate> all;
  const Json* listed = policy.find("ism_template");
  if (listed == nullptr || listed->is_null()) return all;
  for (const Json& entry : listed->items())
    all.push_back({entry.find("index_patterns")->as_strings(), entry.find("priority")->as_long()});
  return all;
}

ManagedIndex::Policy require_policy(const ClusterState& state, const std::string& id) {
  const ClusterState::Definitions& all = state.definitions(index_policies_kind);
  const auto stored = all.find(id);
  if (stored == all.end()) throw Error(404, "status_exception", fmt::format("Could not find policy={}", id));
  return {id, stored->second.find("version")->as_long(), stored->second.find("policy")->dump()};
}

void assign_policy(ClusterState& state, const IndexMetadata& index, ManagedIndex::Policy policy,
                   std::string first_state) {
  if (first_state.empty()) first_state = Json::parse(policy.text)["default_state"].string();
  ManagedIndex record{.uuid = index.uuid, .index = index.name, .managed_millis = now_millis()};
  record.message = fmt::format("Successfully initialized policy: {}", policy.id);
  record.policy = std::move(policy);
  record.enter(std::move(first_state));
  record.store(state);
}

void assign_policy_by_template(ClusterState& state, const IndexMetadata& index) {
  if (!index.settings.flag("index.plugins.index_state_management.auto_manage", true)) return;
  // A policy for "*" must not expire what Dashboards and the like keep for themselves.
  if (index.data_stream.empty() && (index.hidden() || index.name.starts_with('.'))) return;
  const std::string& name = index.data_stream.empty() ? index.name : index.data_stream;
  std::string best;
  std::int64_t highest = -1;
  for (const auto& [id, stored] : paced(state.definitions(index_policies_kind))) {
    for (const PolicyTemplate& claim : PolicyTemplate::all_of(*stored.find("policy"))) {
      if (claim.priority <= highest || !GlobSet(claim.patterns).matches(name)) continue;
      best = id;
      highest = claim.priority;
    }
  }
  if (!best.empty()) assign_policy(state, index, require_policy(state, best));
}

}  // namespace troupe
