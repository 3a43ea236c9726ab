#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/index_resolver.hpp"
#include "index/metadata/index_definition.hpp"

namespace troupe {

class Cluster;
class SearchService;
class ShardOrders;

/// The indices that an operation is for. The operation itself sets `access` and `forbid_closed`.
struct IndexChoice {
  std::string expression;
  IndicesOptions options;
};

/// `wait_for_active_shards`, and its `timeout`.
struct ActiveShards {
  /// Throws a 400 if `count` is malformed, or more than the index has copies.
  void check(const IndexMetadata& index) const;

  /// A number or "all"; empty for the index's setting.
  std::string count;
  std::chrono::nanoseconds timeout = std::chrono::seconds(30);
};

/// Indices that have been created or opened.
struct StartedIndices {
  std::vector<IndexEntry> indices;
  /// Whether each shard had the active copies that were asked for, in time.
  bool active = false;
};

/// Creates, changes and deletes indices. For jobs. Each call is one change of the cluster's state: all of its indices
/// change, or none.
class IndexService {
 public:
  IndexService(Cluster& cluster, const ShardOrders& shards, SearchService& searches)
      : cluster_(cluster), shards_(shards), searches_(searches) {}

  /// Templates apply. `name` may hold date math.
  StartedIndices create(std::string_view name, const IndexDefinition& definition, const ActiveShards& wanted = {});
  /// Only indices' own names count.
  void remove(IndexChoice choice);

  // These three return the indices that were not so before.

  /// It reads the files of their word lists again, where they exist.
  StartedIndices open(IndexChoice choice, const ActiveShards& wanted = {});
  std::vector<IndexEntry> close(IndexChoice choice);
  /// `block` is such as "write".
  /// It returns once the writes that were under way have ended; `active` says whether every primary has confirmed that.
  StartedIndices add_block(IndexChoice choice, std::string_view block);

  /// `settings` is a request's, in any of its forms. With `preserve_existing`, only those that are unset change.
  void put_settings(IndexChoice choice, const Json& settings, bool preserve_existing = false);
  /// With `write_index_only`, an alias stands for its write index.
  void put_mappings(IndexChoice choice, const Json& update, bool write_index_only = false);

  /// Reads the files of the lists that are updateable again, and returns the indices. If one is bad, nothing changes.
  std::vector<IndexEntry> refresh_word_lists(IndexChoice choice);

  // These two serve writes, and so need no more than the right to write.

  /// `name` is an index, a data stream, or an alias with a write index. With `create`, a missing index or stream is
  /// created. Throws if the index is closed or blocks writes.
  DocumentTarget resolve_for_write(std::string_view name, bool create);
  /// Merges `update` into one index's mapping.
  IndexEntry map_fields(std::string_view index, const Json& update);

  /// Waits for the shards of open indices, and returns whether each has the active copies that are wanted. The wait for
  /// replicas can be cancelled.
  bool await_active(std::span<const IndexEntry> indices, const ActiveShards& wanted) const;

 private:
  /// Changes the indices for which `change` returns true, and returns them as they are afterwards.
  std::vector<IndexEntry> change_each(const IndexChoice& choice, const std::function<bool(IndexMetadata&)>& change);

  Cluster& cluster_;
  const ShardOrders& shards_;
  SearchService& searches_;
};

}  // namespace troupe
