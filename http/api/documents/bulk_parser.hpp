#pragma once

#include <optional>
#include <string_view>

#include "actors/services/documents/bulk.hpp"
#include "index/source/source_filter.hpp"

namespace troupe {

/// What the URL of a `_bulk` says for all items.
struct BulkDefaults {
  std::string_view index;
  std::string_view routing;
  std::string_view pipeline;
  bool require_alias = false;
  std::optional<SourceFilter> fetch;
};

/// Adds the items of a `_bulk` body, in slices. They refer to `body` and to the
/// text of `defaults`; no source is looked at. Throws if an action cannot be read.
void parse_bulk(std::string_view body, const BulkDefaults& defaults, Bulk& bulk);

}  // namespace troupe
