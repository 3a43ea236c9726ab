#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/index_resolver.hpp"
#include "search/phases/search_result.hpp"
#include "search/query/parse_context.hpp"

namespace troupe {

class Node;
class SearchQueue;

/// Which shards a search or a point in time reads.
struct ShardChoice {
  /// Names, aliases and wildcards, with commas between.
  std::string indices;
  IndicesOptions options;
  /// With commas between.
  std::string routing;
  std::string preference;
};

/// How a search is run. What is left unset comes from the cluster's settings.
struct SearchOptions {
  /// `dfs_query_then_fetch`.
  bool global_statistics = false;
  /// Whether shards share their bounds and hit counts.
  bool bounds = true;
  bool typed_keys = false;
  /// `rest_total_hits_as_int`.
  bool total_as_number = false;
  /// Whether the server itself asks; see `AggregationOptions`.
  bool internal = false;
  std::optional<bool> allow_partial_results;
  std::optional<bool> request_cache;
  std::optional<std::chrono::nanoseconds> cancel_after;
  std::uint32_t max_concurrent_shard_requests = 5;
  std::optional<std::uint32_t> pre_filter_shard_size;
  std::optional<std::uint32_t> batched_reduce_size;
};

struct Search {
  ShardChoice shards;
  /// The body of a `_search`.
  Json body = Json::object();
  SearchOptions options;
  /// Opens a scroll, which is kept this long.
  std::optional<std::chrono::nanoseconds> scroll;
};

struct PointInTime {
  std::string id;
  std::int64_t creation_millis = 0;
  std::chrono::nanoseconds keep_alive{};
  std::uint32_t shard_count = 0;
};

/// Searches, scrolls and points in time, for the jobs of one node. Thread-safe.
class SearchService {
 public:
  struct Statistics {
    std::size_t open_scrolls = 0;
    std::size_t open_points_in_time = 0;
    std::size_t cache_bytes = 0;
  };

  /// Of `node`, only the runtime is needed yet.
  explicit SearchService(Node& node);
  SearchService(const SearchService&) = delete;
  SearchService& operator=(const SearchService&) = delete;
  ~SearchService();

  /// Where clients' searches wait for their turn.
  SearchQueue& queue();

  // These are called from a job. If it is cancelled, every actor of the search stops.

  SearchResult search(Search search);
  /// The next page. Throws a 404 if the scroll is gone.
  SearchResult scroll(const std::string& id, std::optional<std::chrono::nanoseconds> keep_alive);
  PointInTime open_point_in_time(const ShardChoice& shards, std::chrono::nanoseconds keep_alive);
  /// For parsing queries and scripts outside a search.
  std::unique_ptr<ParseContext> parse_context();

  // These never wait, so a destructor may call them. They return the number of shards that were held; 0 for an unknown
  // id. The id "_all" closes all of the kind.

  std::size_t close_scroll(const std::string& id);
  std::size_t close_point_in_time(const std::string& id);
  std::vector<PointInTime> points_in_time() const;

  /// Drops the request cache's entries that involve an index.
  void clear_cache(std::string_view index_uuid);
  /// Ends the scrolls and points in time that hold an index, which is being deleted or closed, and clears its cache.
  void forget_index(std::string_view index_uuid);
  /// Ends every scroll and point in time.
  void stop();
  Statistics statistics() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace troupe
