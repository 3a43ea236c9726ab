#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>
#include <span>

#include "actors/services/indices/alias_patterns.hpp"
#include "base/glob.hpp"
#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

/// The names that were asked for in full, not excluded later, and not found.
std::set<std::string> missing_aliases(std::span<const std::string> patterns, const std::set<std::string>& found) {
  const auto first_wildcard = std::ranges::find_if(patterns, is_glob);
  std::set<std::string> missing;
  for (auto pattern = patterns.begin(); pattern != patterns.end(); ++pattern) {
    if (pattern >= first_wildcard && pattern->starts_with('-')) {
      checkpoint();
      std::erase_if(missing, [&](const std::string& name) { return alias_pattern_matches(pattern->substr(1), name); });
    } else if (!is_glob(*pattern) && *pattern != "_all" && !found.contains(*pattern)) {
      missing.insert(*pattern);
    }
  }
  return missing;
}

Response get_aliases(Request& request) {
  IndicesOptions defaults = metadata_options;
  defaults.expand_hidden = true;
  const std::vector<std::string> patterns = request.list("name");
  const AliasSelection selection(patterns);
  const std::set<std::string_view> named(patterns.begin(), patterns.end());
  std::set<std::string> found;
  Json response = Json::object();
  for (const IndexEntry& index :
       resolve_entries(*request.state(), request.text("index"), request.indices_options(defaults))) {
    checkpoint();
    // A backing index has no aliases, and is listed only where all indices are.
    if (!index.metadata->data_stream.empty() && !request.text("index").empty()) continue;
    Json::Object selected;
    for (const auto alias : paced(selection.among(index.metadata->aliases), 8)) {
      if (named.contains(alias->first)) found.insert(alias->first);
      push_paced(selected, {alias->first, alias->second.to_json()});
    }
    if (selected.empty() && !patterns.empty()) continue;
    response.members().push_back({index.metadata->name, Json()});
    response.members().back().value["aliases"] = std::move(selected);
  }
  const std::set<std::string> missing = missing_aliases(patterns, found);
  if (missing.empty()) return Response::json(response);
  response["error"] = fmt::format("alias{} [{}] missing", missing.size() > 1 ? "es" : "", absl::StrJoin(missing, ","));
  response["status"] = 404;
  return Response::json(response, 404);
}

}  // namespace

void add_alias_lookup_routes(Routes& routes) {
  const std::string params = indices_params + metadata_params + "~local";
  routes.push_back(
      {"GET,HEAD", {"/_alias", "/_alias/{name}", "/{index}/_alias", "/{index}/_alias/{name}"}, params, get_aliases});
  routes.push_back({"GET", {"/_aliases", "/{index}/_aliases"}, params, get_aliases});
}

}  // namespace troupe
