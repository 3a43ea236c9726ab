#pragma once

#include <string>
#include <vector>

#include "http/server/request.hpp"

namespace troupe {

/// A server without users trusts whoever reaches the loopback, and a browser lets any web page reach it. Throws a 403
/// for a request whose Host is a name that somebody else may have pointed at this machine.
void refuse_foreign_host(const RawRequest& request, const std::vector<std::string>& allowed_hosts);
/// Throws a 403 for a request that a browser marks as caused by a page of another origin. That holds with users too,
/// because a browser adds the password that it remembers.
void refuse_foreign_origin(const RawRequest& request);

/// Whether a Content-Type is JSON or NDJSON. A page cannot send these to another origin without its consent.
bool is_json_media_type(std::string_view content_type);

}  // namespace troupe
