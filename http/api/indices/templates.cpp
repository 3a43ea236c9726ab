#include <algorithm>

#include "actors/services/indices/template_service.hpp"
#include "base/glob.hpp"
#include "base/glob_set.hpp"
#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

Response store_template(Template::Kind kind, Request& request) {
  Json body = request.require_json();
  if (request.param("index_patterns") && !body.find("index_patterns")) {
    for (std::string& pattern : request.list("index_patterns")) body["index_patterns"].push_back(std::move(pattern));
  }
  Template added = Template::from_json(kind, body, IndexDefinition::Origin::request);
  if (!added.rank) added.rank = request.integer("order");
  request.services().templates.put(std::string(request.text("name")), added, request.flag("create", false));
  return Response::acknowledged();
}

Response get_templates(Template::Kind kind, Request& request) {
  const std::vector<std::string> patterns = request.list("name");
  const std::string& key = template_key(kind);
  Json by_name = Json::object();
  Json listed = Json::array();
  const GlobSet wanted(patterns);
  const ClusterStatePtr state = request.state();
  for (const auto& [name, stored] : paced(state->definitions(key), 8)) {
    if (!wanted.empty() && !wanted.matches(name)) continue;
    const Json shown = stored_template(*state, kind, name).to_json(request.flag("flat_settings", false));
    by_name.members().push_back({name, shown});
    listed.push_back(Json::object({{"name", name}, {key, shown}}));
  }
  const int status = listed.items().empty() && !patterns.empty() ? 404 : 200;
  if (kind == Template::Kind::legacy) return Response::json(by_name, status);
  if (status == 404 && !is_glob(request.text("name"))) {
    throw resource_not_found("{} template matching [{}] not found", key.substr(0, key.find('_')), request.text("name"));
  }
  return Response::json(Json::object({{key + 's', std::move(listed)}}), status);
}

Response delete_templates(Template::Kind kind, Request& request) {
  request.services().templates.remove(kind, request.text("name"));

  return Response::acknowledged();
}

void add_template_kind(Routes& routes, Template::Kind kind, std::string_view all, std::string_view one,
                       const std::string& put_params) {
  routes.push_back(
      {"PUT,POST", {one}, metadata_params + "create,~cause," + put_params, std::bind_front(store_template, kind)});
  routes.push_back(
      {"GET,HEAD", {all, one}, metadata_params + "flat_settings,~local", std::bind_front(get_templates, kind)});
  routes.push_back({"DELETE", {one}, metadata_params, std::bind_front(delete_templates, kind)});
}

}  // namespace

void add_template_routes(Routes& routes) {
  add_template_kind(routes, Template::Kind::legacy, "/_template", "/_template/{name}", "order,index_patterns");
  add_template_kind(routes, Template::Kind::composable, "/_index_template", "/_index_template/{name}", "");
  add_template_kind(routes, Template::Kind::component, "/_component_template", "/_component_template/{name}", "");
}

}  // namespace troupe
