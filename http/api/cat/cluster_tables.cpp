// The tables of the cluster, its nodes and its tasks.

#include <unistd.h>

#include "actors/runtime/machine.hpp"
#include "base/units.hpp"
#include "http/api/cat/table.hpp"
#include "http/api/cluster/health.hpp"
#include "http/api/cluster/tasks.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/figures.hpp"
#include "http/server/http_stats.hpp"

namespace troupe {
namespace {

using enum CatColumn::Kind;

/// A row that names a node, with `members` too.
Json node_row(const Request& request, const std::string& id, std::initializer_list<JsonMember> members = {}) {
  Json identity = node_identity(request.node(), id);
  Json row = Json::object({{"id", id}, {"host", identity["host"]}, {"ip", identity["ip"]}, {"node", identity["name"]}});
  for (const JsonMember& member : members) row[member.key] = member.value;
  return row;
}

/// The rows of the selected nodes that answer.
Json::Array rows_of_nodes(const NodePart& part, Request& request) {
  Json::Array rows;
  for (const NodePart::Reply& reply : part.gather(request, select_nodes(request.node(), request.text("node_id")))) {
    if (reply.part.ok()) rows.insert(rows.end(), reply.part.value.items().begin(), reply.part.value.items().end());
  }
  return rows;
}

Json node_figures(const Request& request) {
  return sum_figures(ShardCensus(all_indices(*request.node().state())).shards);
}

Json::Array health_rows(Request& request) {
  const ClusterStatePtr state = request.node().state();
  const Health health = Health::of(request.node(), all_indices(*state));
  Json row = timed_row();
  row.members().insert(row.members().end(),
                       {{"cluster", state->cluster_name()},
                        {"status", health.status_name()},
                        {"node.total", live_nodes(request.node()).size()},
                        {"node.data", live_nodes(request.node()).size()},
                        {"discovered_cluster_manager", true},
                        {"shards", health.active},
                        {"pri", health.active_primaries},
                        {"relo", health.relocating},
                        {"init", health.initializing},
                        {"unassign", health.unassigned},
                        {"pending_tasks", 0},
                        {"max_task_wait_time", "-"},
                        {"active_shards_percent", fmt::format("{:.1f}%", health.active_percent())}});
  return {row};
}

Json own_node_rows(Request& request) {
  const Node& node = request.node();
  const MachineStats machine = MachineStats::read(node.options().data_path);
  const std::uint64_t used_disk = machine.disk_bytes - machine.available_disk_bytes;
  const std::uint64_t used_memory = machine.memory_bytes - machine.free_memory_bytes;
  const auto two_places = [](double value) { return fmt::format("{:.2f}", value); };
  return Json::Array{
      node_row(request, node.id(),
               {{"id", request.flag("full_id", false) ? node.id() : node.id().substr(0, 4)},
                {"full_id", node.id()},
                {"pid", getpid()},
                {"http_address", request.http().address()},
                {"version", api_version},
                {"disk.total", machine.disk_bytes},
                {"disk.used", used_disk},
                {"disk.avail", machine.available_disk_bytes},
                {"disk.used_percent", two_places(percent_of(100 * used_disk, machine.disk_bytes) / 100.0)},
                {"heap.current", machine.heap_bytes},
                {"heap.percent", percent_of(machine.heap_bytes, usable_memory_bytes())},
                {"heap.max", usable_memory_bytes()},
                {"ram.current", used_memory},
                {"ram.percent", percent_of(used_memory, machine.memory_bytes)},
                {"ram.max", machine.memory_bytes},
                {"file_desc.current", machine.open_files},
                {"file_desc.percent", percent_of(machine.open_files, machine.max_open_files)},
                {"file_desc.max", machine.max_open_files},
                {"cpu", machine.cpu_percent},
                {"load_1m", two_places(machine.load[0])},
                {"load_5m", two_places(machine.load[1])},
                {"load_15m", two_places(machine.load[2])},
                {"uptime", now_millis() - node.start_millis()},
                {"node.role", "dm"},
                {"node.roles", "cluster_manager,data"},
                {"cluster_manager", node.leads() ? "*" : "-"},
                {"name", node.name()},
                {"figures", node_figures(request)}})};
}

const NodePart node_rows_part("cat/nodes", own_node_rows);

Json::Array allocation_rows(Request& request) {
  std::map<std::string, std::int64_t> copies_by_node;
  for (const IndexEntry& index : all_indices(*request.node().state())) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      for (const ShownCopy& copy : shown_copies(request.node(), index, shard)) ++copies_by_node[copy.node];
    }
  }
  Json::Array rows = rows_of_nodes(node_rows_part, request);
  for (Json& row : rows) {
    row["shards"] = copies_by_node[row["full_id"].string()];
    row["disk.percent"] = percent_of(row["disk.used"].as_unsigned(), row["disk.total"].as_unsigned());
  }
  if (copies_by_node[""] > 0) rows.push_back(Json::object({{"shards", copies_by_node[""]}, {"node", "UNASSIGNED"}}));
  return rows;
}

