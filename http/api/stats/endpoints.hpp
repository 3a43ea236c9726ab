#pragma once

#include "http/server/request.hpp"

namespace troupe {

void add_cluster_stats_routes(Routes& routes);
void add_index_stats_routes(Routes& routes);
void add_node_stats_routes(Routes& routes);
void add_recovery_routes(Routes& routes);

}  // namespace troupe
