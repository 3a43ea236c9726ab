// The tables with a row for each index, shard, segment, alias or template.

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/services/indices/alias_patterns.hpp"
#include "actors/services/indices/templates.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "base/glob.hpp"
#include "base/json_fields.hpp"
#include "base/time/date_format.hpp"
#include "base/units.hpp"
#include "http/api/cat/table.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/figures.hpp"

namespace troupe {
namespace {

using enum CatColumn::Kind;

IndicesOptions listing_options(const Request& request, bool with_hidden) {
  return request.indices_options(
      {.expand_closed = true, .expand_hidden = with_hidden, .forbid_closed = false, .access = Access::unchecked});
}

std::vector<IndexEntry> listed_indices(const Request& request) {
  return resolve_entries(*request.state(), request.text("index"), listing_options(request, false));
}

Json::Array index_rows(Request& request) {
  const std::string_view wanted = request.one_of("health", {"", "green", "yellow", "red"});
  const auto indices = listed_indices(request);
  const CopyReports reports = request.services().stats.copies(indices);
  Json::Array rows;
  for (const IndexEntry& entry : indices) {
    const IndexMetadata& index = *entry.metadata;
    const std::string_view health = health_name(request.services().health.of({&entry, 1}).status());
    if (!wanted.empty() && wanted != health) continue;
    const std::int64_t created = index.settings.integer("index.creation_date", 0);
    Json& row = rows.emplace_back(Json::object({{"health", health},
                                                {"status", index.closed ? "close" : "open"},
                                                {"index", index.name},
                                                {"uuid", index.uuid},
                                                {"pri", index.shard_count},
                                                {"rep", index.replica_count()},
                                                {"creation.date", created},
                                                {"creation.date.string", DateFormat().format_millis(created)}}));
    if (index.closed) continue;
    const ShardFigures primaries = reports.sum(entry, true);
    row["pri.store.size"] = primaries.stored.bytes;
    row["docs.count"] = primaries.stored.docs;
    row["docs.deleted"] = primaries.deleted_docs;
    row["figures"] = figures_json(reports.sum(entry, false));
  }
  return rows;
}

Json copy_row(const Request& request, const IndexEntry& index, std::uint32_t shard, bool primary,
              const std::string& node) {
  Json row = Json::object({{"index", index.metadata->name}, {"shard", shard}, {"prirep", primary ? "p" : "r"}});
  if (node.empty()) return row;
  Json identity = node_identity(request.cluster(), node);
  row.members().insert(row.members().end(), {{"ip", identity["ip"]}, {"id", node}, {"node", identity["name"]}});
  return row;
}

/// Where the copy moves to, or why it is not active.
void add_copy_state(const Request& request, const ShardPlacement& placement, const ShownCopy& copy, Json& row) {
  row["state"] = copy_state_name(copy.state);
  if (!copy.relocating_node.empty()) {
    Json target = node_identity(request.cluster(), copy.relocating_node);
    row["node"] = fmt::format("{} -> {} {} {}", row["node"].string(), target["ip"].string(), copy.relocating_node,
                              target["name"].string());
  }
  if (copy.is_active()) return;
  row["unassigned"] = unassignment_json(placement, copy);
  row["unassigned.for"] = std::max<std::int64_t>(now_millis() - placement.unassigned.at_millis, 0);
  row["recoverysource.type"] = absl::AsciiStrToLower(std::string(recovery_source_name(placement, copy)));
}

Json::Array shard_rows(Request& request) {
  const ClusterStatePtr state = request.state();
  const auto indices = resolve_entries(*state, request.text("index"), listing_options(request, true));
  const CopyReports reports = request.services().stats.copies(indices);
  Json::Array rows;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      for (const ShownCopy& copy : request.services().health.copies(*state, index, shard)) {
        Json& row = rows.emplace_back(copy_row(request, index, shard, copy.primary, copy.node));
        add_copy_state(request, (*index.placement)[shard], copy, row);
        for (const CopyReport& report : reports.of(index)) {
          if (report.shard != shard || report.node != copy.node) continue;
          row["figures"] = figures_json(report.figures);
          row["path"] = report.path;
          row["seq_no.max"] = report.storage.max_seq_no;
          for (const char* name : {"seq_no.local_checkpoint", "seq_no.global_checkpoint"})
            row[name] = report.storage.durable_seq_no;
        }
      }
    }
  }
  return rows;
}