Json::Array task_rows(Request& request) {
  Json::Array rows;
  for (auto& [node, part] : list_tasks(request)) {
    if (!part.ok()) continue;
    for (Json& task : part.value.items()) {
      const Json* opaque_id = task["headers"].find("X-Opaque-Id");
      rows.push_back(node_row(request, node,
                              {{"id", task["id"]},
                               {"action", task["action"]},
                               {"task_id", fmt::format("{}:{}", node, task["id"].as_long())},
                               {"parent_task_id", "-"},
                               {"type", task["type"]},
                               {"start_time", task["start_time_in_millis"]},
                               {"timestamp", clock_text(task["start_time_in_millis"].as_long())},
                               {"running_time", task["running_time_in_nanos"]},
                               {"x_opaque_id", opaque_id == nullptr ? "-" : *opaque_id},
                               {"description", task["description"]}}));
    }
  }
  return rows;
}

Json own_fielddata_rows(Request& request) {
  const ShardCensus survey(all_indices(*request.node().state()));
  const FigureChoice choice{
      .sections = {"fielddata"},
      .fielddata_fields = request.param("fields") ? request.list("fields") : std::vector<std::string>{"*"}};
  Json fields = sum_figures(survey.shards, choice)["fielddata"]["fields"];
  Json::Array rows;
  if (fields.is_null()) return rows;
  for (auto& [name, figures] : fields.members()) {
    rows.push_back(
        node_row(request, request.node().id(), {{"field", name}, {"size", figures["memory_size_in_bytes"]}}));
  }
  return rows;
}

const NodePart fielddata_rows_part("cat/fielddata", own_fielddata_rows);

Json::Array no_rows(Request& /*request*/) { return {}; }

}  // namespace

