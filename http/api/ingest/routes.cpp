// `_ingest`: pipelines, their simulation, and grok's patterns.

#include "http/api/routes.hpp"

#include <algorithm>

#include "actors/runtime/job.hpp"
#include "actors/services/ingest/grok_patterns.hpp"
#include "actors/services/ingest/ingest_service.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

Response put_pipeline(Request& request) {
  request.services().ingest.put(std::string(request.text("id")), request.require_json());
  return Response::acknowledged();
}

Response get_pipelines(Request& request) {
  const std::vector<std::string> patterns = request.param("id") ? request.list("id") : std::vector<std::string>{"*"};
  const ClusterStatePtr state = request.state();
  Json::Object found;
  for (const auto& entry : paced(state->definitions(pipelines_kind), 8 + patterns.size())) {
    const auto fits = [&](const std::string& pattern) { return glob_match(pattern, entry.first); };
    if (std::ranges::any_of(patterns, fits)) found.push_back({entry.first, entry.second});
  }
  const int status = found.empty() ? 404 : 200;
  return Response::json(Json(std::move(found)), status);
}

Response delete_pipelines(Request& request) {
  request.services().ingest.remove(request.text("id"));
  return Response::acknowledged();
}

Response simulate_pipeline(Request& request) {
  const this_job::Cancellable while_the_client_waits(this_job::Cancellable::When::soon);
  return Response::json(
      request.services().ingest.simulate(request.param("id"), request.require_json(), request.flag("verbose", false)));
}

Response get_grok_patterns(Request& request) {
  Json::Object patterns;
  for (const auto& [name, definition] : ingest::grok_patterns()) patterns.push_back({std::string(name), definition});
  if (request.flag("s", false)) std::ranges::sort(patterns, {}, &JsonMember::key);
  return Response::json(Json::object({{"patterns", std::move(patterns)}}));
}

}  // namespace

void add_ingest_routes(Routes& routes) {
  routes.insert(routes.end(),
                {
                    {"PUT", {"/_ingest/pipeline/{id}"}, metadata_params, put_pipeline},
                    {"GET", {"/_ingest/pipeline", "/_ingest/pipeline/{id}"}, metadata_params, get_pipelines},
                    {"DELETE", {"/_ingest/pipeline/{id}"}, metadata_params, delete_pipelines},
                    {"GET,POST",
                     {"/_ingest/pipeline/_simulate", "/_ingest/pipeline/{id}/_simulate"},
                     "verbose",
                     simulate_pipeline},
                    {"GET", {"/_ingest/processor/grok"}, "s", get_grok_patterns},
                });
}

}  // namespace troupe
