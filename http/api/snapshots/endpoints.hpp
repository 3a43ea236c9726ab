#pragma once

#include "http/server/request.hpp"

namespace troupe {

void add_repository_routes(Routes& routes);
void add_backup_routes(Routes& routes);

}  // namespace troupe
