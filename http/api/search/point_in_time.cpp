#include "base/json_fields.hpp"
#include "http/api/search/endpoints.hpp"
#include "http/api/search/search_params.hpp"

namespace troupe {

Response handle_open_point_in_time(Request& request) {
  const auto keep_alive = request.duration("keep_alive");
  if (!keep_alive) throw validation_error("keep alive not specified");
  const PointInTime opened = request.services().searches.open_point_in_time(read_shard_choice(request), *keep_alive);
  JsonWriter out;
  SearchResult{.shard_count = opened.shard_count}.write_shards(out.begin_object().field("pit_id", opened.id));
  return Response::json(out.field("creation_time", opened.creation_millis).end_object());
}

Response handle_list_points_in_time(Request& request) {
  Json list = Json::array();
  for (const PointInTime& open : request.services().searches.points_in_time()) {
    list.push_back(Json::object({{"pit_id", open.id},
                                 {"creation_time", open.creation_millis},
                                 {"keep_alive", open.keep_alive / std::chrono::milliseconds(1)}}));
  }
  return Response::json(Json::object({{"pits", std::move(list)}}));
}

Response close_points_in_time(const Request& request, bool all) {
  std::vector<std::string> ids;
  if (all) {
    for (const PointInTime& open : request.services().searches.points_in_time()) ids.push_back(open.id);
  } else if (const Json body = request.json(); !body.is_null()) {
    JsonFields fields(body, "delete_pit");
    ids = fields.require("pit_id").as_strings();
    fields.finish();
  }
  if (!all && ids.empty()) throw validation_error("no pit ids specified");
  Json list = Json::array();
  for (const std::string& id : ids) {
    request.services().searches.close_point_in_time(id);
    list.push_back(Json::object({{"successful", true}, {"pit_id", id}}));
  }
  return Response::json(Json::object({{"pits", std::move(list)}}));
}

}  // namespace troupe
