#pragma once

#include <cstdint>
#include <span>

#include "actors/cluster/state/cluster_state.hpp"
#include "base/error.hpp"
#include "base/json.hpp"

namespace troupe {

/// The `_shards` member of a response to a request that went to every shard of some indices.
class ShardSummary {
 public:
  /// Replicas that are not assigned count toward the total, as in OpenSearch, unless `primaries_only`.
  explicit ShardSummary(std::span<const IndexEntry> indices, bool primaries_only = false);

  void fail(const IndexMetadata& index, std::uint32_t shard, const Error& error);
  /// `results` are by index, then by shard.
  void note(std::span<const IndexEntry> indices, std::span<const Result<Done>> results);

  /// `{"_shards": {...}}`
  Json to_json() const;
  /// 200, or that of the first failure.
  int status() const;

 private:
  std::int64_t total_ = 0;
  std::int64_t active_ = 0;
  Json::Array failures_;
  int status_ = 200;
};

/// The members of an error, as an object.
Json error_json(const Error& error);

}  // namespace troupe
