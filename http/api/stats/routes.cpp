#include "http/api/routes.hpp"

#include "http/api/stats/endpoints.hpp"

namespace troupe {

void add_stats_routes(Routes& routes) {
  add_cluster_stats_routes(routes);
  add_index_stats_routes(routes);
  add_node_stats_routes(routes);
  add_recovery_routes(routes);
}

}  // namespace troupe
