#pragma once

// A scroll or a point in time lives on the node that opened it, and its id names that node. Any other node passes the
// request on, and the owner coordinates the search.

#include <optional>
#include <string>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/services/search/search.hpp"
#include "search/phases/search_result.hpp"

namespace troupe {

/// A search of a point in time, which names no indices.
struct PassedSearch {
  Json body;
  SearchOptions options;
  TROUPE_FIELDS(body, options)
};

struct SessionCall {
  /// Otherwise it is a point in time.
  bool scroll = false;
  std::string id;
  std::optional<std::chrono::nanoseconds> keep_alive;
  TROUPE_FIELDS(scroll, id, keep_alive)
};

namespace procedures {

/// To the owner of a point in time: search it.
inline constexpr Procedure<PassedSearch, SearchResult> search_session{"sessions/search", deadlines::lengthy};
/// To the owner of a scroll: its next page.
inline constexpr Procedure<SessionCall, SearchResult> scroll_session{"sessions/scroll", deadlines::lengthy};
/// Close this session, or with "_all" each of the kind. The reply is the number of shards that were held.
inline constexpr Procedure<SessionCall, std::size_t> close_session{"sessions/close", deadlines::prompt};
/// Which points in time do you own?
inline constexpr Procedure<Done, std::vector<PointInTime>> list_sessions{"sessions/list", deadlines::prompt};
/// Drop the cached answers that involve the indices of these UUIDs.
inline constexpr Procedure<std::vector<std::string>, Done> clear_cache{"searches/clear_cache", deadlines::prompt};

}  // namespace procedures

}  // namespace troupe
