#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/server/request.hpp"

namespace troupe {

/// A request's target, decoded.
struct Url {
  /// Throws a 400 for a bad escape, or for what is not UTF-8 once decoded.
  explicit Url(std::string_view target);

  /// As it was sent; a view of `target`.
  std::string_view path;
  /// The path's parts that are not empty.
  std::vector<std::string> parts;
  /// A name that was given twice has its last value.
  NamedValues params;
};

}  // namespace troupe
