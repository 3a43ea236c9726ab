#include "http/api/cluster/state.hpp"

#include <algorithm>

#include "actors/services/indices/templates.hpp"
#include "actors/services/ingest/pipelines_kind.hpp"
#include "base/pacing.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/data_stream_json.hpp"
#include "index/analysis/word_lists.hpp"
#include "search/script/script.hpp"

namespace troupe {
namespace {

Json blocks_json(std::span<const IndexEntry> indices) {
  constexpr std::pair<Access, const char*> levels[] = {{Access::read, "read"},
                                                       {Access::write, "write"},
                                                       {Access::read_metadata, "metadata_read"},
                                                       {Access::write_metadata, "metadata_write"}};
  Json json = Json::object();
  for (const IndexEntry& index : indices) {
    for (const IndexBlock& block : index.metadata->blocks()) {
      Json& shown = json["indices"][index.metadata->name][std::to_string(block.id)];
      shown = Json::object({{"description", block.description}, {"retryable", false}});
      for (const auto& [access, name] : levels) {
        if (block.forbids(access)) shown["levels"].push_back(name);
      }
    }
  }
  return json;
}

Json metadata_json(const ClusterState& state, std::span<const IndexEntry> indices, bool flat) {
  Json json =
      Json::object({{"cluster_uuid", state.cluster_uuid}, {"templates", Json::object()}, {"indices", Json::object()}});
  const auto templates = [&](Template::Kind kind) {
    Json::Object all;
    for (const auto& [name, stored] : state.definitions(template_key(kind)))
      all.push_back({name, stored_template(state, kind, name).to_json(flat)});
    return all;
  };
  json["templates"] = templates(Template::Kind::legacy);
  for (const IndexEntry& entry : indices) {
    const IndexMetadata& index = *entry.metadata;
    Json aliases = Json::array();
    for (const auto& [name, alias] : paced(index.aliases)) aliases.push_back(name);
    json["indices"].members().push_back(
        {index.name, Json::object({{"version", index.version},
                                   {"routing_num_shards", index.routing_shard_count},
                                   {"state", index.closed ? "close" : "open"},
                                   {"settings", without_word_lists(index.settings).to_json(flat)},
                                   {"mappings", Json::object({{"_doc", index.mapping->to_json()}})},
                                   {"aliases", std::move(aliases)}})});
  }
  for (const auto& [id, script] : paced(state.definitions(stored_scripts_kind), 16))
    json["stored_scripts"][id] = script;
  for (const auto& [id, pipeline] : paced(state.definitions(pipelines_kind), 16))
    json["ingest"]["pipeline"].push_back(Json::object({{"id", id}, {"config", pipeline}}));
  for (const auto& [name, members] : state.data_streams)
    json["data_stream"]["data_stream"][name] = data_stream_json(DataStream::of(state, name));
  for (const auto kind : {Template::Kind::composable, Template::Kind::component}) {
    const std::string& key = template_key(kind);
    if (!state.definitions(key).empty()) json[key][key] = templates(kind);
  }
  return json;
}

Json routing_table_json(const HealthService& health, const ClusterState& state, std::span<const IndexEntry> indices) {
  Json table = Json::object();
  for (const IndexEntry& index : indices) {
    Json::Object shards;
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      shards.push_back({std::to_string(shard), shard_copies_json(health, state, index, shard)});
    }
    table.members().push_back({index.metadata->name, Json::object({{"shards", std::move(shards)}})});
  }
  return Json::object({{"indices", std::move(table)}});
}

Json relocation_target_json(Json source, const ShardCopy& target) {
  source["state"] = copy_state_name(CopyState::initializing);
  source["node"] = target.node;
  source["relocating_node"] = target.replaces;
  source["allocation_id"]["id"] = target.allocation;
  source["recovery_source"]["type"] = "PEER";
  return source;
}

Json routing_nodes_json(const HealthService& health, const ClusterState& state, const Members& members,
                        std::span<const IndexEntry> indices) {
  Json::Array unassigned;
  Json assigned = Json::object();
  for (const auto& [id, member] : members) assigned[id] = Json::array();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      Json copies = shard_copies_json(health, state, index, shard);
      for (Json& copy : copies.items()) {
        copy["node"].is_null() ? unassigned.push_back(copy) : assigned[copy["node"].string()].push_back(copy);
        if (copy["relocating_node"].is_null()) continue;
        const ShardCopy& target = *(*index.placement)[shard].copy_on(copy["relocating_node"].string());
        if (!target.is_active()) assigned[target.node].push_back(relocation_target_json(copy, target));
      }
    }
  }
  return Json::object({{"unassigned", std::move(unassigned)}, {"nodes", std::move(assigned)}});
}

Response get_cluster_state(Request& request) {
  const ClusterStatePtr state = request.state();
  const IndicesOptions options = request.indices_options({.ignore_unavailable = true,
                                                          .expand_closed = true,
                                                          .expand_hidden = !request.param("index"),
                                                          .forbid_closed = false,
                                                          .access = Access::unchecked});
  const auto indices = resolve_entries(*state, request.text("index"), options);
  return Response::json(cluster_state_json(request, *state, indices, request.list("metric")));
}

}  // namespace

Json cluster_state_json(const Request& request, const ClusterState& state, std::span<const IndexEntry> indices,
                        const std::vector<std::string>& metrics) {
  const HealthService& health = request.services().health;
  const Members members = request.cluster().live_nodes();
  const auto wants = [&](std::string_view metric) {
    return metrics.empty() || std::ranges::count(metrics, "_all") + std::ranges::count(metrics, metric) > 0;
  };

  Json json = Json::object({{"cluster_name", state.cluster_name()}, {"cluster_uuid", state.cluster_uuid}});
  if (wants("version")) json["version"] = state.version;
  if (wants("master_node")) json["master_node"] = members.begin()->first;
  if (wants("cluster_manager_node")) json["cluster_manager_node"] = members.begin()->first;
  if (wants("blocks")) json["blocks"] = blocks_json(indices);
  for (const auto& [id, member] : wants("nodes") ? members : Members())
    json["nodes"][id] = node_process(request.cluster(), id);
  if (wants("metadata")) json["metadata"] = metadata_json(state, indices, request.flag("flat_settings", false));
  if (wants("routing_table")) json["routing_table"] = routing_table_json(health, state, indices);
  if (wants("routing_nodes")) json["routing_nodes"] = routing_nodes_json(health, state, members, indices);
  return json;
}

void add_cluster_state_routes(Routes& routes) {
  routes.push_back({"GET",
                    {"/_cluster/state", "/_cluster/state/{metric}", "/_cluster/state/{metric}/{index}"},
                    indices_params + metadata_params + "~local,flat_settings",
                    get_cluster_state});
}

}  // namespace troupe
