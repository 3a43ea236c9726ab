#include "http/api/routes.hpp"

#include "actors/runtime/job.hpp"
#include "actors/services/migration/definition_trials.hpp"
#include "base/json_fields.hpp"

namespace troupe {
namespace {

std::vector<TriedDefinition> requested_definitions(const Request& request) {
  const Json body = request.require_json();
  JsonFields outer(body, "request");
  std::vector<TriedDefinition> definitions;
  for (const Json& entry : paced(outer.require("definitions").items(), 16)) {
    JsonFields fields(entry, "definition");
    definitions.push_back(
        {fields.require("kind").as_string(), fields.require("name").as_string(), fields.require("body")});
    fields.finish();
  }
  outer.finish();
  return definitions;
}

Response check_definitions(Request& request) {
  const this_job::Cancellable cancellable;
  const std::vector<TriedDefinition> definitions = requested_definitions(request);
  const std::vector<Result<bool>> results = request.services().trials.run(definitions);
  JsonWriter out;
  out.begin_object().begin_array("definitions");
  for (std::size_t at = 0; at < results.size(); ++at) {
    checkpoint();
    out.begin_object().field("kind", definitions[at].kind).field("name", definitions[at].name);
    if (const std::optional<Error>& error = results[at].error) {
      write_error_members(*error, out.field("result", "refused"));
    } else {
      out.field("result", results[at].value ? "same" : "new");
    }
    out.end_object();
  }
  return Response::json(out.end_array().end_object());
}

}  // namespace

void add_migration_routes(Routes& routes) {
  routes.push_back({"POST", {"/_definitions/_check"}, "", check_definitions});
}

}  // namespace troupe
