#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troupe::ingest {

/// A place in a document, such as "user.tags.0". After "_ingest." it is one in the data of the ingestion, and
/// "_source." stands for nothing. A dot always leads one level down.
struct FieldPath {
  explicit FieldPath(std::string given);

  std::string text;
  bool in_ingest = false;
  /// Empty if the text names no place.
  std::vector<std::string> parts;
};

}  // namespace troupe::ingest
