// Opening and closing indices, and blocking them.

#include "http/api/indices/endpoints.hpp"
#include "http/api/task_response.hpp"

namespace troupe {
namespace {

Response open_index(Request& request) {
  const IndexChoice choice = read_index_choice(request, {.expand_open = false, .expand_closed = true});
  const auto open = [&indices = request.services().indices, choice,
                     wanted = read_active_shards(request)](TaskList::Entry& /*task*/) {
    return Json::object({{"acknowledged", true}, {"shards_acknowledged", indices.open(choice, wanted).active}});
  };
  return respond_as_task(
      request,
      {.action = "indices:admin/open", .description = "open indices [" + choice.expression + ']', .body = open});
}

Response close_index(Request& request) {
  const auto closed = request.services().indices.close(read_index_choice(request));
  Json results = Json::object();
  for (const IndexEntry& index : closed) results[index.metadata->name]["closed"] = true;
  return Response::json(Json::object(
      {{"acknowledged", true}, {"shards_acknowledged", !closed.empty()}, {"indices", std::move(results)}}));
}

Response add_index_block(Request& request) {
  const auto blocked = request.services().indices.add_block(read_index_choice(request), request.text("block"));
  Json results = Json::array();
  for (const IndexEntry& index : blocked.indices)
    results.push_back(Json::object({{"name", index.metadata->name}, {"blocked", blocked.active}}));
  return Response::json(Json::object({{"acknowledged", true},
                                      {"shards_acknowledged", !blocked.indices.empty() && blocked.active},
                                      {"indices", std::move(results)}}));
}

}  // namespace

void add_open_close_routes(Routes& routes) {
  const std::string params = indices_params + metadata_params;
  routes.push_back({"POST",
                    {"/{index}/_open"},
                    params + "timeout,wait_for_active_shards,wait_for_completion,~task_execution_timeout",
                    open_index});
  routes.push_back({"POST", {"/{index}/_close"}, params + "~wait_for_active_shards", close_index});
  routes.push_back({"PUT", {"/{index}/_block/{block}"}, params, add_index_block});
}

}  // namespace troupe
