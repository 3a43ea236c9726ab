#include "http/api/routes.hpp"

#include "http/api/snapshots/endpoints.hpp"

namespace troupe {

void add_snapshot_routes(Routes& routes) {
  add_repository_routes(routes);
  add_backup_routes(routes);
}

}  // namespace troupe
