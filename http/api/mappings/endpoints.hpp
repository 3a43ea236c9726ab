#pragma once

#include "http/server/request.hpp"

namespace troupe {

Response analyze_text(Request& request);
Response field_capabilities(Request& request);
Response get_field_mappings(Request& request);
Response get_mappings(Request& request);
Response put_mappings(Request& request);

}  // namespace troupe
