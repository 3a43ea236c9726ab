// The tables of the cluster, its nodes and its tasks.

#include <algorithm>

#include "actors/services/stats/stats_service.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"
#include "http/api/cat/table.hpp"
#include "http/api/cluster/tasks.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/figures.hpp"

namespace troupe {
namespace {

using enum CatColumn::Kind;

/// A row that names a node, with `members` too.
Json node_row(const Request& request, const std::string& id, std::initializer_list<JsonMember> members = {}) {
  Json identity = node_identity(request.cluster(), id);
  Json row = Json::object({{"id", id}, {"host", identity["host"]}, {"ip", identity["ip"]}, {"node", identity["name"]}});
  for (const JsonMember& member : members) row[member.key] = member.value;
  return row;
}

/// The statistics of the selected nodes that answer.
std::vector<NodeReply<NodeStats>> stats_of_nodes(const Request& request, FigureChoice figures) {
  auto replies = request.services().stats.node_stats(request.text("node_id"), {std::move(figures)});
  std::erase_if(replies, [](const NodeReply<NodeStats>& reply) { return !reply.result.ok(); });
  return replies;
}

Json::Array health_rows(Request& request) {
  const ClusterStatePtr state = request.state();
  const Health health = request.services().health.with_due_moves(state, state->all_indices());
  const std::size_t nodes = request.cluster().live_nodes().size();
  const std::vector<TaskInfo> pending = request.cluster().pending_changes().list();
  Json row = timed_row();
  row.members().insert(row.members().end(),
                       {{"cluster", state->cluster_name()},
                        {"status", health_name(health.status())},
                        {"node.total", nodes},
                        {"node.data", nodes},
                        {"discovered_cluster_manager", !request.cluster().is_adrift()},
                        {"shards", health.active},
                        {"pri", health.active_primaries},
                        {"relo", health.relocating},
                        {"init", health.initializing},
                        {"unassign", health.unassigned},
                        {"pending_tasks", pending.size()},
                        {"max_task_wait_time", pending.empty() ? "-" : duration_text(pending.front().running_time)},
                        {"active_shards_percent", fmt::format("{:.1f}%", health.active_percent())}});
  return {row};
}

Json node_stats_row(const Request& request, const std::string& id, const NodeStats& node) {
  const MachineStats& machine = node.machine;
  const std::uint64_t used_disk = machine.disk_bytes - machine.available_disk_bytes;
  const std::uint64_t used_memory = machine.memory_bytes - machine.free_memory_bytes;
  const auto two_places = [](double value) { return fmt::format("{:.2f}", value); };
  return node_row(request, id,
                  {{"id", request.flag("full_id", false) ? id : id.substr(0, 4)},
                   {"pid", node.info.process_id},
                   {"http_address", node.info.http_address},
                   {"version", api_version},
                   {"disk.total", machine.disk_bytes},
                   {"disk.used", used_disk},
                   {"disk.avail", machine.available_disk_bytes},
                   {"disk.used_percent", two_places(percent_of(100 * used_disk, machine.disk_bytes) / 100.0)},
                   {"heap.current", machine.heap_bytes},
                   {"heap.percent", percent_of(machine.heap_bytes, machine.memory_bytes)},
                   {"heap.max", machine.memory_bytes},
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
                   {"uptime", node.uptime_millis},
                   {"node.role", "dim"},
                   {"node.roles", "cluster_manager,data,ingest"},
                   {"cluster_manager", node.leads ? "*" : "-"},
                   {"figures", figures_json(node.figures)}});
}

Json::Array node_rows(Request& request) {
  Json::Array rows;
  for (const auto& [node, stats] : stats_of_nodes(request, {}))
    rows.push_back(node_stats_row(request, node, stats.value));
  return rows;
}

Json::Array allocation_rows(Request& request) {
  std::map<std::string, std::int64_t> copies_by_node;
  const ClusterStatePtr state = request.state();
  for (const IndexEntry& index : state->all_indices()) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      for (const ShownCopy& copy : request.services().health.copies(*state, index, shard)) ++copies_by_node[copy.node];
    }
  }
  Json::Array rows;
  for (const auto& [node, stats] : stats_of_nodes(request, {.sections = {"store"}})) {
    const MachineStats& machine = stats.value.machine;
    const std::uint64_t used = machine.disk_bytes - machine.available_disk_bytes;
    rows.push_back(node_row(request, node,
                            {{"shards", copies_by_node[node]},
                             {"disk.indices", stats.value.figures.stored.bytes},
                             {"disk.used", used},
                             {"disk.avail", machine.available_disk_bytes},
                             {"disk.total", machine.disk_bytes},
                             {"disk.percent", percent_of(used, machine.disk_bytes)}}));
  }
  if (copies_by_node[""] > 0) rows.push_back(Json::object({{"shards", copies_by_node[""]}, {"node", "UNASSIGNED"}}));
  return rows;
}

