#include <absl/strings/str_join.h>

#include <algorithm>

#include "actors/services/indices/alias_service.hpp"
#include "base/json_fields.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "http/api/indices/endpoints.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Takes the member `one` or `many`; `otherwise` stands in for them.
std::vector<std::string> take_names(JsonFields& fields, std::string_view one, std::string_view many,
                                    std::vector<std::string> otherwise = {}) {
  const Json* single = fields.take(one);
  const Json* several = fields.take(many);
  if (single != nullptr && several != nullptr)
    throw illegal_argument("Only one of [{}] and [{}] is supported", one, many);
  if (single == nullptr && several == nullptr) {
    if (otherwise.empty()) throw illegal_argument("One of [{}] or [{}] is required", one, many);
    return otherwise;
  }
  std::vector<std::string> names = (single != nullptr ? single : several)->as_strings();
  if (names.empty() || std::ranges::any_of(names, [](const std::string& name) {
        return name.find_first_not_of(',') == std::string::npos;
      })) {
    throw illegal_argument("[{}] can't be empty", single != nullptr ? one : many);
  }
  return names;
}

/// The URL's `index` and `name` hold where `body` gives none.
AliasAction parse_alias_action(std::string_view kind, const Json& body, const Request& request) {
  if (kind != "add" && kind != "remove" && kind != "remove_index") {
    throw content_error("[alias_action] unknown field [{}]", kind);
  }
  JsonFields fields(body, kind);
  AliasAction action{.indices = absl::StrJoin(take_names(fields, "index", "indices", request.list("index")), ",")};
  if (kind == "remove_index") {
    action.kind = AliasAction::Kind::remove_index;
  } else {
    action.names = take_names(fields, "alias", "aliases", request.list("name"));
    for (std::string& name : paced(action.names)) name = resolve_date_math_name(name, now_millis());
  }
  if (kind == "add") action.alias = Alias::take_from(fields);
  if (kind == "remove") {
    action.kind = AliasAction::Kind::remove;
    action.must_exist = fields.take_bool("must_exist");
  }
  fields.finish();
  return action;
}

Response update_aliases(Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "aliases");
  const Json* listed = fields.take("actions");
  fields.finish();
  if (listed == nullptr || listed->items().empty()) throw illegal_argument("No action specified");
  std::vector<AliasAction> actions;
  for (const Json& item : listed->items()) {
    if (item.members().size() != 1) throw illegal_argument("an entry of [actions] must declare exactly one operation");
    checkpoint();
    push_paced(actions, parse_alias_action(item.members().front().key, item.members().front().value, request));
  }
  request.services().aliases.change(actions);
  return Response::acknowledged();
}

Response change_one_alias(Request& request) {
  Json body = request.json();
  if (body.is_null()) body = Json::object();
  const std::string_view kind = request.method() == "DELETE" ? "remove" : "add";
  const AliasAction action = parse_alias_action(kind, body, request);
  request.services().aliases.change({&action, 1});
  return Response::acknowledged();
}

}  // namespace

void add_alias_change_routes(Routes& routes) {
  routes.push_back({"POST", {"/_aliases"}, metadata_params, update_aliases});
  routes.push_back(
      {"PUT,POST,DELETE", {"/{index}/_alias/{name}", "/{index}/_aliases/{name}"}, metadata_params, change_one_alias});
  routes.push_back({"PUT,POST", {"/_alias/{name}", "/_aliases/{name}"}, metadata_params, change_one_alias});
  routes.push_back({"PUT", {"/_alias", "/{index}/_alias", "/{index}/_aliases"}, metadata_params, change_one_alias});
}

}  // namespace troupe
