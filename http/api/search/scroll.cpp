#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/search/endpoints.hpp"

namespace troupe {

Response handle_scroll(Request& request) {
  std::optional<std::string> id = request.param("scroll_id");
  std::optional<std::chrono::nanoseconds> keep_alive = request.duration("scroll");
  if (const Json body = request.json(); !body.is_null()) {
    JsonFields fields(body, "scroll");
    if (auto given = fields.take_string("scroll_id")) id = std::move(given);
    if (const auto given = fields.take_string("scroll")) keep_alive = parse_duration(*given, "scroll");
    fields.finish();
  }
  if (!id) throw validation_error("scrollId is missing");
  return SearchTask::respond(request, "indices:data/read/scroll",
                             [&] { return request.services().searches.scroll(*id, keep_alive); });
}

Response handle_clear_scroll(Request& request) {
  std::vector<std::string> ids = request.list("scroll_id");
  if (const Json body = request.json(); !body.is_null()) {
    JsonFields fields(body, "clear_scroll");
    if (const Json* given = fields.take("scroll_id")) ids = given->as_strings();
    fields.finish();
  }
  if (ids.empty()) throw validation_error("no scroll ids specified");
  std::size_t freed = 0;
  for (const std::string& id : ids) freed += request.services().searches.close_scroll(id);
  const bool found = freed != 0 || ids[0] == "_all";
  return Response::json(Json::object({{"succeeded", true}, {"num_freed", freed}}), found ? 200 : 404);
}

}  // namespace troupe
