#pragma once

#include <span>
#include <string_view>

namespace troupe {

/// The paths of OpenSearch, of its plugins and of Elasticsearch that Troupe does not serve, each with all below it. The
/// router takes no part of them for a name.
std::span<const std::string_view> lacking_endpoints();

}  // namespace troupe
