#pragma once

// `_data_stream_timestamp`, by which a mapping demands one date of each document.

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace troupe {

inline constexpr std::string_view timestamp_option = "_data_stream_timestamp";
inline constexpr std::string_view default_timestamp_name = "@timestamp";

/// The option as a mapping shows it; null if it is not enabled. Throws a 400.
Json timestamp_options(const Json& given);
/// What the member `timestamp_field` of an object names, here and in a template's `data_stream`.
std::string timestamp_name_of(const Json& options);

}  // namespace troupe
