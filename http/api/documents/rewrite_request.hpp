#pragma once

// What `_delete_by_query`, `_update_by_query` and `_reindex` have in common.

#include <string>

#include "actors/services/rewrites/rewrite_service.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// Reads the URL's parameters, and takes `conflicts`, `max_docs` and `script` out of `body`.
Rewrite read_rewrite(const Request& request, Rewrite::Kind kind, Json& body);

/// Throws if the body of a search asks for what a rewrite cannot use.
void validate_rewrite_search(const Json& body);

/// How many scrolls `slices` asks for. `auto` gives one for each shard of the index that has fewest.
std::uint32_t slice_count_of(const Request& request, const Rewrite& rewrite);
/// Runs the rewrite as a task. The status is that of the worst failure.
Response respond_with_rewrite(Request& request, std::string action, std::string description, Rewrite rewrite);

}  // namespace troupe
