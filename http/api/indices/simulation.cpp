// What a composable template would give a new index.

#include "actors/services/indices/templates.hpp"
#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

constexpr const char* simulated_name = "simulate_template";

/// A copy of the state, with the request's template, if it has one, under `name`.
ClusterState state_to_simulate(const Request& request, const std::string& name) {
  ClusterState state = *request.node().state();
  const Json body = request.json();
  if (body.is_null()) return state;
  if (request.flag("create", false) && state.definitions(template_key(Template::Kind::composable)).contains(name)) {
    throw illegal_argument("index template [{}] already exists", name);
  }
  put_template(state, name, Template::from_json(Template::Kind::composable, body, IndexDefinition::Origin::request));
  return state;
}

Response simulation_of(const ClusterState& state, const std::string& name, const std::string& index) {
  const auto composables = templates_of(state, Template::Kind::composable);
  const auto chosen = composables.find(name);
  if (chosen == composables.end()) throw illegal_argument("unable to simulate template [{}] that does not exist", name);

  Json overlapping = Json::array();
  for (const auto kind : {Template::Kind::legacy, Template::Kind::composable}) {
    for (const auto& [other_name, other] : templates_of(state, kind)) {
      if ((kind == Template::Kind::composable && other_name == name) || !other.overlaps(chosen->second)) continue;
      overlapping.push_back(
          Json::object({{"name", other_name}, {"index_patterns", other.to_json(true)["index_patterns"]}}));
    }
  }
  IndexDefinition composed = compose_template(state, chosen->second, index);
  // The mapping is shown as the index would show it.
  if (!composed.mappings.is_null()) composed.mappings = composed.instantiate(index, index).mapping->to_json();
  Json result = composed.to_json(false);
  for (const char* part : {"settings", "aliases"}) {
    if (result.find(part) == nullptr) result[part] = Json::object();
  }
  return Response::json(Json::object({{"template", std::move(result)}, {"overlapping", std::move(overlapping)}}));
}

Response simulate_template(Request& request) {
  if (!request.param("name") && request.body().empty()) {
    throw validation_error("either index name or index template body must be specified for simulation");
  }
  const std::string name = request.param("name").value_or(simulated_name);
  return simulation_of(state_to_simulate(request, name), name, "simulate_template_index");
}

Response simulate_index(Request& request) {
  const ClusterState state = state_to_simulate(request, simulated_name);
  const std::string index(request.text("name"));
  const std::string winner = winning_template(state, index, false);
  return winner.empty() ? Response::json(Json::object()) : simulation_of(state, winner, index);
}

}  // namespace

void add_simulation_routes(Routes& routes) {
  const std::string params = metadata_params + "create,~cause";
  routes.push_back(
      {"POST", {"/_index_template/_simulate", "/_index_template/_simulate/{name}"}, params, simulate_template});
  routes.push_back({"POST", {"/_index_template/_simulate_index/{name}"}, params, simulate_index});
}

}  // namespace troupe