void add_cluster_tables(std::vector<CatTable>& tables) {
  constexpr CatColumn id{"id", "node id"};
  constexpr CatColumn host{"host,h", "host name"};
  constexpr CatColumn ip{"ip,i", "address"};
  constexpr CatColumn node{"node,n", "node name"};
  tables.push_back({{"/_cat/health"},
                    "ts",
                    {{"epoch,t,time", "seconds since 1970", text, "", "ts"},
                     {"timestamp,ts,hms,hhmmss", "time in UTC", text, "", "ts"},
                     {"cluster,cl", "cluster name"},
                     {"status,st", "health"},
                     {"node.total,nt,nodeTotal", "nodes", number},
                     {"node.data,nd,nodeData", "nodes that hold data", number},
                     {"discovered_cluster_manager,dcm,dm,discovered_master", "whether metadata can be changed"},
                     {"shards,sh,shards.total,shardsTotal", "active copies", number},
                     {"pri,p,shards.primary,shardsPrimary", "active primaries", number},
                     {"relo,r,shards.relocating,shardsRelocating", "relocating copies", number},
                     {"init,i,shards.initializing,shardsInitializing", "initializing copies", number},
                     {"unassign,u,shards.unassigned,shardsUnassigned", "unassigned copies", number},
                     {"pending_tasks,pt,pendingTasks", "pending tasks", number},
                     {"max_task_wait_time,mtwt,maxTaskWaitTime", "wait of the oldest pending task"},
                     {"active_shards_percent,asp,activeShardsPercent", "share of copies that are active"}},
                    health_rows});
  tables.push_back({{"/_cat/nodes"},
                    "full_id",
                    with_figure_columns({{"-id,nodeId", "node id"},
                                         {"-pid,p", "process id"},
                                         ip,
                                         {"-http_address,http", "HTTP address"},
                                         {"-version,v", "version of the API"},
                                         {"-disk.total,dt,diskTotal", "size of the disk", bytes},
                                         {"-disk.used,du,diskUsed", "used disk space", bytes},
                                         {"-disk.avail,d,da,disk,diskAvail", "available disk space", bytes},
                                         {"-disk.used_percent,dup,diskUsedPercent", "used share of the disk", number},
                                         {"-heap.current,hc,heapCurrent", "resident memory, without files", bytes},
                                         {"heap.percent,hp,heapPercent", "its share of heap.max", number},
                                         {"-heap.max,hm,heapMax", "memory that the process may use", bytes},
                                         {"-ram.current,rc,ramCurrent", "used memory of the machine", bytes},
                                         {"ram.percent,rp,ramPercent", "its share of ram.max", number},
                                         {"-ram.max,rm,ramMax", "memory of the machine", bytes},
                                         {"-file_desc.current,fdc,fileDescriptorCurrent", "open files", number},
                                         {"-file_desc.percent,fdp,fileDescriptorPercent", "share of the limit", number},
                                         {"-file_desc.max,fdm,fileDescriptorMax", "limit on open files", number},
                                         {"cpu", "recent use of the machine's cores", number},
                                         {"load_1m,l", "load over 1 minute", number},
                                         {"load_5m", "load over 5 minutes", number},
                                         {"load_15m", "load over 15 minutes", number},
                                         {"-uptime,u", "time since the start", millis},
                                         {"node.role,r,role,nodeRole", "roles, a letter each"},
                                         {"node.roles,rs", "roles"},
                                         {"cluster_manager,cm,m,master", "* for the node that changes metadata"},
                                         {"name,n", "node name"}}),
                    std::bind_front(rows_of_nodes, node_rows_part)});
  tables.push_back({{"/_cat/cluster_manager", "/_cat/master"}, "", {id, host, ip, node}, [](Request& request) {
                      return Json::Array{node_row(request, live_nodes(request.node()).begin()->first)};
                    }});
  tables.push_back({{"/_cat/allocation", "/_cat/allocation/{node_id}"},
                    "",
                    {{"shards,s", "copies on the node", number},
                     {"disk.indices,di,diskIndices", "size of its indices", bytes, "figures.store.size_in_bytes"},
                     {"disk.used,du,diskUsed", "used disk space", bytes},
                     {"disk.avail,da,diskAvail", "available disk space", bytes},
                     {"disk.total,dt,diskTotal", "size of the disk", bytes},
                     {"disk.percent,dp,diskPercent", "used share of the disk", number},
                     host,
                     ip,
                     node},
                    allocation_rows});
  tables.push_back({{"/_cat/tasks"},
                    "nodes,actions,parent_task_id,detailed",
                    {{"-id", "number of the task on its node", number},
                     {"action,ac", "action"},
                     {"task_id,ti", "task id"},
                     {"parent_task_id,pti", "parent's id"},
                     {"type,ty", "type"},
                     {"start_time,start", "start, in epoch milliseconds", number},
                     {"timestamp,ts,hms,hhmmss", "start, in UTC"},
                     {"running_time,time", "time since its start", nanos},
                     ip,
                     node,
                     {"-x_opaque_id,x", "X-Opaque-Id header"},
                     {"-description,desc", "description", text, "", "detailed"}},
                    task_rows});
  tables.push_back({{"/_cat/fielddata", "/_cat/fielddata/{fields}"},
                    "",
                    {id, host, ip, node, {"field,f", "field name"}, {"size,s", "memory of its fielddata", bytes}},
                    std::bind_front(rows_of_nodes, fielddata_rows_part)});
  tables.push_back(
      {{"/_cat/plugins"}, "", {{"name,n", "node name"}, {"component,c", "plugin"}, {"version,v", "version"}}, no_rows});
  tables.push_back({{"/_cat/nodeattrs"}, "", {node, host, ip, {"attr", "attribute"}, {"value", "its value"}}, no_rows});
}

}  // namespace troupe
