#include "http/api/data_stream_json.hpp"

#include "base/pacing.hpp"

namespace troupe {

Json data_stream_json(const DataStream& stream) {
  Json::Array indices;
  for (const IndexEntry& index : paced(stream.indices, 4))
    indices.push_back(Json::object({{"index_name", index.metadata->name}, {"index_uuid", index.metadata->uuid}}));
  return Json::object({{"name", stream.name},
                       {"timestamp_field", Json::object({{"name", stream.timestamp_field}})},
                       {"indices", std::move(indices)},
                       {"generation", stream.generation}});
}

}  // namespace troupe
