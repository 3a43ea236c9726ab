#include "actors/services/snapshots/snapshot_service.hpp"
#include "http/api/snapshots/endpoints.hpp"

namespace troupe {
namespace {

std::string repository_name(const Request& request) { return request.param("repository").value_or("_all"); }

Response put_repository(Request& request) {
  request.services().snapshots.put_repository(repository_name(request), request.require_json(),
                                              request.flag("verify", true));
  return Response::acknowledged();
}

Response get_repositories(Request& request) {
  Json found = Json::object();
  for (const auto& [name, definition] : request.services().snapshots.repositories(repository_name(request)))
    found[name] = definition;
  return Response::json(found);
}

Response delete_repositories(Request& request) {
  request.services().snapshots.remove_repositories(repository_name(request));
  return Response::acknowledged();
}

Response verify_repository(Request& request) {
  Json reply;
  for (const auto& [id, name] : request.services().snapshots.verify(repository_name(request)))
    reply["nodes"][id]["name"] = name;
  return Response::json(reply);
}

Response clean_repository(Request& request) {
  const auto [files, bytes] = request.services().snapshots.remove(repository_name(request), {});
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
