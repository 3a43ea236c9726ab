#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "http/server/request.hpp"

namespace troupe {

void add_alias_change_routes(Routes& routes);
void add_alias_lookup_routes(Routes& routes);
void add_index_lifecycle_routes(Routes& routes);
void add_index_settings_routes(Routes& routes);
void add_maintenance_routes(Routes& routes);
void add_open_close_routes(Routes& routes);
void add_resolve_routes(Routes& routes);
void add_rollover_routes(Routes& routes);
void add_simulation_routes(Routes& routes);
void add_template_routes(Routes& routes);

/// For endpoints that concern an index's metadata, and so take closed indices too.
inline IndicesOptions metadata_options(Access access) {
  return {.expand_closed = true, .forbid_closed = false, .access = access};
}

/// Throws a 400 for a wildcard, if `action.destructive_requires_name` is on.
void check_destructive(const ClusterState& state, std::string_view expression);
/// Waits for the shards of open indices, and returns whether each has the active copies that `wanted` asks for; if that
/// is empty, the index's setting decides. In a cluster it waits up to `patience` for replicas.
bool await_active_shards(const Node& node, std::span<const IndexEntry> indices, std::string_view wanted,
                         std::optional<std::chrono::nanoseconds> patience);
/// Adds `settings`, and `defaults` if the request asks, to an index's part of a response. `names` are patterns; none
/// stands for all.
void describe_settings(const Request& request, const IndexMetadata& index, const std::vector<std::string>& names,
                       Json& out);

}  // namespace troupe