Json::Array task_rows(Request& request) {
  Json::Array rows;
  for (const auto& [node, tasks] : list_tasks(request)) {
    for (const TaskInfo& task : tasks.value) {
      rows.push_back(node_row(request, node,
                              {{"id", task.id},
                               {"action", task.action},
                               {"task_id", fmt::format("{}:{}", node, task.id)},
                               {"parent_task_id", "-"},
                               {"type", "transport"},
                               {"start_time", task.start_millis},
                               {"timestamp", clock_text(task.start_millis)},
                               {"running_time", task.running_time.count()},
                               {"x_opaque_id", task.opaque_id.empty() ? "-" : task.opaque_id},
                               {"description", task.description}}));
    }
  }
  return rows;
}

Json::Array fielddata_rows(Request& request) {
  const FigureChoice choice{
      .sections = {"fielddata"},
      .fielddata_fields = request.param("fields") ? request.list("fields") : std::vector<std::string>{"*"}};
  Json::Array rows;
  for (const auto& [node, stats] : stats_of_nodes(request, choice)) {
    for (const auto& [field, size] : stats.value.figures.fielddata.by_field)
      rows.push_back(node_row(request, node, {{"field", field}, {"size", size}}));
  }
  return rows;
}

Json::Array attribute_rows(Request& request) {
  Json::Array rows;
  for (const auto& [id, member] : request.cluster().live_nodes()) {
    for (const auto& [attribute, value] : member.attributes)
      rows.push_back(node_row(request, id, {{"attr", attribute}, {"value", value}}));
  }
  return rows;
}

Json::Array pool_rows(Request& request) {
  const std::vector<std::string> patterns = request.list("thread_pool_patterns");
  Json::Array rows;
  for (const auto& [node, info] : request.services().stats.node_infos({})) {
    for (const auto& [name, pool] : info.value.pools) {
      const auto fits = [&name = name](const std::string& pattern) { return glob_match(pattern, name); };
      if (!patterns.empty() && std::ranges::none_of(patterns, fits)) continue;
      rows.push_back(node_row(request, node,
                              {{"ephemeral_node_id", ephemeral_id(request.cluster(), node)},
                               {"pid", info.value.process_id},
                               {"name", name},
                               {"type", "fixed"},
                               {"active", pool.active},
                               {"threads", pool.threads},
                               {"queue", pool.queue},
                               {"queue_size", pool.limit},
                               {"rejected", pool.rejected},
                               {"largest", pool.largest},
                               {"completed", pool.completed}}));
    }
  }
  return rows;
}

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
                                         {"-ram.current,rc,ramCurrent", "memory that is not free", bytes},
                                         {"ram.percent,rp,ramPercent", "its share of ram.max", number},
                                         {"-ram.max,rm,ramMax", "memory of the machine, or its limit", bytes},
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
                                         {"name,n", "node name", text, "node"}},
                                        request_cache_columns()),
                    node_rows});
  tables.push_back({{"/_cat/cluster_manager", "/_cat/master"}, "", {id, host, ip, node}, [](Request& request) {
                      return Json::Array{node_row(request, request.cluster().live_nodes().begin()->first)};
                    }});
  tables.push_back({{"/_cat/allocation", "/_cat/allocation/{node_id}"},
                    "",
                    {{"shards,s", "copies on the node", number},
                     {"disk.indices,di,diskIndices", "size of its indices", bytes},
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
  tables.push_back({{"/_cat/pending_tasks"},
                    "local",
                    {{"insertOrder,o", "number of the change on its node", number, "insert_order"},
                     {"timeInQueue,t", "how long it has waited", millis, "time_in_queue_millis"},
                     {"priority,p", "priority"},
                     {"source,s", "where it comes from"}},
                    pending_tasks});
  tables.push_back({{"/_cat/thread_pool", "/_cat/thread_pool/{thread_pool_patterns}"},
                    "",
                    {{"node_name,nn", "node name", text, "node"},
                     {"-node_id,id", "node id", text, "id"},
                     {"-ephemeral_node_id,eid", "id of its process"},
                     {"-pid,p", "process id"},
                     {"-host,h", "host name"},
                     {"-ip,i", "address"},
                     {"name,n", "kind of work"},
                     {"-type,t", "kind of pool"},
                     {"active,a", "work that runs", number},
                     {"-pool_size,psz", "threads", number, "threads"},
                     {"queue,q", "work that waits", number},
                     {"-queue_size,qs", "limit on both, or -1", number},
                     {"rejected,r", "requests that got a 429", number},
                     {"-largest,l", "most that ran at once", number},
                     {"-completed,c", "work that has ended", number},
                     {"-size,sz", "threads", number, "threads"}},
                    pool_rows});
  tables.push_back({{"/_cat/fielddata", "/_cat/fielddata/{fields}"},
                    "",
                    {id, host, ip, node, {"field,f", "field name"}, {"size,s", "memory of its fielddata", bytes}},
                    fielddata_rows});
  tables.push_back(
      {{"/_cat/plugins"}, "", {{"name,n", "node name"}, {"component,c", "plugin"}, {"version,v", "version"}}, no_rows});
  tables.push_back({{"/_cat/nodeattrs"},
                    "",
                    {{"node,n,name", "node name"},
                     {"-id,nodeId", "node id"},
                     host,
                     ip,
                     {"attr,attr.name", "attribute"},
                     {"value,attr.value", "its value"}},
                    attribute_rows});
}

}  // namespace troupe
