#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/state/allocation_verdict.hpp"
#include "actors/services/allocation/shard_store.hpp"
#include "actors/services/stats/health_service.hpp"

namespace troupe {

/// Why one copy of a shard is where it is, or nowhere.
struct AllocationExplanation {
  /// What it answers.
  enum class Question { none, allocate, move, rebalance };
  /// For the copy, or for one node.
  enum class Answer { yes, throttled, worse_balance, no, delayed, no_valid_copy };

  struct Candidate {
    std::string node;
    Answer answer = Answer::no;
    std::vector<Verdict> verdicts;
    /// For a lost primary: what the node has of it.
    std::optional<ShardStore> store;
  };

  /// The state that it holds for.
  ClusterStatePtr state;
  IndexEntry index;
  std::uint32_t shard = 0;
  ShownCopy copy;

  Question question = Question::none;
  Answer answer = Answer::no;
  std::string summary;
  /// Of a started copy: on its staying, and on any move for the sake of balance.
  std::vector<Verdict> staying;
  std::vector<Verdict> balancing;
  /// The node that it would go to; empty for none.
  std::string target;
  /// The best first.
  std::vector<Candidate> candidates;
  /// Of a replica whose place is kept.
  std::int64_t delay_millis = 0;
  std::int64_t remaining_delay_millis = 0;
};

/// Fills in the rest, from the members up to `copy`. `stores` matter only for an unassigned primary.
void explain_copy(AllocationExplanation& explanation, const std::vector<ShardStore>& stores, std::int64_t now_millis);

}  // namespace troupe
