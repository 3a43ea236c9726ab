#include <absl/strings/str_join.h>

#include <algorithm>

#include "actors/services/indices/index_creation.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/indices/alias_lookup.hpp"
#include "http/api/indices/endpoints.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

struct AliasAction {
  enum class Kind { add, remove, remove_index };

  Kind kind = Kind::add;
  /// With commas between.
  std::string indices;
  std::vector<std::string> names;
  Alias alias;
  std::optional<bool> must_exist;
};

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
    for (std::string& name : action.names) name = resolve_date_math_name(name, now_millis());
  }
  if (kind == "add") action.alias = Alias::take_from(fields);
  if (kind == "remove") {
    action.kind = AliasAction::Kind::remove;
    action.must_exist = fields.take_bool("must_exist");
  }
  fields.finish();
  return action;
}

Error aliases_not_found(const std::vector<std::string>& names) {
  return Error(404, "aliases_not_found_exception", fmt::format("aliases [{}] missing", absl::StrJoin(names, ", ")))
      .with("resource.type", "aliases")
      .with("resource.id", absl::StrJoin(names, ","));
}

/// Returns whether there was anything to do.
bool apply_alias_action(const AliasAction& action, ClusterState& state) {
  const bool deletes = action.kind == AliasAction::Kind::remove_index;
  if (deletes) check_destructive(state, action.indices);
  const IndicesOptions options{.allow_no_indices = false,
                               .forbid_closed = false,
                               .access = deletes ? Access::delete_index : Access::write_metadata,
                               .ignore_aliases = true};
  bool acted = action.kind != AliasAction::Kind::remove;
  for (const IndexEntry& entry : resolve_entries(state, action.indices, options)) {
    if (deletes) {
      state.indices.erase(entry.metadata->name);
      continue;
    }
    IndexMetadata& index = state.edit(entry.metadata->name);
    if (action.kind == AliasAction::Kind::add) {
      for (const std::string& name : action.names) put_alias(index, name, action.alias);
      continue;
    }
    const auto removed =
        std::erase_if(index.aliases, [&](const auto& held) { return alias_is_selected(action.names, held.first); });
    if (removed == 0 && action.must_exist == true) throw aliases_not_found(action.names);
    acted |= removed > 0;
  }
  return acted || action.must_exist == false;
}

/// All of the actions happen, or none.
Response run_alias_actions(Node& node, const std::vector<AliasAction>& actions) {
  for (const AliasAction& action : actions) {
    if (action.kind == AliasAction::Kind::add) check_alias_filters(node, {{action.names.front(), action.alias}});
  }
  node.update([&](ClusterState& next) {
    bool acted = false;
    for (const AliasAction& action : actions) acted |= apply_alias_action(action, next);
    if (!acted) throw aliases_not_found(actions.front().names);
  });
  return Response::acknowledged();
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
    actions.push_back(parse_alias_action(item.members().front().key, item.members().front().value, request));
  }
  return run_alias_actions(request.node(), actions);
}

Response change_one_alias(Request& request) {
  Json body = request.json();
  if (body.is_null()) body = Json::object();
  const std::string_view kind = request.method() == "DELETE" ? "remove" : "add";
  return run_alias_actions(request.node(), {parse_alias_action(kind, body, request)});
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
