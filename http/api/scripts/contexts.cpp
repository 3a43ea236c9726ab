#include <algorithm>
#include <cctype>

#include "http/api/scripts/endpoints.hpp"

namespace troupe {
namespace {

struct ScriptContext {
  std::string_view name;
  ScriptUse use;
  std::string_view result;
};

constexpr ScriptContext script_contexts[] = {
    {"aggregation_selector", ScriptUse::variables, "boolean"},
    {"aggs", ScriptUse::aggregation, "java.lang.Object"},
    {"aggs_combine", ScriptUse::metric_state, "java.lang.Object"},
    {"aggs_init", ScriptUse::metric_state, "void"},
    {"aggs_map", ScriptUse::metric_map, "void"},
    {"aggs_reduce", ScriptUse::metric_reduce, "java.lang.Object"},
    {"bucket_aggregation", ScriptUse::variables, "java.lang.Number"},
    {"field", ScriptUse::field, "java.lang.Object"},
    {"filter", ScriptUse::filter, "boolean"},
    {"ingest", ScriptUse::update, "void"},
    {"interval", ScriptUse::interval, "boolean"},
    {"moving-function", ScriptUse::moving_function, "double"},
    {"number_sort", ScriptUse::sort, "double"},
    {"painless_test", ScriptUse::variables, "java.lang.Object"},
    {"processor_conditional", ScriptUse::update, "boolean"},
    {"score", ScriptUse::score, "double"},
    {"script_heuristic", ScriptUse::variables, "double"},
    {"string_sort", ScriptUse::sort, "java.lang.String"},
    {"terms_set", ScriptUse::filter, "java.lang.Number"},
    {"update", ScriptUse::update, "void"},
};

/// OpenSearch shows each variable as a getter: `getDoc`, `get_score`.
Json describe_context(const ScriptContext& context) {
  const auto method = [](std::string_view name, std::string_view type) {
    return Json::object({{"name", name}, {"return_type", type}, {"params", Json::array()}});
  };
  Json methods = Json::array({method("execute", context.result)});
  for (const ScriptVariable& variable : script_variables(context.use)) {
    std::string getter = fmt::format("get{}", variable.name);
    getter[3] = static_cast<char>(std::toupper(getter[3]));
    methods.push_back(method(getter, variable.type));
  }
  return Json::object({{"name", context.name}, {"methods", std::move(methods)}});
}

Response list_contexts(Request& /*request*/) {
  Json::Array contexts = {describe_context({template_context, ScriptUse::variables, "java.lang.String"})};
  for (const ScriptContext& context : script_contexts) contexts.push_back(describe_context(context));
  std::ranges::sort(contexts, {}, [](const Json& context) { return context.find("name")->string(); });
  return Response::json(Json::object({{"contexts", std::move(contexts)}}));
}

Response list_languages(Request& /*request*/) {
  const Json mustache = Json::object({{"language", "mustache"}, {"contexts", Json::array({template_context})}});
  Json painless = Json::object({{"language", "painless"}});
  Json expression = Json::object({{"language", "expression"}});
  for (const ScriptContext& context : script_contexts) {
    painless["contexts"].push_back(context.name);
    if (takes_expressions(context.use)) expression["contexts"].push_back(context.name);
  }
  return Response::json(Json::object({{"types_allowed", Json::array({"inline", "stored"})},
                                      {"language_contexts", Json::array({expression, mustache, painless})}}));
}

}  // namespace

ScriptUse script_context(std::string_view name) {
  for (const ScriptContext& context : script_contexts) {
    if (context.name == name) return context.use;
  }
  throw illegal_argument("Unknown context [{}]", name);
}

void add_script_context_routes(Routes& routes) {
  routes.push_back({"GET", {"/_script_context"}, "", list_contexts});
  routes.push_back({"GET", {"/_script_language"}, "", list_languages});
}

}  // namespace troupe
