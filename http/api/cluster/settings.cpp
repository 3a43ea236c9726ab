#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/services/settings/settings_service.hpp"
#include "base/json_fields.hpp"
#include "http/api/cluster/endpoints.hpp"

namespace troupe {
namespace {

Response get_cluster_settings(Request& request) {
  const ClusterStatePtr state = request.state();
  const bool flat = request.flag("flat_settings", false);
  Json response = Json::object({{"persistent", state->persistent_settings.to_json(flat)},
                                {"transient", state->transient_settings.to_json(flat)}});
  if (request.flag("include_defaults", false)) {
    Settings defaults = cluster_settings().with_defaults(request.cluster().self().settings);
    std::erase_if(defaults.values, [&](const auto& entry) {
      return state->persistent_settings.find(entry.first) || state->transient_settings.find(entry.first);
    });
    response["defaults"] = defaults.to_json(flat);
  }
  return Response::json(response);
}

Response put_cluster_settings(Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "cluster_update_settings_request");
  const auto take = [&](std::string_view scope) {
    const Json* given = fields.take(scope);
    return given != nullptr ? Settings::from_json(*given) : Settings();
  };
  const Settings persistent = take("persistent");
  const Settings transient = take("transient");
  fields.finish();
  request.services().settings.update(persistent, transient);

  const auto shown = [&](Settings update) {
    std::erase_if(update.values, [](const auto& entry) { return entry.second.is_null(); });
    return update.to_json(request.flag("flat_settings", false));
  };
  return Response::json(
      Json::object({{"acknowledged", true}, {"persistent", shown(persistent)}, {"transient", shown(transient)}}));
}

}  // namespace

void add_cluster_settings_routes(Routes& routes) {
  routes.push_back(
      {"GET", {"/_cluster/settings"}, metadata_params + "flat_settings,include_defaults", get_cluster_settings});
  routes.push_back({"PUT", {"/_cluster/settings"}, metadata_params + "flat_settings", put_cluster_settings});
}

}  // namespace troupe
