#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// How far an index has come through its policy, as the cluster's metadata keeps it, under the index's UUID.
/// Times are milliseconds since 1970.
struct ManagedIndex {
  static constexpr const char* kind = "managed_indices";

  /// A policy as it was at one time: a later change of it does not reach the indices that have it.
  struct Policy {
    std::string id;
    std::int64_t version = 0;
    /// Its JSON.
    std::string text;
  };

  static std::optional<ManagedIndex> find(const ClusterState& state, const std::string& uuid);
  /// Of what `store` has stored.
  static const std::string& revision_of(const Json& stored);
  static const std::string& index_of(const Json& stored);
  /// Under a new `revision`.
  void store(ClusterState& cluster_state);

  void enter(std::string next_state);
  /// Starts the action of this number afresh.
  void begin_action(std::int64_t number);

  std::string uuid;
  std::string index;
  /// Whoever changes the record checks first that it is the one that they have read.
  std::string revision;
  std::int64_t managed_millis = 0;
  Policy policy;
  /// What takes its place once the state's actions are done; no `id` for none. No state is the one of the same name.
  Policy next_policy;
  std::string next_policy_state;

  std::string state;
  std::int64_t state_millis = 0;
  /// The states that it has been in.
  std::vector<std::string> visited;
  /// Which of the state's actions is next. After the last come the transitions.
  std::int64_t action = 0;
  std::int64_t action_millis = 0;
  std::int64_t retries = 0;
  std::int64_t last_retry_millis = 0;
  /// Nothing more happens until a user retries it.
  bool failed = false;
  /// It has done all of a state that has no transitions.
  bool completed = false;
  /// What it waits for, or has done last; and the error, if there was one.
  std::string message;
  std::string cause;

  /// A policy's rollover has created the index.
  bool born_of_rollover = false;
  /// The name of the snapshot that the current action takes.
  std::string snapshot;
  /// A snapshot step has begun and none has succeeded since.
  bool unsaved = false;
  /// Of the last that has: its options, and the index's checkpoint just before; or null.
  Json saved_by;
  Json saved_at;
  /// The index's checkpoint when the policy closed it, if a transform read it; or null.
  Json closed_at;
};

}  // namespace troupe
