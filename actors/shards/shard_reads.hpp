#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/index_resolver.hpp"
#include "actors/shards/get_options.hpp"
#include "actors/shards/preference.hpp"
#include "actors/shards/procedures.hpp"
#include "actors/shards/readers/shard_routes.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

/// Finds the copies of a shard that can be read, on whichever nodes. Thread-safe.
class ShardReads final : public ShardRoutes {
 public:
  ShardReads(const ClusterView& cluster, const ShardHost& host, Peers& peers);

  /// For a search: appends those of `shards` that the preference includes, each with its copies.
  void add_targets(const ClusterState& state, const IndexEntry& index, std::span<const std::uint32_t> shards,
                   const Preference& preference, std::vector<ShardTarget>& targets) const;
  bool choose_again(ShardTarget& target) const override;
  Voice converse(const std::string& node, Voice coordinator) const override;
  /// For a request that reads one shard outside a search: the nodes whose copies it may read, in the order in which to
  /// try them. Throws a 400 if `preference` is malformed or leaves the shard out, and a 503 if no copy is left.
  std::vector<std::string> choose_copies(const IndexEntry& index, std::uint32_t shard,
                                         const std::string& preference) const;

  /// From a job: the document, with its whole source; none if there is none. `target` comes from `resolve_for_read`.
  std::optional<StoredDocument> get(const DocumentTarget& target, std::string_view id,
                                    const GetOptions& options = {}) const;

 private:
  std::vector<std::string> serving_nodes(const ClusterState& state, const IndexEntry& index, std::uint32_t shard,
                                         const Preference& preference) const;
  std::optional<StoredDocument> get_here(const GetCall& call) const;

  const ClusterView& cluster_;
  const ShardHost& host_;
  const Peers& peers_;
};

}  // namespace troupe
