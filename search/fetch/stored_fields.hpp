#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "index/mapping/mapping.hpp"

namespace troupe {

/// A request's `stored_fields`. Fields mapped with `store: true` are not stored twice: they are read from the source.
struct StoredFields {
  /// One name or a list of them; a name may hold `*`. Throws if `_none_` stands beside another.
  static StoredFields parse(const Json& json);

  /// Whether the list is `_none_`, which hides the metadata fields too.
  bool none() const;
  /// Whether the list names `_source`. If not, the source is shown only where the request's `_source` asks for it.
  bool names_source() const;
  /// The value of a response's `fields`, each an array of values; null if the document has none of them.
  /// `level` is the path of a nested document.
  Json read(const Mapping& mapping, std::string_view source, std::string_view level = {}) const;

  std::vector<std::string> patterns;
};

}  // namespace troupe
