#include <algorithm>

#include "actors/cluster/state/rights.hpp"
#include "actors/services/indices/data_stream_service.hpp"
#include "base/glob.hpp"
#include "base/json_strings.hpp"
#include "base/units.hpp"
#include "http/api/indices/endpoints.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Unlike a search, this keeps indices, aliases and data streams apart, and a name that is missing is no error.
bool is_resolved(const std::vector<std::string>& patterns, std::string_view name, bool hidden, bool expands,
                 const IndicesOptions& options) {
  checkpoint();
  bool resolved = false;
  for (std::string_view pattern : paced(patterns)) {
    const bool excluding = pattern.starts_with('-');
    if (excluding) pattern.remove_prefix(1);
    if (pattern == "_all") pattern = "*";
    if (is_glob(pattern) ? expands && wildcard_matches(pattern, name, hidden, options) : pattern == name) {
      resolved = !excluding;
    }
  }
  return resolved;
}

Response resolve_index(Request& request) {
  const ClusterStatePtr state = request.state();
  const IndicesOptions options = request.indices_options();
  std::vector<std::string> patterns = request.list("name");
  for (std::string& pattern : patterns) pattern = resolve_date_math_name(pattern, now_millis());

  Json indices = Json::array();
  for (const auto& [name, entry] : state->indices) {
    const IndexMetadata& index = *entry.metadata;
    const bool expands = index.closed ? options.expand_closed : options.expand_open;
    if (!is_resolved(patterns, name, index.hidden(), expands, options) || !has_right(Right::read, index)) continue;
    Json described = Json::object({{"name", name}});
    for (const auto& [alias, definition] : paced(index.aliases)) described["aliases"].push_back(alias);
    if (index.closed) described["attributes"].push_back("closed");
    if (index.hidden()) described["attributes"].push_back("hidden");
    if (!index.closed) described["attributes"].push_back("open");
    if (!index.data_stream.empty()) described["data_stream"] = index.data_stream;
    indices.push_back(std::move(described));
  }
  const auto may_read = [&](const std::string& name) {
    return has_right(Right::read, *state->indices.at(name).metadata);
  };
  Json aliases = Json::array();
  for (const auto& [name, members] : state->aliases) {
    const bool hidden = state->indices.at(members.front()).metadata->aliases.at(name).is_hidden == true;
    if (!is_resolved(patterns, name, hidden, true, options) || !std::ranges::all_of(members, may_read)) continue;
    aliases.push_back(Json::object({{"name", name}, {"indices", json_strings(members)}}));
  }
  Json streams = Json::array();
  for (const auto& [name, members] : state->data_streams) {
    if (!is_resolved(patterns, name, false, true, options) || !has_right(Right::read, name)) continue;
    streams.push_back(Json::object({{"name", name},
                                    {"backing_indices", json_strings(members)},
                                    {"timestamp_field", DataStream::of(*state, name).timestamp_field}}));
  }
  return Response::json(Json::object(
      {{"indices", std::move(indices)}, {"aliases", std::move(aliases)}, {"data_streams", std::move(streams)}}));
}

}  // namespace

void add_resolve_routes(Routes& routes) {
  routes.push_back({"GET", {"/_resolve/index/{name}"}, "expand_wildcards", resolve_index});
}

}  // namespace troupe
