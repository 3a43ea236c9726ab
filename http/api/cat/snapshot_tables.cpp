// The tables of repositories and their snapshots.

#include "actors/services/snapshots/snapshot_service.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "http/api/cat/table.hpp"
#include "http/api/snapshots/endpoints.hpp"

namespace troupe {
namespace {

Json::Array repository_rows(Request& request) {
  Json::Array rows;
  for (const auto& [name, definition] : request.services().snapshots.repositories("_all"))
    rows.push_back(Json::object({{"id", name}, {"type", *definition.find("type")}}));
  return rows;
}

Json::Array snapshot_rows(Request& request) {
  const auto repository = request.param("repository");
  if (!repository) throw validation_error("repository is missing");
  const std::vector<BackupRecord> records =
      request.services().snapshots.find(*repository, "*", request.flag("ignore_unavailable", false));
  Json::Array rows;
  for (const BackupRecord& record : paced(records, 16)) {
    const bool is_running = record.state == BackupRecord::State::in_progress;
    rows.push_back(Json::object(
        {{"id", record.name},
         {"start_epoch", record.start_millis / 1000},
         {"start_time", clock_text(record.start_millis)},
         {"end_epoch", record.end_millis / 1000},
         {"end_time", clock_text(record.end_millis)},
         {"duration", std::max<std::int64_t>((is_running ? now_millis() : record.end_millis) - record.start_millis, 0)},
         {"indices", record.indices.size()},
         {"of", backup_json(record)}}));
  }
  return rows;
}

}  // namespace

void add_snapshot_tables(std::vector<CatTable>& tables) {
  using enum CatColumn::Kind;
  tables.push_back(
      {{"/_cat/repositories"}, "", {{"id,repoId", "repository name"}, {"type,t", "its type"}}, repository_rows});
  tables.push_back({{"/_cat/snapshots", "/_cat/snapshots/{repository}"},
                    "ignore_unavailable",
                    {{"id,snapshot", "snapshot name"},
                     {"status,s", "state", text, "of.state"},
                     {"start_epoch,ste,startEpoch", "start, in seconds since 1970", number},
                     {"start_time,sti,startTime", "start, in UTC"},
                     {"end_epoch,ete,endEpoch", "end, in seconds since 1970", number},
                     {"end_time,eti,endTime", "end, in UTC"},
                     {"duration,dur", "time taken", millis},
                     {"indices,i", "indices", number},
                     {"successful_shards,ss", "shards stored", number, "of.shards.successful"},
                     {"failed_shards,fs", "shards that failed", number, "of.shards.failed"},
                     {"total_shards,ts", "shards in all", number, "of.shards.total"},
                     {"-reason,r", "why it failed", text, "of.reason"}},
                    snapshot_rows});
}

}  // namespace troupe