/// The copies' own segments; or those that some points in time hold.
Json::Array segment_rows_of(const Request& request, std::span<const IndexEntry> indices,
                            const std::vector<std::string>& points_in_time) {
  const CopyReports reports =
      request.services().stats.copies(indices, {.sections = {"docs"}, .points_in_time = points_in_time});
  Json::Array rows;
  for (const IndexEntry& index : indices) {
    for (const CopyReport& copy : reports.of(index)) {
      for (const SegmentStats& segment :
           paced(points_in_time.empty() ? copy.storage.segments : copy.held_segments, 16)) {
        Json::Object& row = rows.emplace_back(copy_row(request, index, copy.shard, copy.primary, copy.node)).members();
        row.insert(row.end(), {{"segment", segment_name(segment)},
                               {"generation", segment.number},
                               {"docs.count", segment.docs},
                               {"docs.deleted", segment.deleted_docs},
                               {"size", segment.bytes},
                               {"size.memory", 0},
                               {"committed", segment.committed},
                               {"searchable", true},
                               {"version", api_lucene_version},
                               {"compound", true}});
      }
    }
  }
  return rows;
}

Json::Array segment_rows(Request& request) { return segment_rows_of(request, listed_indices(request), {}); }

Json::Array point_in_time_segment_rows(Request& request) {
  std::vector<std::string> ids = request.list("pit_id");
  if (const Json body = request.json(); !body.is_null() && ids.empty()) {
    JsonFields fields(body, "pit_segments");
    ids = fields.require("pit_id").as_strings();
    fields.finish();
  }
  if (ids.empty()) throw validation_error("no pit ids specified");
  if (ids != std::vector<std::string>{"_all"}) {
    const std::vector<PointInTime> open = request.services().searches.points_in_time();
    for (const std::string& id : paced(ids, 16)) {
      if (std::ranges::count(open, id, &PointInTime::id) == 0)
        throw search_context_missing("No search context found for id [{}]", id);
    }
  }
  return segment_rows_of(request, request.state()->all_indices(), ids);
}

Json::Array count_rows(Request& request) {
  const this_job::Cancellable while_the_client_waits;
  const SearchResult result =
      request.services().searches.search({.shards = {.indices = std::string(request.text("index"))},
                                          .body = Json::object({{"size", 0}, {"track_total_hits", true}})});
  Json row = timed_row();
  row["count"] = result.total ? result.total->value : 0;
  return {row};
}

Json::Array alias_rows(Request& request) {
  const IndicesOptions options = listing_options(request, true);
  const AliasSelection selection(request.list("name"));
  const auto or_dash = [](const std::string& value) { return value.empty() ? "-" : value; };
  Json::Array rows;
  for (const IndexEntry& index : resolve_entries(*request.state(), "", options)) {
    for (const auto selected : paced(selection.among(index.metadata->aliases), 16)) {
      const auto& [name, alias] = *selected;
      if (alias.is_hidden == true && !options.expand_hidden) continue;
      push_paced(rows,
                 Json::object({{"alias", name},
                               {"index", index.metadata->name},
                               {"filter", alias.filter.is_null() ? "-" : "*"},
                               {"routing.index", or_dash(alias.index_routing)},
                               {"routing.search", or_dash(alias.search_routing)},
                               {"is_write_index", alias.is_write_index ? Json(*alias.is_write_index) : Json("-")}}));
    }
  }
  return rows;
}

Json::Array template_rows(Request& request) {
  const auto bracketed = [](const std::vector<std::string>& names) {
    return fmt::format("[{}]", fmt::join(names, ", "));
  };
  Json::Array rows;
  for (const auto kind : {Template::Kind::legacy, Template::Kind::composable}) {
    for (const auto& [name, held] : template_outlines(*request.state(), kind)) {
      if (!glob_match(request.param("name").value_or("*"), name)) continue;
      rows.push_back(
          Json::object({{"name", name},
                        {"index_patterns", bracketed(held.patterns)},
                        {"order", held.rank.value_or(0)},
                        {"version", held.version ? Json(*held.version) : Json()},
                        {"composed_of", kind == Template::Kind::legacy ? "" : bracketed(held.composed_of)}}));
    }
  }
  return rows;
}

}  // namespace

