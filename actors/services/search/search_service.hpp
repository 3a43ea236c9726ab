#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/state_follower.hpp"
#include "actors/services/search/search.hpp"
#include "actors/services/search/search_queue.hpp"
#include "actors/services/search/search_weight.hpp"
#include "actors/shards/get_options.hpp"
#include "index/shard/stored_document.hpp"
#include "search/phases/search_result.hpp"
#include "search/query/parse_context.hpp"

namespace troupe {

class Peers;
class ReaderSessions;
class RequestCache;
class ShardOrders;
class ShardReads;
struct ChosenShards;
struct ReaderSession;
struct SearchPlan;
struct SearchRequest;

/// The indices that a query is put to, each with the filter of the aliases that lead there, or null.
using QueriedIndices = std::map<std::string, Json>;

/// Searches, scrolls and points in time. Thread-safe.
class SearchService final : public StateFollower {
 public:
  struct Statistics {
    std::size_t open_scrolls = 0;
    std::size_t open_points_in_time = 0;
    std::size_t cache_bytes = 0;
  };

  SearchService(Runtime& runtime, const ClusterView& cluster, Peers& peers, const ShardReads& reads,
                const ShardOrders& orders);
  SearchService(const SearchService&) = delete;
  SearchService& operator=(const SearchService&) = delete;
  ~SearchService();

  // These are called from a job. If it is cancelled, every actor of the search stops.

  /// Where a client's search waits for its turn. Throws a 429 if too many run already.
  SearchQueue::Place admit();
  SearchResult search(Search search);
  /// The next page. Throws a 404 if the scroll is gone.
  SearchResult scroll(const std::string& id, std::optional<std::chrono::nanoseconds> keep_alive);
  PointInTime open_point_in_time(const ShardChoice& shards, std::chrono::nanoseconds keep_alive);
  /// For parsing queries and scripts outside a search. Without `indices`, a `more_like_this` can name no document.
  std::unique_ptr<ParseContext> parse_context(std::optional<QueriedIndices> indices = {});
  /// A get that finds only what `filter`, which may be null, matches. It may refresh the index to tell.
  std::optional<StoredDocument> get_through(const DocumentTarget& target, const Json& filter, const std::string& id,
                                            const GetOptions& options = {});

  /// Those of all nodes that answer.
  std::vector<PointInTime> points_in_time() const;
  /// These close a session on whichever node, or with "_all" each of the kind. They return the number of shards that
  /// were held; 0 for an unknown id.
  std::size_t close_scroll(const std::string& id) { return close_anywhere(true, id); }
  std::size_t close_point_in_time(const std::string& id) { return close_anywhere(false, id); }
  /// Drops every node's cached answers that involve these.
  void clear_caches(std::span<const IndexEntry> indices) const;

  /// Closes a scroll or a point in time that this node has opened. It never waits, so a destructor may call it.
  void release(const std::string& id);
  /// The nodes whose copies of a shard a search would try, in its order. Throws if there is none.
  std::vector<std::string> preferred_copies(const IndexEntry& index, std::uint32_t shard,
                                            const std::string& preference) const;
  Statistics statistics() const;
  /// Of the searches that `admit` has let in.
  WorkFigures queue_figures() const;

  /// Ends the sessions that hold an index which has been deleted or closed, and drops its cached answers.
  void conclude(const ClusterState& before, const ClusterState& after) override;
  /// Ends every session, and refuses new ones.
  void stop();

 private:
  std::shared_ptr<const SearchRequest> parse(const ClusterStatePtr& state, Json body, const ChosenShards& shards,
                                             const SearchOptions& options);
  std::size_t most_running() const;
  SearchResult run(SearchPlan plan);
  SearchResult next_page(ReaderSession& scroll);

  // In session_owners.cpp.
  void serve_sessions(Peers& peers);
  /// The live node, other than this one, that owns the session; otherwise empty.
  std::string other_owner(const std::string& id) const;
  std::size_t close_anywhere(bool scroll, const std::string& id);
  std::size_t close_own(bool scroll, const std::string& id);

  Runtime& runtime_;
  const ClusterView& cluster_;
  const Peers& peers_;
  const ShardReads& reads_;
  const ShardOrders& orders_;
  std::unique_ptr<RequestCache> cache_;
  std::shared_ptr<ReaderSessions> sessions_;
  std::shared_ptr<SearchQueue> queue_;
  SearchWeight weight_;
};

}  // namespace troupe
