#pragma once

#include <functional>

#include "search/phases/search_request.hpp"
#include "search/phases/search_result.hpp"

namespace troupe {

/// From a job: gives each collapsed hit the `inner_hits` of its group. `search` runs a body on the same shards.
void add_group_hits(const SearchRequest& request, const std::function<SearchResult(Json body)>& search,
                    SearchResult& result);

}  // namespace troupe
