#pragma once

#include <string_view>

#include "base/error.hpp"

namespace troupe {

/// For a file in which a later release has written some `part`, such as "sources", in a way of its own.
inline Error unknown_codec(std::string_view path, std::string_view part, std::string_view codec) {
  return corrupt_index("[{}] has {} in the codec [{}], which this Troupe cannot read", path, part, codec);
}

inline Error damaged_source(std::string_view path, std::uint32_t doc) {
  return corrupt_index("checksum failed for the source of document [{}] in [{}]", doc, path);
}

}  // namespace troupe
