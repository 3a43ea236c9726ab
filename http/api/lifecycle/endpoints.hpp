#pragma once

#include "http/server/request.hpp"

namespace troupe {

Response handle_put_index_policy(Request& request);
Response handle_get_index_policy(Request& request);
Response handle_list_index_policies(Request& request);
Response handle_delete_index_policy(Request& request);

Response handle_add_policy(Request& request);
Response handle_remove_policy(Request& request);
Response handle_change_policy(Request& request);
Response handle_retry_policy(Request& request);
Response handle_explain_policy(Request& request);

Response handle_put_snapshot_policy(Request& request);
Response handle_get_snapshot_policy(Request& request);
Response handle_list_snapshot_policies(Request& request);
Response handle_delete_snapshot_policy(Request& request);
Response handle_start_snapshot_policy(Request& request);
Response handle_stop_snapshot_policy(Request& request);
Response handle_explain_snapshot_policy(Request& request);

/// Those of `from`, `size`, `sortField`, `sortOrder` and `queryString` that a list of names has to read itself: it
/// checks `sortField` against `name_fields`, and returns the pattern that the names must fit.
std::string listed_names(const Request& request, std::initializer_list<std::string_view> name_fields);

}  // namespace troupe
