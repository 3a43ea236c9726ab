#pragma once

// OpenSearch's plugins keep transforms and policies as documents, and their APIs show it.

#include <cstdint>
#include <optional>
#include <string_view>

#include "http/server/request.hpp"

namespace troupe {

/// The version that `if_seq_no` and `if_primary_term` ask for, if they are given.
std::optional<std::int64_t> version_asked(const Request& request);
/// `_id`, `_version`, `_seq_no` and `_primary_term`.
Json record_head(std::string_view id, std::int64_t version);
/// The answer to the deletion of a record that had this version.
Json record_deletion(std::string_view id, std::int64_t version);
/// What `from`, `size` and the parameter `order` select of a list that is sorted by id.
Json::Array page_of(const Request& request, Json::Array all, std::int64_t default_size, std::string_view order);

}  // namespace troupe
