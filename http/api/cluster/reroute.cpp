#include <algorithm>

#include "actors/services/allocation/allocation_service.hpp"
#include "base/json_fields.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/state.hpp"
#include "http/api/cluster/verdicts.hpp"

namespace troupe {
namespace {

RerouteCommand parse_reroute_command(const Json& json) {
  using enum RerouteCommand::Kind;
  if (json.members().size() != 1) throw parse_error("a command is an object with one member, its name");
  const std::string& name = json.members().front().key;
  const auto* known = std::ranges::find(RerouteCommand::names, name);
  if (known == std::end(RerouteCommand::names))
    throw Error(400, "named_object_not_found_exception", fmt::format("unknown field [{}]", name));
  JsonFields fields(json.members().front().value, name);
  const auto require = [&](std::string_view key) -> const Json& {
    const Json* value = fields.take(key);
    if (value == nullptr) throw parse_error("[{}] command missing the {} parameter", name, key);
    return *value;
  };
  RerouteCommand command{static_cast<RerouteCommand::Kind>(known - RerouteCommand::names), require("index").as_string(),
                         require("shard").as_int()};
  if (command.kind == move) command.from_node = require("from_node").as_string();
  command.node = require(command.kind == move ? "to_node" : "node").as_string();
  if (command.kind == cancel) command.allow_primary = fields.take_bool("allow_primary").value_or(false);
  if (command.kind >= allocate_stale_primary)
    command.accept_data_loss = fields.take_bool("accept_data_loss").value_or(false);
  if (const JsonMember* other = fields.leftover())
    throw parse_error("[{}] command does not support field [{}]", name, other->key);
  return command;
}

Json command_parameters(const RerouteCommand& command) {
  using enum RerouteCommand::Kind;
  Json json = Json::object({{"index", command.index}, {"shard", command.shard}});
  if (command.kind == move) json["from_node"] = command.from_node;
  json[command.kind == move ? "to_node" : "node"] = command.node;
  if (command.kind == cancel) json["allow_primary"] = command.allow_primary;
  if (command.kind >= allocate_stale_primary) json["accept_data_loss"] = command.accept_data_loss;
  return json;
}

Reroute read_reroute(const Request& request) {
  Reroute reroute{.retry_failed = request.flag("retry_failed", false),
                  .dry_run = request.flag("dry_run", false),
                  .explain = request.flag("explain", false)};
  const Json body = request.json();
  if (body.is_null()) return reroute;
  JsonFields fields(body, "cluster_reroute");
  reroute.dry_run |= fields.take_bool("dry_run").value_or(false);
  const Json* commands = fields.take("commands");
  fields.finish();
  if (commands == nullptr) return reroute;
  try {
    for (const Json& command : commands->items()) reroute.commands.push_back(parse_reroute_command(command));
  } catch (const Error& error) {
    throw content_error("[cluster_reroute] failed to parse field [commands]").caused_by(error);
  }
  return reroute;
}

Response reroute_shards(Request& request) {
  const Reroute reroute = read_reroute(request);
  std::vector<std::string> metrics = request.list("metric");
  if (metrics.empty())
    metrics = {"version", "master_node", "cluster_manager_node", "blocks", "nodes", "routing_table", "routing_nodes"};
  const Rerouted done = request.services().allocation.reroute(reroute);
  Json state = cluster_state_json(request, *done.state, done.state->all_indices(), metrics);
  state.erase("cluster_name");
  Json json = Json::object({{"acknowledged", true}, {"state", std::move(state)}});
  if (!reroute.explain) return Response::json(json);
  Json& explanations = json["explanations"] = Json::array();
  for (std::size_t i = 0; i < reroute.commands.size(); ++i) {
    explanations.push_back(Json::object({{"command", reroute.commands[i].name()},
                                         {"parameters", command_parameters(reroute.commands[i])},
                                         {"decisions", verdicts_json(done.verdicts[i], true)}}));
  }
  return Response::json(json);
}

}  // namespace

void add_reroute_routes(Routes& routes) {
  routes.push_back({"POST",
                    {"/_cluster/reroute"},
                    metadata_params + "dry_run,explain,retry_failed,metric,flat_settings",
                    reroute_shards});
}

}  // namespace troupe
