#include "actors/services/snapshots/repositories.hpp"

#include "base/glob.hpp"
#include "http/api/snapshots/endpoints.hpp"

namespace troupe {
namespace {

/// Throws a 404 for a name without `*` that no repository has.
ClusterState::Definitions named_repositories(const ClusterState& state, const Request& request) {
  const ClusterState::Definitions& all = state.definitions(repositories_kind);
  ClusterState::Definitions found;
  for (const std::string& pattern : split_list(request.param("repository").value_or("_all"))) {
    if (pattern != "_all" && !is_glob(pattern) && !all.contains(pattern)) throw repository_missing(pattern);
    for (const auto& [name, definition] : all) {
      if (pattern == "_all" || glob_match(pattern, name)) found.emplace(name, definition);
    }
  }
  return found;
}

Response put_repository(Request& request) {
  Json definition = request.require_json();
  const NamedRepository repository(request.node(), std::string(request.text("repository")), definition);
  if (request.flag("verify", true)) repository.verify();
  definition["settings"] = Settings::from_json(definition["settings"]).to_json(false);
  request.node().update([&](ClusterState& state) { state.custom[repositories_kind][repository.name()] = definition; });
  return Response::acknowledged();
}

Response get_repositories(Request& request) {
  Json found = Json::object();
  for (const auto& [name, definition] : named_repositories(*request.node().state(), request)) found[name] = definition;
  return Response::json(found);
}

/// The files stay.
Response delete_repositories(Request& request) {
  request.node().update([&](ClusterState& state) {
    for (const auto& [name, definition] : named_repositories(state, request))
      state.custom[repositories_kind].erase(name);
  });
  return Response::acknowledged();
}

Response verify_repository(Request& request) {
  Json reply;
  for (const auto& [id, name] : NamedRepository(request.node(), std::string(request.text("repository"))).verify())
    reply["nodes"][id]["name"] = name;
  return Response::json(reply);
}

Response clean_repository(Request& request) {
  const auto [files, bytes] = NamedRepository(request.node(), std::string(request.text("repository"))).remove({});
  return Response::json(
      Json::object({{"results", Json::object({{"deleted_bytes", bytes}, {"deleted_blobs", files}})}}));
}

}  // namespace

void add_repository_routes(Routes& routes) {
  routes.push_back({"PUT,POST", {"/_snapshot/{repository}"}, metadata_params + "verify", put_repository});
  routes.push_back({"GET", {"/_snapshot", "/_snapshot/{repository}"}, metadata_params + "~local", get_repositories});
  routes.push_back({"DELETE", {"/_snapshot/{repository}"}, metadata_params, delete_repositories});
  routes.push_back({"POST", {"/_snapshot/{repository}/_verify"}, metadata_params, verify_repository});
  routes.push_back({"POST", {"/_snapshot/{repository}/_cleanup"}, metadata_params, clean_repository});
}

}  // namespace troupe
