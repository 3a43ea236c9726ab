#pragma once

#include <functional>

#include "index/mapping/mapping.hpp"

namespace troupe {

/// Whether the `index_filter` of `_field_caps`, a valid query, keeps an index. As in OpenSearch, only the index's name,
/// its mapping and its dates can rule it out, and not the other values that its documents happen to have. `may_match`
/// asks the index's shards, and is false only if no document can match.
bool passes_index_filter(const Json& filter, const Mapping& mapping,
                         const std::function<bool(const Json& query)>& may_match);

}  // namespace troupe
