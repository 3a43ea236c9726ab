#pragma once

// Each subfolder of http/api with endpoints lists them in its routes.cpp.

#include "http/server/request.hpp"

namespace troupe {

/// Every endpoint's.
Routes all_routes();

void add_cat_routes(Routes& routes);
void add_cluster_routes(Routes& routes);
void add_console_routes(Routes& routes);
void add_document_routes(Routes& routes);
void add_index_routes(Routes& routes);
void add_ingest_routes(Routes& routes);
void add_inspect_routes(Routes& routes);
void add_lifecycle_routes(Routes& routes);
void add_mapping_routes(Routes& routes);
void add_metrics_routes(Routes& routes);
void add_migration_routes(Routes& routes);
void add_script_routes(Routes& routes);
void add_search_routes(Routes& routes);
void add_snapshot_routes(Routes& routes);
void add_stats_routes(Routes& routes);
void add_transform_routes(Routes& routes);

}  // namespace troupe
