#include "actors/services/indices/data_stream_service.hpp"
#include "actors/services/indices/templates.hpp"
#include "actors/services/stats/health_service.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/data_stream_json.hpp"
#include "http/api/indices/endpoints.hpp"
#include "http/api/shards_json.hpp"

namespace troupe {
namespace {

Response create_data_stream(Request& request) {
  const Json body = request.body().empty() ? Json::object() : request.require_json();
  JsonFields fields(body, "data stream");
  const Json* indices = fields.take("indices");
  fields.finish();
  const std::string name(request.text("name"));
  if (indices == nullptr) {
    request.services().data_streams.create(name);
  } else {
    const std::vector<std::string> names = indices->as_strings();
    if (names.empty()) throw illegal_argument("[indices] can't be empty");
    request.services().data_streams.assemble(name, names);
  }
  return Response::acknowledged();
}

Response get_data_streams(Request& request) {
  constexpr std::string_view statuses[] = {"GREEN", "YELLOW", "RED"};
  const ClusterStatePtr state = request.state();
  Json::Array listed;
  for (const std::string& name : resolve_data_streams(*state, request.text("name"), Right::read)) {
    const DataStream stream = DataStream::of(*state, name);
    Json& shown = listed.emplace_back(data_stream_json(stream));
    shown["status"] = statuses[static_cast<std::size_t>(request.services().health.of(stream.indices).status())];
    if (std::string maker = stream_template(*state, name); !maker.empty()) shown["template"] = std::move(maker);
  }
  return Response::json(Json::object({{"data_streams", std::move(listed)}}));
}

Response data_stream_stats(Request& request) {
  const DataStreamStats stats = request.services().data_streams.stats(request.text("name"));
  const auto add_size = [human = request.flag("human", false)](Json& out, const std::string& key, std::uint64_t bytes) {
    if (human) out[key] = byte_size_text(bytes);
    out[key + "_bytes"] = bytes;
  };
  Json::Array listed;
  DataStreamStats::Stream total;
  for (const DataStreamStats::Stream& stream : stats.streams) {
    Json& shown =
        listed.emplace_back(Json::object({{"data_stream", stream.name}, {"backing_indices", stream.backing_indices}}));
    add_size(shown, "store_size", stream.bytes);
    shown["maximum_timestamp"] = stream.maximum_timestamp;
    total.backing_indices += stream.backing_indices;
    total.bytes += stream.bytes;
  }
  Json response = shards_json(stats.summary);
  response["data_stream_count"] = listed.size();
  response["backing_indices"] = total.backing_indices;
  add_size(response, "total_store_size", total.bytes);
  response["data_streams"] = std::move(listed);
  return Response::json(response);
}

Response delete_data_streams(Request& request) {
  request.services().data_streams.remove(request.text("name"));
  return Response::acknowledged();
}

}  // namespace

void add_data_stream_routes(Routes& routes) {
  routes.push_back({"PUT", {"/_data_stream/{name}"}, metadata_params, create_data_stream});
  routes.push_back({"GET", {"/_data_stream", "/_data_stream/{name}"}, metadata_params, get_data_streams});
  routes.push_back({"GET", {"/_data_stream/_stats", "/_data_stream/{name}/_stats"}, "", data_stream_stats});
  routes.push_back({"DELETE", {"/_data_stream/{name}"}, metadata_params, delete_data_streams});
}

}  // namespace troupe
