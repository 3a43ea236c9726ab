#include "http/api/routes.hpp"

#include "http/api/lifecycle/endpoints.hpp"

namespace troupe {

std::string listed_names(const Request& request, std::initializer_list<std::string_view> name_fields) {
  request.one_of("sortField", name_fields);
  const std::string_view query = request.text("queryString");
  if (query.find_first_of(" :\"()") != std::string_view::npos)
    throw illegal_argument("[queryString] takes a part of a name, perhaps with [*], but got [{}]", query);
  return fmt::format("*{}*", query);
}

void add_lifecycle_routes(Routes& routes) {
  const std::string listing = "from,size,sortField,sortOrder,queryString";
  const std::string versioned = "if_seq_no,if_primary_term";
  const Routes own = {
      {"PUT", {"/_plugins/_ism/policies/{id}"}, versioned, handle_put_index_policy},
      {"GET,HEAD", {"/_plugins/_ism/policies/{id}"}, "", handle_get_index_policy},
      {"GET", {"/_plugins/_ism/policies"}, listing, handle_list_index_policies},
      {"DELETE", {"/_plugins/_ism/policies/{id}"}, "", handle_delete_index_policy},
      {"POST", {"/_plugins/_ism/add/{index}"}, "", handle_add_policy},
      {"POST", {"/_plugins/_ism/remove/{index}"}, "", handle_remove_policy},
      {"POST", {"/_plugins/_ism/change_policy/{index}"}, "", handle_change_policy},
      {"POST", {"/_plugins/_ism/retry/{index}"}, "", handle_retry_policy},
      {"GET,POST",
       {"/_plugins/_ism/explain", "/_plugins/_ism/explain/{index}"},
       listing + ",show_policy",
       handle_explain_policy},

      {"POST,PUT", {"/_plugins/_sm/policies/{name}"}, versioned, handle_put_snapshot_policy},
      {"GET", {"/_plugins/_sm/policies/{name}"}, "", handle_get_snapshot_policy},
      {"GET", {"/_plugins/_sm/policies"}, listing, handle_list_snapshot_policies},
      {"DELETE", {"/_plugins/_sm/policies/{name}"}, "", handle_delete_snapshot_policy},
      {"POST", {"/_plugins/_sm/policies/{name}/_start"}, "", handle_start_snapshot_policy},
      {"POST", {"/_plugins/_sm/policies/{name}/_stop"}, "", handle_stop_snapshot_policy},
      {"GET", {"/_plugins/_sm/policies/{name}/_explain"}, "", handle_explain_snapshot_policy},
  };
  routes.insert(routes.end(), own.begin(), own.end());
}

}  // namespace troupe
