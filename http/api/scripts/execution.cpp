// `_scripts/painless/_execute`: tries a script out, alone or on a document that is not stored.

#include "actors/runtime/job.hpp"
#include "actors/services/scripts/script_service.hpp"
#include "base/json_fields.hpp"
#include "http/api/scripts/endpoints.hpp"
#include "search/script/variable_script.hpp"

namespace troupe {
namespace {

TrialDocument read_trial_document(const Json& setup) {
  JsonFields fields(setup, "context_setup");
  TrialDocument trial{fields.require("index").as_string(), fields.require("document")};
  if (const Json* query = fields.take("query")) trial.query = *query;
  fields.finish();
  return trial;
}

Response execute_script(Request& request) {
  const this_job::Cancellable cancellable;
  const Json body = request.require_json();
  JsonFields fields(body, "painless_execute_request");
  const std::string context = fields.take_string("context").value_or("painless_test");
  if (context != "painless_test" && context != "filter" && context != "score")
    throw illegal_argument("unsupported script context name [{}]", context);
  const ScriptUse use = script_context(context);
  const Script script = Script::parse(
      fields.require("script"),
      [](const std::string&) -> Json { throw validation_error("only inline scripts are supported"); }, use);
  const Json* setup = use == ScriptUse::variables ? nullptr : &fields.require("context_setup");
  fields.finish();
  const Json result = setup == nullptr ? Json(VariableScript(script).text())
                                       : request.services().scripts.execute(script, use, read_trial_document(*setup));
  return Response::json(Json::object({{"result", result}}));
}

}  // namespace

void add_script_execution_routes(Routes& routes) {
  routes.push_back({"GET,POST", {"/_scripts/painless/_execute"}, "", execute_script});
}

}  // namespace troupe
