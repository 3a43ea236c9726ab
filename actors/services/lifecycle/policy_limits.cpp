#include "actors/services/lifecycle/policy_limits.hpp"

#include "index/shard/write_condition.hpp"

namespace troupe {

void check_policy_size(const std::string& id, const Json& policy) {
  constexpr std::size_t max_id_bytes = 200;
  constexpr std::size_t max_policy_bytes = 32'768;
  if (id.size() > max_id_bytes) throw illegal_argument("the name of a policy has at most {} bytes", max_id_bytes);
  if (policy.dump().size() > max_policy_bytes)
    throw illegal_argument("a policy has at most {} bytes", max_policy_bytes);
}

std::int64_t next_policy_version(const ClusterState::Definitions& all, const std::string& id,
                                 std::optional<std::int64_t> if_version, std::size_t limit) {
  const auto held = all.find(id);
  if (held == all.end()) {
    if (if_version) throw version_conflict("[{}]: version conflict, no such policy was found", id);
    if (all.size() >= limit) throw illegal_argument("there are [{}] policies, which is the limit", limit);
    return 1;
  }
  const std::int64_t version = held->second.find("version")->as_long();
  if (version != if_version) {
    throw version_conflict("[{}]: version conflict, the policy exists with seqNo [{}] and primary term [1]", id,
                           version - 1);
  }
  return version + 1;
}

}  // namespace troupe
