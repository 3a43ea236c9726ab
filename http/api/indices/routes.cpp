#include "http/api/routes.hpp"

#include "http/api/indices/endpoints.hpp"

namespace troupe {

void add_index_routes(Routes& routes) {
  add_alias_change_routes(routes);
  add_alias_lookup_routes(routes);
  add_data_stream_routes(routes);
  add_index_lifecycle_routes(routes);
  add_index_settings_routes(routes);
  add_maintenance_routes(routes);
  add_open_close_routes(routes);
  add_resolve_routes(routes);
  add_rollover_routes(routes);
  add_simulation_routes(routes);
  add_template_routes(routes);
}

}  // namespace troupe
