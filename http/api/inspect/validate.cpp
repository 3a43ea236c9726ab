#include "actors/runtime/job.hpp"
#include "actors/services/search/search_service.hpp"
#include "http/api/inspect/inspection.hpp"

namespace troupe {
namespace {

/// "type[reason]", with the causes after it.
std::string validation_problem(const Error& error) {
  std::string text = fmt::format("{}[{}]", error.type, error.reason);
  return error.cause.empty() ? text : text + "; nested: " + validation_problem(error.cause[0]);
}

Json describe_on_own_copy(Request& request) {
  const this_job::Cancellable with_its_caller;
  return InspectedShard(request).weigh()->describe();
}

const NodePart validate_part("validate", describe_on_own_copy);

Json validate_on_shard(Request& request, const IndexTarget& target, std::uint32_t shard, const Json& query,
                       bool names_shard) {
  Json verdict = Json::object({{"index", target.index.metadata->name}});
  if (names_shard) verdict["shard"] = shard;
  try {
    Json description = inspect_shard(validate_part, request, target, shard, query, request.flag("rewrite", false));
    verdict["valid"] = true;
    verdict["explanation"] = std::move(description);
  } catch (const Error& error) {
    if (error.status != 400) throw;
    verdict["valid"] = false;
    verdict["error"] = validation_problem(error);
  }
  return verdict;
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
    parse_query(query, *request.node().searches().parse_context());
  } catch (const Error& error) {
    if (error.status != 400) throw;
    Json verdict = Json::object({{"valid", false}});
    if (explains) verdict["error"] = validation_problem(error);
    return Response::json(verdict);
  }

  Json verdicts = Json::array();
  bool valid = true;
  for (const IndexTarget& target :
       resolve_indices(*request.node().state(), request.text("index"), request.indices_options())) {
    for (std::uint32_t shard = 0; shard < (all_shards ? target.index.metadata->shard_count : 1); ++shard) {
      verdicts.push_back(validate_on_shard(request, target, shard, query, all_shards));
      valid = valid && verdicts.items().back()["valid"].as_bool();
    }
  }
  const std::size_t asked = verdicts.items().size();
  Json body = Json::object(
      {{"_shards", Json::object({{"total", asked}, {"successful", asked}, {"failed", 0}})}, {"valid", valid}});
  if ((explains || all_shards) && asked > 0) body["explanations"] = std::move(verdicts);
  return Response::json(body);
}

}  // namespace troupe
