#pragma once

#include "actors/services/indices/data_stream_service.hpp"
#include "base/json.hpp"

namespace troupe {

/// As the cluster's state shows it.
Json data_stream_json(const DataStream& stream);

}  // namespace troupe
