#pragma once

// Which policy an index gets. What policies do is in actors/services/lifecycle.

#include <string>
#include <vector>

#include "actors/services/indices/managed_index.hpp"

namespace troupe {

/// In `ClusterState::custom`: `{"policy": as the API shows it, "version": N}` by id.
inline constexpr const char* index_policies_kind = "index_policies";

/// One entry of a policy's `ism_template`.
struct PolicyTemplate {
  /// Of a policy as the API shows it.
  static std::vector<PolicyTemplate> all_of(const Json& policy);

  std::vector<std::string> patterns;
  std::int64_t priority = 0;
};

/// Throws a 404 if there is none.
ManagedIndex::Policy require_policy(const ClusterState& state, const std::string& id);

// These are called within `Cluster::update`.

/// An empty `first_state` is the policy's default.
void assign_policy(ClusterState& state, const IndexMetadata& index, ManagedIndex::Policy policy,
                   std::string first_state = {});
/// For a new index: the policy whose `ism_template` fits it, or its data stream, with the highest priority.
void assign_policy_by_template(ClusterState& state, const IndexMetadata& index);

}  // namespace troupe
