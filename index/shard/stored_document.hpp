#pragma once

#include <string>

#include "index/segment/document.hpp"

namespace troupe {

/// What a get finds.
struct StoredDocument {
  Stamp stamp;
  /// Empty if it was given none.
  std::string routing;
  /// As it is kept, which can be more than is visible: see `SourceRules`.
  std::string source;

  bool operator==(const StoredDocument&) const = default;
  TROUPE_FIELDS(stamp, routing, source)
};

}  // namespace troupe