void add_index_tables(std::vector<CatTable>& tables) {
  constexpr CatColumn index{"index,i,idx", "index name"};
  constexpr CatColumn shard{"shard,s,sh", "shard number", number};
  constexpr CatColumn prirep{"prirep,p,pr,primaryOrReplica", "primary or replica"};
  constexpr CatColumn ip{"ip", "address of its node"};
  constexpr CatColumn count{"docs.count,dc,docsCount", "documents", number};
  constexpr CatColumn deleted{"docs.deleted,dd,docsDeleted", "deleted documents", number};
  tables.push_back({{"/_cat/indices", "/_cat/indices/{index}"},
                    indices_params + "health,pri",
                    with_figure_columns({{"health,h", "health"},
                                         {"status,s", "open or closed"},
                                         index,
                                         {"uuid,id", "index UUID"},
                                         {"pri,p,shards.primary,shardsPrimary", "primary shards", number},
                                         {"rep,r,shards.replica,shardsReplica", "replicas of each", number},
                                         count,
                                         deleted,
                                         {"-creation.date,cd", "creation, in epoch milliseconds", number},
                                         {"-creation.date.string,cds", "creation, as a date"},
                                         {"store.size,ss,storeSize", "size", bytes, "figures.store.size_in_bytes"},
                                         {"pri.store.size", "size of primaries", bytes}},
                                        request_cache_columns()),
                    index_rows});
  CatColumns shard_columns =
      with_figure_columns({index,
                           shard,
                           prirep,
                           {"state,st", "state of the copy"},
                           {"docs,d,dc", "documents", number, "figures.docs.count"},
                           {"store,sto", "size", bytes, "figures.store.size_in_bytes"},
                           ip,
                           {"-id", "id of its node"},
                           {"node,n", "name of its node"},
                           {"-sync_id", "mark of a synced flush, which no copy has"},
                           {"-unassigned.reason,ur", "why it is not active", text, "unassigned.reason"},
                           {"-unassigned.at,ua", "since when", text, "unassigned.at"},
                           {"-unassigned.for,uf", "for how long", millis},
                           {"-unassigned.details,ud", "more on why", text, "unassigned.details"},
                           {"-recoverysource.type,rs", "where its data will come from"}},
                          {{"-seq_no.max,sqm", "highest sequence number", number},
                           {"-seq_no.local_checkpoint,sql", "local checkpoint", number},
                           {"-seq_no.global_checkpoint,sqg", "global checkpoint", number}});
  shard_columns.insert(shard_columns.end(),
                       {{"-path.data,pd,dataPath", "folder of its data", text, "path"},
                        {"-path.state,ps,statsPath", "folder of its manifest", text, "path"},
                        {"-docs.deleted,dd", "deleted documents", number, "figures.docs.deleted"}});
  tables.push_back({{"/_cat/shards", "/_cat/shards/{index}"},
                    indices_params,
                    std::move(shard_columns),
                    shard_rows,
                    request_cache_columns()});
  const CatColumns segment_columns{index,
                                   shard,
                                   prirep,
                                   ip,
                                   {"-id", "id of its node"},
                                   {"segment,seg", "segment name"},
                                   {"generation,g,gen", "generation", number},
                                   count,
                                   deleted,
                                   {"size,si", "size", bytes},
                                   {"size.memory,sm,sizeMemory", "its heap", bytes},
                                   {"committed,ic", "whether it is committed"},
                                   {"searchable,is", "whether searches see it"},
                                   {"version,v,ver", "version of Lucene in the API"},
                                   {"compound,ico", "whether it is one file"}};
  tables.push_back({{"/_cat/segments", "/_cat/segments/{index}"}, indices_params, segment_columns, segment_rows});
  tables.push_back(
      {{"/_cat/pit_segments", "/_cat/pit_segments/{pit_id}"}, "", segment_columns, point_in_time_segment_rows});
  tables.push_back({{"/_cat/count", "/_cat/count/{index}"},
                    "",
                    {{"epoch,t,time", "seconds since 1970"},
                     {"timestamp,ts,hms,hhmmss", "time in UTC"},
                     {"count,dc,docs.count,docsCount", "documents"}},
                    count_rows});
  tables.push_back({{"/_cat/aliases", "/_cat/aliases/{name}"},
                    "expand_wildcards",
                    {{"alias,a", "alias name"},
                     index,
                     {"filter,f,fi", "whether it has a filter"},
                     {"routing.index,ri,routingIndex", "index routing"},
                     {"routing.search,rs,routingSearch", "search routing"},
                     {"is_write_index,w,isWriteIndex", "whether writes go to this index"}},
                    alias_rows});
  tables.push_back({{"/_cat/templates", "/_cat/templates/{name}"},
                    "",
                    {{"name,n", "template name"},
                     {"index_patterns,t", "index patterns"},
                     {"order,o,p", "order or priority", number},
                     {"version,v", "version", number},
                     {"composed_of,c", "component templates"}},
                    template_rows});
}

}  // namespace troupe
