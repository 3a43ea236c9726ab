#pragma once

#include <string>
#include <string_view>

#include "actors/services/rewrites/hit_source.hpp"

namespace troupe {

/// Another server's answer to a search. The sources keep their spelling.
struct RemotePage : HitPage {
  /// Throws a 502 that names `server`.
  static RemotePage parse(std::string response, std::string_view server);

  /// Null, or a string if there are hits and the search is a scroll.
  Json scroll_id;
};

Error bad_search_reply(std::string_view server, std::string_view what);

}  // namespace troupe
