// What a composable template would give a new index.

#include "actors/services/indices/template_service.hpp"
#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

TrialTemplate read_trial(const Request& request) {
  const Json body = request.json();
  if (body.is_null()) return {};
  return {Template::from_json(Template::Kind::composable, body, IndexDefinition::Origin::request),
          request.flag("create", false)};
}

Response simulation_response(const TemplateSimulation& simulation) {
  Json overlapping = Json::array();
  for (const auto& [name, other] : simulation.overlapping)
    overlapping.push_back(
        Json::object({{"name", name}, {"index_patterns", Json::Array(other.patterns.begin(), other.patterns.end())}}));
  Json result = simulation.definition.to_json(false);
  for (const char* part : {"settings", "aliases"}) {
    if (result.find(part) == nullptr) result[part] = Json::object();
  }
  return Response::json(Json::object({{"template", std::move(result)}, {"overlapping", std::move(overlapping)}}));
}

Response simulate_template(Request& request) {
  if (!request.param("name") && request.body().empty()) {
    throw validation_error("either index name or index template body must be specified for simulation");
  }
  return simulation_response(
      request.services().templates.simulate_template(request.param("name"), read_trial(request)));
}

Response simulate_index(Request& request) {
  const auto simulation =
      request.services().templates.simulate_index(std::string(request.text("name")), read_trial(request));
  return simulation ? simulation_response(*simulation) : Response::json(Json::object());
}

}  // namespace

void add_simulation_routes(Routes& routes) {
  const std::string params = metadata_params + "create,~cause";
  routes.push_back(
      {"POST", {"/_index_template/_simulate", "/_index_template/_simulate/{name}"}, params, simulate_template});
  routes.push_back({"POST", {"/_index_template/_simulate_index/{name}"}, params, simulate_index});
}

}  // namespace troupe
