#include "actors/services/lifecycle/index_policy_service.hpp"

#include <algorithm>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/services/indices/policy_assignment.hpp"
#include "actors/services/lifecycle/index_policy.hpp"
#include "actors/services/lifecycle/policy_job.hpp"
#include "actors/services/lifecycle/policy_limits.hpp"
#include "base/glob_set.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// Each new index is tried on all of them.
constexpr std::size_t max_index_policies = 1000;

/// Which of two policies a new index gets must not be left to their names.
void check_policy_templates(const ClusterState& state, const IndexPolicy& policy) {
  const std::vector<PolicyTemplate> claims = PolicyTemplate::all_of(policy.json);
  for (const auto& [id, stored] : state.definitions(index_policies_kind)) {
    if (id == policy.id) continue;
    for (const PolicyTemplate& other : PolicyTemplate::all_of(*stored.find("policy"))) {
      for (const PolicyTemplate& own : claims) {
        if (own.priority != other.priority || !GlobSet(own.patterns).overlaps(GlobSet(other.patterns))) continue;
        throw illegal_argument(
            "New policy {} has an ISM template that matches the same indices as that of policy {}, please use a "
            "different priority than {}",
            policy.id, id, own.priority);
      }
    }
  }
}

ManagedIndex require_managed(const ClusterState& state, const IndexMetadata& index) {
  auto record = ManagedIndex::find(state, index.uuid);
  if (!record) throw illegal_argument("This index is not being managed.");
  return std::move(*record);
}

/// Whether an index can go on under the other from the very action that it is at.
bool has_same_actions(const IndexPolicy::State& state, const IndexPolicy::State* other) {
  return other != nullptr &&
         std::ranges::equal(state.actions, other->actions, {}, &IndexPolicy::Action::kind, &IndexPolicy::Action::kind);
}

}  // namespace

IndexPolicyService::IndexPolicyService(LeaderJobs& leader_jobs, const LifecycleTools& tools) : tools_(tools) {
  leader_jobs.add(index_policy_jobs(tools_));
}

void IndexPolicyService::store(ClusterState& state, const std::string& id, const Json& policy,
                               std::optional<std::int64_t> if_version) {
  check_policy_size(id, policy);
  IndexPolicy parsed = IndexPolicy::parse(id, policy);
  parsed.json["last_updated_time"] = now_millis();
  const std::int64_t version =
      next_policy_version(state.definitions(index_policies_kind), id, if_version, max_index_policies);
  check_policy_templates(state, parsed);
  state.custom[index_policies_kind][id] = Json::object({{"policy", parsed.json}, {"version", version}});
}

ManagedIndex::Policy IndexPolicyService::put(const std::string& id, const Json& policy,
                                             std::optional<std::int64_t> if_version) {
  return require_policy(*tools_.cluster.update([&](ClusterState& next) { store(next, id, policy, if_version); }), id);
}

std::int64_t IndexPolicyService::remove(const std::string& id) {
  std::int64_t version = 0;
  tools_.cluster.update([&](ClusterState& next) {
    version = require_policy(next, id).version;
    next.custom[index_policies_kind].erase(id);
  });
  return version;
}

std::vector<IndexEntry> IndexPolicyService::resolve(const ClusterState& state, std::string_view expression) {
  return resolve_entries(state, expression,
                         {.expand_closed = true, .forbid_closed = false, .access = Access::unchecked});
}

PolicyUpdates IndexPolicyService::update_each(std::string_view indices, const Update& update) {
  PolicyUpdates updates;
  tools_.cluster.update([&](ClusterState& next) {
    updates = {};
    for (const IndexEntry& index : resolve(next, indices)) {
      checkpoint();
      try {
        if (update(next, *index.metadata)) ++updates.updated;
      } catch (const Error& error) {
        if (!error.is(illegal_argument)) throw;
        updates.failures.push_back({index.metadata, error.reason});
      }
    }
  });
  return updates;
}

PolicyUpdates IndexPolicyService::add(std::string_view indices, const std::string& policy, const std::string& state) {
  const ManagedIndex::Policy held = require_policy(*tools_.cluster.latest_state(), policy);
  if (!state.empty()) IndexPolicy::of(held).require(state);
  return update_each(indices, [&](ClusterState& next, const IndexMetadata& index) {
    if (ManagedIndex::find(next, index.uuid))
      throw illegal_argument("This index already has a policy, use the update policy API to update index policies");
    if (index.data_stream.empty() && index.name.starts_with('.') && index.name != indices)
      throw illegal_argument("An index whose name starts with a dot gets a policy only by its own name");
    assign_policy(next, index, held, state);
    return true;
  });
}

PolicyUpdates IndexPolicyService::release(std::string_view indices) {
  return update_each(indices, [](ClusterState& next, const IndexMetadata& index) {
    if (next.custom[ManagedIndex::kind].erase(index.uuid) == 0)
      throw illegal_argument("This index does not have a policy to remove");
    return true;
  });
}

PolicyUpdates IndexPolicyService::change(std::string_view indices, const PolicyChange& change) {
  const ManagedIndex::Policy held = require_policy(*tools_.cluster.latest_state(), change.policy);
  const IndexPolicy policy = IndexPolicy::of(held);
  if (!change.state.empty()) policy.require(change.state);
  return update_each(indices, [&](ClusterState& next, const IndexMetadata& index) {
    ManagedIndex record = require_managed(next, index);
    if (!change.only_in.empty() && std::ranges::count(change.only_in, record.state) == 0) return false;
    const bool at_once = change.state.empty() && has_same_actions(IndexPolicy::of(record.policy).require(record.state),
                                                                  policy.find(record.state));
    record.next_policy = {};
    (at_once ? record.policy : record.next_policy) = held;
    record.next_policy_state = change.state;
    record.completed = false;
    record.store(next);
    return true;
  });
}

PolicyUpdates IndexPolicyService::retry(std::string_view indices, const std::string& state) {
  return update_each(indices, [&](ClusterState& next, const IndexMetadata& index) {
    ManagedIndex record = require_managed(next, index);
    if (!record.failed) throw illegal_argument("This index is not in failed state.");
    // A policy that has failed would never come to the point where the next takes over.
    std::string wanted = state;
    if (!record.next_policy.id.empty()) {
      record.policy = std::exchange(record.next_policy, {});
      const IndexPolicy policy = IndexPolicy::of(record.policy);
      const std::string asked = std::exchange(record.next_policy_state, {});
      if (wanted.empty()) wanted = asked;
      if (wanted.empty()) wanted = policy.find(record.state) != nullptr ? record.state : policy.default_state;
    }
    if (wanted.empty()) {
      record.begin_action(record.action);
    } else {
      record.visited.clear();
      record.enter(IndexPolicy::of(record.policy).require(wanted).name);
    }
    record.message = "Pending retry of failed managed index";
    record.store(next);
    return true;
  });
}

}  // namespace troupe
