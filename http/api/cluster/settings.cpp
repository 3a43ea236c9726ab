#include "actors/cluster/state/cluster_settings.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/cluster/endpoints.hpp"

namespace troupe {
namespace {

Response get_cluster_settings(Request& request) {
  const ClusterStatePtr state = request.node().state();
  const bool flat = request.flag("flat_settings", false);
  Json response = Json::object({{"persistent", state->persistent_settings.to_json(flat)},
                                {"transient", state->transient_settings.to_json(flat)}});
  if (request.flag("include_defaults", false)) {
    Settings defaults = cluster_settings().with_defaults(request.node().options().settings);
    std::erase_if(defaults.values, [&](const auto& entry) {
      return state->persistent_settings.find(entry.first) || state->transient_settings.find(entry.first);
    });
    response["defaults"] = defaults.to_json(flat);
  }
  return Response::json(response);
}

void check_keep_alives(const Settings& in_force) {
  const Settings all = cluster_settings().with_defaults(in_force);
  const auto usual = all.duration("search.default_keep_alive", {});
  const auto longest = all.duration("search.max_keep_alive", {});
  if (usual <= longest) return;
  throw illegal_argument(
      "Default keep alive setting for request [search.default_keep_alive] should be smaller than max keep alive "
      "[search.max_keep_alive], was ({} > {})",
      duration_text(usual), duration_text(longest));
}

Response put_cluster_settings(Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "cluster_update_settings_request");
  const auto take = [&](std::string_view scope, const Settings& held) {
    const Json* given = fields.take(scope);
    Settings update = given != nullptr ? Settings::from_json(*given) : Settings();
    check_cluster_update(update, held, scope);
    return update;
  };
  const ClusterStatePtr state = request.node().state();
  const Settings persistent = take("persistent", state->persistent_settings);
  const Settings transient = take("transient", state->transient_settings);
  fields.finish();
  if (persistent.values.empty() && transient.values.empty()) throw validation_error("no settings to update");

  request.node().update([&](ClusterState& next) {
    cluster_settings().apply(persistent, next.persistent_settings);
    cluster_settings().apply(transient, next.transient_settings);
    next.derive(request.node().options().settings);
    check_keep_alives(next.settings);
  });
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
