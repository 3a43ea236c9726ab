#pragma once

#include "http/server/request.hpp"

namespace troupe {

struct BackupRecord;

/// As `GET /_snapshot` lists it.
Json backup_json(const BackupRecord& record);

void add_repository_routes(Routes& routes);
void add_backup_routes(Routes& routes);

}  // namespace troupe
