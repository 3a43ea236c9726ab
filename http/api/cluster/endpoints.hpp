#pragma once

#include "http/server/request.hpp"

namespace troupe {

void add_allocation_explain_routes(Routes& routes);
void add_cluster_settings_routes(Routes& routes);
void add_cluster_state_routes(Routes& routes);
void add_health_routes(Routes& routes);
void add_info_routes(Routes& routes);
void add_reroute_routes(Routes& routes);
void add_search_shards_routes(Routes& routes);
void add_shard_stores_routes(Routes& routes);
void add_task_routes(Routes& routes);

}  // namespace troupe
