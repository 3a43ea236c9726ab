#include "http/api/routes.hpp"

#include "http/api/cluster/endpoints.hpp"

namespace troupe {

void add_cluster_routes(Routes& routes) {
  add_allocation_explain_routes(routes);
  add_cluster_settings_routes(routes);
  add_cluster_state_routes(routes);
  add_health_routes(routes);
  add_info_routes(routes);
  add_reroute_routes(routes);
  add_search_shards_routes(routes);
  add_shard_stores_routes(routes);
  add_task_routes(routes);
}

}  // namespace troupe
