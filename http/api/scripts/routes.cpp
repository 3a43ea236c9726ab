#include "http/api/routes.hpp"

#include "http/api/scripts/endpoints.hpp"

namespace troupe {

void add_script_routes(Routes& routes) {
  add_stored_script_routes(routes);
  add_script_context_routes(routes);
  add_script_execution_routes(routes);
}

}  // namespace troupe
