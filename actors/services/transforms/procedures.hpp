#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "actors/net/procedure.hpp"

namespace troupe {

/// By UUID, then by shard.
using CopyCheckpoints = std::map<std::string, std::vector<Result<std::int64_t>>>;

namespace procedures {

/// For the open indices of these names: the last write that each of your copies has both searchable and durable.
inline constexpr Procedure<std::vector<std::string>, CopyCheckpoints> checkpoints{"transforms/checkpoints",
                                                                                  deadlines::patient};

}  // namespace procedures

}  // namespace troupe
