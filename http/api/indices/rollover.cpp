
#include "actors/services/indices/rollover_service.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

RolloverCondition read_condition(const std::string& name, const Json& value) {
  using Kind = RolloverCondition::Kind;
  if (name == "max_docs") return {Kind::docs, value.as_long()};
  if (name == "max_size") return {Kind::bytes, parse_byte_size(value.as_string(), name)};
  if (name != "max_age") throw content_error("[conditions] unknown field [{}]", name);
  return {Kind::age_millis,
          std::chrono::ceil<std::chrono::milliseconds>(parse_duration(value.as_string(), name)).count()};
}

Response roll_over(Request& request) {
  Json body = request.json();
  if (body.is_null()) body = Json::object();
  JsonFields fields(body, "rollover");
  const Json* conditions = fields.take("conditions");
  Rollover rollover{std::string(request.text("alias")), request.param("new_index"),
                    IndexDefinition::take_from(fields), {},
                    request.flag("dry_run", false),     read_active_shards(request)};
  fields.finish();
  Json::Object shown;
  for (const auto& [name, value] : conditions != nullptr ? conditions->members() : Json::Object()) {
    shown.push_back({fmt::format("[{}: {}]", name, value.as_string()), {}});
    rollover.conditions.push_back(read_condition(name, value));
  }

  const RolloverResult result = request.services().rollovers.roll_over(rollover);
  for (std::size_t i = 0; i < shown.size(); ++i) shown[i].value = result.met[i];
  return Response::json(Json::object({{"acknowledged", result.rolled_over},
                                      {"shards_acknowledged", result.active},
                                      {"old_index", result.old_index},
                                      {"new_index", result.new_index},
                                      {"rolled_over", result.rolled_over},
                                      {"dry_run", rollover.dry_run},
                                      {"conditions", std::move(shown)}}));
}

}  // namespace

void add_rollover_routes(Routes& routes) {
  routes.push_back({"POST",
                    {"/{alias}/_rollover", "/{alias}/_rollover/{new_index}"},
                    metadata_params + "timeout,dry_run,wait_for_active_shards",
                    roll_over});
}

}  // namespace troupe
