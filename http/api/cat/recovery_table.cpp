#include <absl/strings/ascii.h>

#include "base/time/date_format.hpp"
#include "http/api/cat/table.hpp"
#include "http/api/stats/recovery.hpp"

namespace troupe {
namespace {

Json::Array recovery_rows(Request& request) {
  Json::Array rows;
  for (const CopyRecovery& recovery : requested_recoveries(request)) {
    const RecoveryProgress& progress = recovery.progress;
    Json shown = recovery_json(request.cluster(), recovery);
    if (progress.source.empty()) shown["source"] = Json::object({{"host", "n/a"}, {"name", "n/a"}});
    rows.push_back(Json::object({{"index", progress.shard.index},
                                 {"start_time", DateFormat().format_millis(progress.start_millis)},
                                 {"stop_time", DateFormat().format_millis(progress.stop_millis)},
                                 {"stop_time_millis", progress.stop_millis},
                                 {"type", absl::AsciiStrToLower(shown["type"].string())},
                                 {"stage", absl::AsciiStrToLower(shown["stage"].string())},
                                 {"repository", "n/a"},
                                 {"snapshot", "n/a"},
                                 {"of", shown}}));
  }
  return rows;
}

}  // namespace

void add_recovery_table(std::vector<CatTable>& tables) {
  using enum CatColumn::Kind;
  tables.push_back(
      {{"/_cat/recovery", "/_cat/recovery/{index}"},
       indices_params + "index,active_only,~detailed",
       {{"index,i,idx", "index name"},
        {"shard,s,sh", "shard number", number, "of.id"},
        {"-start_time,start", "start, as a date"},
        {"-start_time_millis,start_millis", "start, in epoch milliseconds", number, "of.start_time_in_millis"},
        {"-stop_time,stop", "end, as a date"},
        {"-stop_time_millis,stop_millis", "end, in epoch milliseconds", number},
        {"time,t,ti", "time taken", millis, "of.total_time_in_millis"},
        {"type,ty", "where the data comes from"},
        {"stage,st", "how far it has come"},
        {"source_host,shost", "host of the primary", text, "of.source.host"},
        {"source_node,snode", "node of the primary", text, "of.source.name"},
        {"target_host,thost", "host of the copy", text, "of.target.host"},
        {"target_node,tnode", "node of the copy", text, "of.target.name"},
        {"repository,rep", "repository"},
        {"snapshot,snap", "snapshot"},
        {"files,f", "files to fetch", number, "of.index.files.total"},
        {"files_recovered,fr", "files fetched", number, "of.index.files.recovered"},
        {"files_percent,fp", "their share", text, "of.index.files.percent"},
        {"files_total,tf", "files in all", number, "of.index.files.total"},
        {"bytes,b", "size to fetch", bytes, "of.index.size.total_in_bytes"},
        {"bytes_recovered,br", "size fetched", bytes, "of.index.size.recovered_in_bytes"},
        {"bytes_percent,bp", "its share", text, "of.index.size.percent"},
        {"bytes_total,tb", "size in all", bytes, "of.index.size.total_in_bytes"},
        {"translog_ops,to", "writes to replay", number, "of.translog.total"},
        {"translog_ops_recovered,tor", "writes replayed", number, "of.translog.recovered"},
        {"translog_ops_percent,top", "their share", text, "of.translog.percent"}},
       recovery_rows});
}

}  // namespace troupe
