#include "actors/runtime/job.hpp"
#include "actors/services/inspection/inspection_service.hpp"
#include "http/api/inspect/inspection.hpp"

namespace troupe {
namespace {

/// "type[reason]", with the causes after it.
std::string validation_problem(const Error& error) {
  std::string text = fmt::format("{}[{}]", error.type, error.reason);
  return error.cause.empty() ? text : text + "; nested: " + validation_problem(error.cause[0]);
}

Json verdict_json(const QueryVerdict& verdict, bool names_shard) {
  Json json = Json::object({{"index", verdict.index}});
  if (names_shard) json["shard"] = verdict.shard;
  const auto& [description, error] = verdict.description;
  json["valid"] = !error;
  json[error ? "error" : "explanation"] = error ? validation_problem(*error) : description;
  return json;
}

}  // namespace

Response handle_validate_query(Request& request) {
  const this_job::Cancellable cancellable;
  const bool explains = request.flag("explain", false) || request.flag("rewrite", false);
  const bool all_shards = request.flag("all_shards", false);
  Json query;
  try {
    query = inspected_query(request);
    if (query.is_null()) query = Json::object({{"match_all", Json::object()}});
    request.services().inspection.check_query(query);
  } catch (const Error& error) {
    if (error.status != 400) throw;
    Json verdict = Json::object({{"valid", false}});
    if (explains) verdict["error"] = validation_problem(error);
    return Response::json(verdict);
  }

  Json verdicts = Json::array();
  bool valid = true;
  for (const QueryVerdict& verdict : request.services().inspection.validate(
           request.text("index"), request.indices_options(), query, all_shards, request.flag("rewrite", false))) {
    verdicts.push_back(verdict_json(verdict, all_shards));
    valid = valid && verdict.description.ok();
  }
  const std::size_t asked = verdicts.items().size();
  Json body = Json::object(
      {{"_shards", Json::object({{"total", asked}, {"successful", asked}, {"failed", 0}})}, {"valid", valid}});
  if ((explains || all_shards) && asked > 0) body["explanations"] = std::move(verdicts);
  return Response::json(body);
}

}  // namespace troupe
