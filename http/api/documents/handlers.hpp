#pragma once

#include "http/server/request.hpp"

namespace troupe {

Response handle_index(Request& request);
Response handle_create(Request& request);
Response handle_delete(Request& request);
Response handle_update(Request& request);
Response handle_bulk(Request& request);
Response handle_get(Request& request);
Response handle_get_source(Request& request);
Response handle_mget(Request& request);
Response handle_delete_by_query(Request& request);
Response handle_update_by_query(Request& request);
Response handle_reindex(Request& request);

}  // namespace troupe
