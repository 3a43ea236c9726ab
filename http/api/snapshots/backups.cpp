#include <absl/strings/str_join.h>

#include <array>
#include <set>

#include "actors/runtime/background_tasks.hpp"
#include "actors/services/snapshots/snapshot_service.hpp"
#include "base/json_fields.hpp"
#include "base/json_strings.hpp"
#include "base/time/date_format.hpp"
#include "http/api/snapshots/endpoints.hpp"

namespace troupe {
namespace {

std::string requested_repository(const Request& request) { return std::string(request.text("repository")); }

Json body_or_empty(const Request& request) { return request.body().empty() ? Json::object() : request.require_json(); }

Json backup_shard_counts(std::size_t total, BackupRecord::State state) {
  return Json::object({{"total", total},
                       {"failed", state == BackupRecord::State::failed ? total : 0},
                       {"successful", state == BackupRecord::State::success ? total : 0}});
}

Json describe_backup(const BackupRecord& record) {
  constexpr std::array states = {"IN_PROGRESS", "SUCCESS", "FAILED"};
  Json::Array names;
  std::set<std::string> streams;
  std::size_t shards = 0;
  for (const BackupIndex& index : record.indices) {
    names.emplace_back(index.name);
    if (!index.data_stream().empty()) streams.insert(index.data_stream());
    shards += index.shards.size();
  }
  Json json = Json::object({{"snapshot", record.name},
                            {"uuid", record.uuid},
                            {"version", api_version},
                            {"indices", names},
                            {"data_streams", json_strings(streams)},
                            {"include_global_state", !record.global_state.is_null()},
                            {"state", states.at(static_cast<std::size_t>(record.state))}});
  if (!record.notes.is_null()) json["metadata"] = record.notes;
  if (!record.failure.empty()) json["reason"] = record.failure;
  json["start_time"] = DateFormat().format_millis(record.start_millis);
  json["start_time_in_millis"] = record.start_millis;
  json["end_time"] = DateFormat().format_millis(record.end_millis);
  json["end_time_in_millis"] = record.end_millis;
  json["duration_in_millis"] = record.end_millis == 0 ? 0 : record.end_millis - record.start_millis;
  json["failures"] = Json::array();
  json["shards"] = backup_shard_counts(shards, record.state);
  return json;
}

/// The segments that a backup holds, and those of them that it had to write.
struct BackupSizes {
  void add(const BackupIndex& index) {
    for (const BackupShard& shard : index.shards) {
      stored_shards += shard.manifest.empty() ? 0 : 1;
      for (const BackupSegment& segment : shard.segments) {
        ++files;
        bytes += segment.file.size;
        written_files += segment.file.written ? 1 : 0;
        written_bytes += segment.file.written ? segment.file.size : 0;
      }
    }
  }

  Json to_json() const {
    return Json::object(
        {{"incremental", Json::object({{"file_count", written_files}, {"size_in_bytes", written_bytes}})},
         {"total", Json::object({{"file_count", files}, {"size_in_bytes", bytes}})}});
  }

