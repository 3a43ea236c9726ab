#include "actors/services/lifecycle/named_snapshot.hpp"

#include "actors/services/snapshots/repositories.hpp"

namespace troupe {

bool ensure_snapshot(SnapshotService& snapshots, const BackupRequest& request) {
  check_snapshot_name(request.name);
  for (const BackupRecord& earlier : snapshots.find(request.repository, request.name, true)) {
    if (earlier.notes != request.notes) throw illegal_argument("another snapshot is called [{}]", request.name);
    if (earlier.state != BackupRecord::State::failed) return earlier.state == BackupRecord::State::success;
    snapshots.remove(request.repository, request.name);
  }
  snapshots.begin_backup(request)();
  return true;
}

void check_snapshot_name(std::string_view name) {
  if (const std::string_view problem = backup_name_problem(name); !problem.empty())
    throw illegal_argument("Invalid snapshot name [{}], {}", name, problem);
}

}  // namespace troupe
