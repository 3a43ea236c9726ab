#include "http/api/routes.hpp"

#include "http/api/mappings/endpoints.hpp"

namespace troupe {

void add_mapping_routes(Routes& routes) {
  const std::string params = indices_params + metadata_params;
  routes.push_back(
      {"GET", {"/_mapping", "/_mappings", "/{index}/_mapping", "/{index}/_mappings"}, params + "~local", get_mappings});
  routes.push_back(
      {"PUT,POST", {"/{index}/_mapping", "/{index}/_mappings"}, params + "write_index_only", put_mappings});
  routes.push_back({"GET",
                    {"/_mapping/field/{fields}", "/{index}/_mapping/field/{fields}"},
                    indices_params + "include_defaults,~local",
                    get_field_mappings});
  routes.push_back({"GET,POST", {"/_analyze", "/{index}/_analyze"}, "index", analyze_text});
  routes.push_back({"GET,POST",
                    {"/_field_caps", "/{index}/_field_caps"},
                    indices_params + "fields,include_unmapped",
                    field_capabilities});
}

}  // namespace troupe
