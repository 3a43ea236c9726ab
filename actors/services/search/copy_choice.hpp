#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "actors/node/node.hpp"

namespace troupe {

/// For a request that reads one shard outside a search: the ids of the nodes whose copies it may read, in the order in
/// which to try them. Throws a 400 if `preference` is malformed or leaves the shard out, and a 503 if no copy is left.
std::vector<std::string> choose_copies(const Node& node, const IndexEntry& index, std::uint32_t shard,
                                       const std::string& preference);

}  // namespace troupe
