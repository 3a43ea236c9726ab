// Creating, describing and deleting indices.

#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

Response create_index(Request& request) {
  IndexDefinition definition = IndexDefinition::from_json(request.json());
  definition.stands_alone = !request.flag("apply_templates", true);
  const auto [indices, active] =
      request.services().indices.create(request.text("index"), definition, read_active_shards(request));
  return Response::json(Json::object(
      {{"acknowledged", true}, {"shards_acknowledged", active}, {"index", indices.front().metadata->name}}));
}

Response get_index(Request& request) {
  IndicesOptions defaults{.forbid_closed = false, .access = Access::read_metadata};
  defaults.allow_no_indices = request.method() != "HEAD";
  Json response = Json::object();
  for (const IndexEntry& entry :
       resolve_entries(*request.state(), request.text("index"), request.indices_options(defaults))) {
    const IndexMetadata& index = *entry.metadata;
    Json described =
        Json::object({{"aliases", aliases_to_json(index.aliases)}, {"mappings", index.mapping->to_json()}});
    describe_settings(request, index, {}, described);
    if (!index.data_stream.empty()) described["data_stream"] = index.data_stream;
    response.members().push_back({index.name, std::move(described)});
  }
  return Response::json(response);
}

Response delete_index(Request& request) {
  request.services().indices.remove(read_index_choice(request, {.expand_closed = true}));
  return Response::acknowledged();
}

}  // namespace

void add_index_lifecycle_routes(Routes& routes) {
  routes.push_back(
      {"PUT", {"/{index}"}, metadata_params + "timeout,wait_for_active_shards,apply_templates", create_index});
  routes.push_back({"GET,HEAD",
                    {"/{index}"},
                    indices_params + metadata_params + "~local,flat_settings,include_defaults",
                    get_index});
  routes.push_back({"DELETE", {"/{index}"}, indices_params + metadata_params, delete_index});
}

}  // namespace troupe
