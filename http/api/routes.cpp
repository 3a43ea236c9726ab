#include "http/api/routes.hpp"

namespace troupe {

Routes all_routes() {
  Routes routes;
  for (const auto add : {add_cat_routes, add_cluster_routes, add_console_routes, add_document_routes, add_index_routes,
                         add_ingest_routes, add_inspect_routes, add_lifecycle_routes, add_mapping_routes,
                         add_metrics_routes, add_migration_routes, add_script_routes, add_search_routes,
                         add_snapshot_routes, add_stats_routes, add_transform_routes}) {
    add(routes);
  }
  return routes;
}

}  // namespace troupe
