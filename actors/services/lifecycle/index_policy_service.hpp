#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "actors/services/lifecycle/policy_step.hpp"

namespace troupe {

class LeaderJobs;

/// What came of a change to the policies of some indices.
struct PolicyUpdates {
  struct Failure {
    IndexMetadataPtr index;
    std::string reason;
  };

  std::size_t updated = 0;
  std::vector<Failure> failures;
};

struct PolicyChange {
  std::string policy;
  /// Where to go on; empty for the state of the same name.
  std::string state;
  /// It is only for the indices in one of these states, unless there is none.
  std::vector<std::string> only_in;
};

/// Keeps the policies of Index State Management, and says which index has which. For jobs.
class IndexPolicyService {
 public:
  IndexPolicyService(LeaderJobs& leader_jobs, const LifecycleTools& tools);

  /// Creates it, or with `if_version` replaces it.
  static void store(ClusterState& state, const std::string& id, const Json& policy,
                    std::optional<std::int64_t> if_version);
  /// The same in the cluster. Returns it as it is stored.
  ManagedIndex::Policy put(const std::string& id, const Json& policy, std::optional<std::int64_t> if_version);
  /// The indices that have it keep it. Returns its last version.
  std::int64_t remove(const std::string& id);

  /// Those that an expression stands for, closed or not.
  static std::vector<IndexEntry> resolve(const ClusterState& state, std::string_view expression);

  // An empty `state` is the policy's default, or the one that the index is in.

  PolicyUpdates add(std::string_view indices, const std::string& policy, const std::string& state);
  PolicyUpdates release(std::string_view indices);
  PolicyUpdates change(std::string_view indices, const PolicyChange& change);
  PolicyUpdates retry(std::string_view indices, const std::string& state);

 private:
  /// It returns whether it has done anything. What it throws is that index's failure.
  using Update = std::function<bool(ClusterState&, const IndexMetadata&)>;

  PolicyUpdates update_each(std::string_view indices, const Update& update);

  LifecycleTools tools_;
};

}  // namespace troupe