  std::uint64_t stored_shards = 0;
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::uint64_t written_files = 0;
  std::uint64_t written_bytes = 0;
};

Json describe_backup_status(const BackupRecord& record, std::string_view repository) {
  Json info = describe_backup(record);
  Json status = Json::object({{"snapshot", record.name}, {"repository", repository}, {"uuid", record.uuid}});
  status["state"] = record.state == BackupRecord::State::in_progress ? "STARTED" : info["state"];
  status["include_global_state"] = info["include_global_state"];
  Json shards = info["shards"];
  status["shards_stats"] = Json::object(
      {{"done", *shards.find("successful")}, {"failed", *shards.find("failed")}, {"total", *shards.find("total")}});
  Json indices = Json::object();
  BackupSizes all;
  for (const BackupIndex& index : record.indices) {
    BackupSizes own;
    own.add(index);
    all.add(index);
    indices[index.name]["stats"] = own.to_json();
  }
  if (record.state == BackupRecord::State::in_progress) status["shards_stats"]["done"] = all.stored_shards;
  status["stats"] = all.to_json();
  status["stats"]["start_time_in_millis"] = record.start_millis;
  status["stats"]["time_in_millis"] = info["duration_in_millis"];
  status["indices"] = std::move(indices);
  return status;
}

/// Runs `work` as a task. Unless the request waits for it, the answer only says that it has begun.
Response respond_when_asked(Request& request, std::string action, std::function<Json()> work) {
  TaskSpec task{std::move(action),
                fmt::format("snapshot [{}:{}]", request.text("repository"), request.text("snapshot")), true,
                request.opaque_id(), [work = std::move(work)](TaskList::Entry& /*entry*/) { return work(); }};
  BackgroundTasks& tasks = request.services().background_tasks;
  if (request.flag("wait_for_completion", false)) return Response::json(tasks.run(std::move(task)));
  const std::string id = fmt::format("{}:{}", request.cluster().self().id, tasks.start(std::move(task)));
  return Response::json(Json::object({{"accepted", true}, {"task", id}}));
}

Response create_backup(Request& request) {
  const Json body = body_or_empty(request);
  JsonFields fields(body, "snapshot");
  const Json* indices = fields.take("indices");
  BackupRequest asked{.repository = requested_repository(request),
                      .name = std::string(request.text("snapshot")),
                      .indices = indices != nullptr ? absl::StrJoin(indices->as_strings(), ",") : "",
                      .ignore_unavailable = fields.take_bool("ignore_unavailable").value_or(false),
                      .with_global_state = fields.take_bool("include_global_state").value_or(true)};
  if (fields.take_bool("partial") == true) throw illegal_argument("[partial] snapshots are not supported");
  if (const Json* notes = fields.take("metadata")) asked.notes = *notes;
  if (asked.notes.dump().size() > 1024) throw validation_error("metadata must be smaller than 1024 bytes");
  fields.finish();

  const auto backup = request.services().snapshots.begin_backup(asked);
  return respond_when_asked(request, "cluster:admin/snapshot/create", [backup] {
    return Json::object({{"snapshot", describe_backup(backup())}});
  });
}

Response restore_backup(Request& request) {
  const std::string name(request.text("snapshot"));
  const auto restore =
      request.services().snapshots.begin_restore(requested_repository(request), name, body_or_empty(request));
  return respond_when_asked(request, "cluster:admin/snapshot/restore", [restore, name] {
    Json::Array names;
    std::size_t shards = 0;
    for (const IndexMetadataPtr& index : restore()) {
      names.emplace_back(index->name);
      shards += index->shard_count;
    }
    const Json counts = backup_shard_counts(shards, BackupRecord::State::success);
    return Json::object({{"snapshot", Json::object({{"snapshot", name}, {"indices", names}, {"shards", counts}})}});
  });
}

/// Those that `snapshot` names, or else the running ones.
std::vector<BackupRecord> requested_backups(const Request& request, const std::string& repository) {
  const std::string names = request.param("snapshot").value_or("_current");
  const bool running = names == "_current";
  std::vector<BackupRecord> found =
      request.services().snapshots.find(repository, running ? "*" : names, request.flag("ignore_unavailable", false));
  std::erase_if(
      found, [&](const BackupRecord& record) { return running && record.state != BackupRecord::State::in_progress; });
  return found;
}

Response list_backups(Request& request) {
  constexpr std::string_view brief[] = {"snapshot", "uuid", "indices", "data_streams", "state"};
  const bool verbose = request.flag("verbose", true);
  Json::Array found;
  for (const BackupRecord& record : requested_backups(request, requested_repository(request))) {
    std::erase_if(found.emplace_back(describe_backup(record)).members(),
                  [&](const JsonMember& member) { return !verbose && std::ranges::count(brief, member.key) == 0; });
  }
  return Response::json(Json::object({{"snapshots", found}}));
}

Response list_backup_statuses(Request& request) {
  std::vector<std::string> names = request.list("repository");
  if (names.empty() || names.front() == "_all") {
    names.clear();

    for (const auto& [name, definition] : request.services().snapshots.repositories("_all")) names.push_back(name);
  }
  Json::Array found;
  for (const std::string& name : names) {
    for (const BackupRecord& record : requested_backups(request, name)) {
      found.push_back(describe_backup_status(record, name));
    }
  }
  return Response::json(Json::object({{"snapshots", found}}));
}

Response delete_backups(Request& request) {
  request.services().snapshots.remove(requested_repository(request), request.text("snapshot"));
  return Response::acknowledged();
}

}  // namespace

Json backup_json(const BackupRecord& record) { return describe_backup(record); }

void add_backup_routes(Routes& routes) {
  const std::string waiting = metadata_params + "wait_for_completion";
  const std::string listing = metadata_params + "ignore_unavailable";
  routes.push_back({"PUT,POST", {"/_snapshot/{repository}/{snapshot}"}, waiting, create_backup});
  routes.push_back({"POST", {"/_snapshot/{repository}/{snapshot}/_restore"}, waiting, restore_backup});
  routes.push_back({"GET", {"/_snapshot/{repository}/{snapshot}"}, listing + ",verbose", list_backups});
  routes.push_back(
      {"GET",
       {"/_snapshot/_status", "/_snapshot/{repository}/_status", "/_snapshot/{repository}/{snapshot}/_status"},
       listing,
       list_backup_statuses});
  routes.push_back({"DELETE", {"/_snapshot/{repository}/{snapshot}"}, metadata_params, delete_backups});
}

}  // namespace troupe
