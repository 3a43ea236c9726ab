#pragma once

#include "http/server/request.hpp"

namespace troupe {

/// From a job: whether the `index_filter` of `_field_caps`, a valid query, keeps an index. As in OpenSearch, only the
/// index's name, its mapping and its dates can rule it out, and not the other values that its documents happen to have.
bool passes_index_filter(Request& request, const IndexEntry& index, const Json& filter);

}  // namespace troupe
