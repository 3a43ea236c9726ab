#pragma once

// The parameters that several document endpoints take.

#include <optional>
#include <string_view>

#include "actors/services/documents/bulk.hpp"
#include "http/server/request.hpp"
#include "index/source/source_filter.hpp"

namespace troupe {

/// `timeout` and `wait_for_active_shards`.
WriteOptions write_options_of(const Request& request, Visibility visibility);
/// `refresh`.
Visibility visibility_of(const Request& request);
/// `_source`, `_source_includes` and `_source_excludes`.
std::optional<SourceFilter> source_filter_of(const Request& request);
/// `pipeline`; empty if there is none.
std::string_view pipeline_of(const Request& request);

}  // namespace troupe
