#include "actors/services/scripts/script_service.hpp"
#include "base/json_fields.hpp"
#include "http/api/scripts/endpoints.hpp"
#include "search/script/painless/limits.hpp"
#include "search/templates/search_template.hpp"

namespace troupe {
namespace {

Json storable_script(const std::string& lang, JsonFields& script) {
  const std::string source = script.take_string("source").value_or("");
  if (source.empty()) throw illegal_argument("must specify source for stored script");
  return Json::object({{"lang", lang}, {"source", source}});
}

Json requested_stored_script(const Request& request) {
  const Json body = request.require_json();
  JsonFields outer(body, "request");
  const Json* script = outer.take("script");
  if (const JsonMember* other = outer.leftover())
    throw parsing_error("unexpected field [{}], expected [script]", other->key);
  if (script == nullptr) throw illegal_argument("must specify source for stored script");
  JsonFields fields(*script, "stored script source");
  const auto lang = fields.take_string("lang");
  if (!lang) throw illegal_argument("must specify lang for stored script");
  if (lang != "painless" && lang != "expression" && lang != "mustache")
    throw illegal_argument("unable to put stored script with unsupported lang [{}]", *lang);
  Json stored = lang == "mustache" ? storable_template(fields) : storable_script(*lang, fields);
  const std::string& source = stored["source"].string();
  if (source.size() > painless::max_source_bytes) {
    throw illegal_argument("exceeded max allowed stored script size in bytes [{}] with size [{}]",
                           painless::max_source_bytes, source.size());
  }
  // OpenSearch's own examples send `params`, which it drops: they belong to the request that runs the script.
  fields.take("params");
  fields.finish();
  return stored;
}

Response put_stored_script(Request& request) {
  const std::string id(request.text("id"));
  if (id.find('#') != std::string::npos) throw validation_error("id cannot contain '#' for stored script");
  const Json script = requested_stored_script(request);
  std::optional<ScriptUse> use;
  if (const auto context = request.param("context")) {
    const std::string& lang = script.find("lang")->string();
    if (context != template_context) use = script_context(*context);
    if (use.has_value() == (lang == "mustache"))
      throw illegal_argument("{} engine does not know how to handle context [{}]", lang, *context);
    if (!use) compile_stored_template(script);
  }
  request.services().scripts.put(id, script, use);
  return Response::acknowledged();
}

Response get_stored_script(Request& request) {
  const std::string id(request.text("id"));
  const ClusterStatePtr state = request.state();
  const auto& scripts = state->definitions(stored_scripts_kind);
  if (!scripts.contains(id)) return Response::json(Json::object({{"_id", id}, {"found", false}}), 404);
  return Response::json(Json::object({{"_id", id}, {"found", true}, {"script", scripts.at(id)}}));
}

Response delete_stored_script(Request& request) {
  request.services().scripts.remove(std::string(request.text("id")));
  return Response::acknowledged();
}

}  // namespace

void add_stored_script_routes(Routes& routes) {
  routes.push_back(
      {"PUT,POST", {"/_scripts/{id}", "/_scripts/{id}/{context}"}, metadata_params + "context", put_stored_script});
  routes.push_back({"GET", {"/_scripts/{id}"}, metadata_params, get_stored_script});
  routes.push_back({"DELETE", {"/_scripts/{id}"}, metadata_params, delete_stored_script});
}

}  // namespace troupe
