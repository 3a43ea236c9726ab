#pragma once

// A scroll or a point in time lives on the node that opened it, and its id names that node. Any other node passes the
// request on, and the owner coordinates the search.

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "actors/node/node.hpp"
#include "actors/services/search/search_service.hpp"

namespace troupe {

/// Answers what the functions below ask of other nodes.
void serve_remote_sessions(Node& node);

/// The live node, other than this one, that owns the session; otherwise empty.
std::string remote_session_owner(const Node& node, const std::string& id);

// These are called from a job.

SearchResult search_remotely(Node& node, const std::string& owner, const Search& search);
SearchResult scroll_remotely_owned(Node& node, const std::string& owner, const std::string& id,
                                   std::optional<std::chrono::nanoseconds> keep_alive);
/// Closes a session, or with "_all" every one of the kind, on whichever node. Returns the number of shards it held.
std::size_t close_session_anywhere(Node& node, bool scroll, const std::string& id);
/// Those of all nodes.
std::vector<PointInTime> all_points_in_time(Node& node);

}  // namespace troupe
