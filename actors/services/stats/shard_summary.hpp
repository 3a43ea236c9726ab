#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// How a request fared that went to every shard of some indices.
struct ShardSummary {
  struct Failure {
    std::string index;
    std::uint32_t shard = 0;
    Error error;
  };

  /// Replicas that are not assigned count toward the total, as in OpenSearch, unless `primaries_only`.
  explicit ShardSummary(std::span<const IndexEntry> indices, bool primaries_only = false);

  void fail(const IndexMetadata& index, std::uint32_t shard, Error error);
  /// `results` are by index, then by shard.
  void note(std::span<const IndexEntry> indices, std::span<const Result<Done>> results);

  std::int64_t total = 0;
  std::int64_t successful = 0;
  std::vector<Failure> failures;
};

}  // namespace troupe
