#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/caller.hpp"
#include "base/error.hpp"

namespace troupe {

/// `ignore_unavailable`, `allow_no_indices` and `expand_wildcards`; the defaults are a search's.
struct IndicesOptions {
  /// Takes the values of `expand_wildcards`.
  void expand(const std::vector<std::string>& states);

  bool ignore_unavailable = false;
  bool allow_no_indices = true;
  bool expand_open = true;
  bool expand_closed = false;
  bool expand_hidden = false;
  /// Whether naming a closed index is an error.
  bool forbid_closed = true;
  /// An index with a block on this is an error.
  Access access = Access::read;
  /// Whether only indices' own names count, and none of an alias or a data stream.
  bool ignore_aliases = false;
};

/// An index as a request reaches it, perhaps through aliases.
struct IndexTarget {
  IndexEntry index;
  /// The aliases' filters as one query; null if some name reaches the index without a filter.
  Json filter;
  /// The aliases' search routing values; empty for all shards.
  std::vector<std::string> routing;
  /// Those of its aliases that the request names or matches, sorted.
  std::vector<std::string> aliases;
};

/// The shards that a request with these `routing` values reads; they narrow those of the aliases.
std::vector<std::uint32_t> routed_shards(const IndexTarget& target, const std::vector<std::string>& routing);

/// The indices that a list of names, aliases, data streams, wildcards and exclusions stands for, by name. Empty or
/// "_all" is all. A name may hold date math, as in `<logs-{now/d}>`.
std::vector<IndexTarget> resolve_indices(const ClusterState& state, std::string_view expression,
                                         const IndicesOptions& options);
/// The same, for requests that aliases' filters and routing do not concern.
std::vector<IndexEntry> resolve_entries(const ClusterState& state, std::string_view expression,
                                        const IndicesOptions& options);
/// The sorted names of the data streams in such a list, on which the caller needs `right`.
std::vector<std::string> resolve_data_streams(const ClusterState& state, std::string_view expression, Right right,
                                              bool ignore_unavailable = false);
/// Throws a 400 for a wildcard, if `action.destructive_requires_name` is on.
void check_destructive(const ClusterState& state, std::string_view expression);

/// Whether a wildcard reaches an index or an alias. It skips hidden ones, unless it starts with a dot.
bool wildcard_matches(std::string_view pattern, std::string_view name, bool hidden, const IndicesOptions& options);

/// Where a request for one document goes.
struct DocumentTarget {
  IndexEntry index;
  /// The request's routing, or else the alias's; empty for none.
  std::string routing;
};

/// For reading one document: `name` is an open index, or an alias of exactly one.
DocumentTarget resolve_for_read(const ClusterState& state, std::string_view name, std::string_view routing);
/// For writing one document: `name` is an open index that takes writes, or an alias or a data stream with such a write
/// index. `IndexService::resolve_for_write` also creates a missing index.
DocumentTarget resolve_for_write(const ClusterState& state, std::string_view name, std::string_view routing);
/// The index that the writes of an alias or a data stream go to; null if it has none.
const IndexEntry* write_index_of(const ClusterState& state, std::string_view alias);

/// As `ClusterState::require_index`, and throws a 400 if it is closed.
const IndexEntry& require_open_index(const ClusterState& state, std::string_view name, std::string_view uuid);

Error no_write_index(std::string_view alias);
Error index_closed(const IndexMetadata& index);

}  // namespace troupe
