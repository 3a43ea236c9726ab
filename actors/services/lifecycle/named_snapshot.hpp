#pragma once

#include "actors/services/snapshots/snapshot_service.hpp"

namespace troupe {

/// From a job: takes the snapshot unless an earlier attempt has, so a job that saves the name first takes it once,
/// however often it is interrupted. Returns false while another node is still at it. The request's `notes` tell its own
/// attempts from a snapshot that only has the name, which is an error.
bool ensure_snapshot(SnapshotService& snapshots, const BackupRequest& request);

/// Throws a 400 unless a snapshot can have this name.
void check_snapshot_name(std::string_view name);

}  // namespace troupe
