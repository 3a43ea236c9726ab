#pragma once

#include <cstdint>
#include <utility>

#include "base/error.hpp"

namespace troupe {

// Most failures in a mapping or a value are wrapped in a `mapper_error`, but not these two. OpenSearch gives them no
// names of their own, so they are `illegal_argument`s that are caught by their class.

/// A mapping that is past one of its limits.
struct MappingLimitError : Error {
  explicit MappingLimitError(Error error) : Error(std::move(error)) {}
};

/// A term that is too long for a segment. Not even `ignore_malformed` lets it pass.
struct ImmenseTermError : Error {
  explicit ImmenseTermError(Error error) : Error(std::move(error)) {}
};

inline MappingLimitError too_many_fields(std::int64_t limit) {
  return MappingLimitError(illegal_argument("Limit of total fields [{}] has been exceeded", limit));
}

inline Error unparsable_mapping(const Error& cause) {
  return mapper_error("Failed to parse mapping [_doc]: {}", cause.reason).caused_by(cause);
}

}  // namespace troupe
