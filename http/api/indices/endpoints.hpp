#pragma once

#include <vector>

#include "actors/services/indices/index_service.hpp"
#include "http/server/request.hpp"

namespace troupe {

void add_alias_change_routes(Routes& routes);
void add_alias_lookup_routes(Routes& routes);
void add_data_stream_routes(Routes& routes);
void add_index_lifecycle_routes(Routes& routes);
void add_index_settings_routes(Routes& routes);
void add_maintenance_routes(Routes& routes);
void add_open_close_routes(Routes& routes);
void add_resolve_routes(Routes& routes);
void add_rollover_routes(Routes& routes);
void add_simulation_routes(Routes& routes);
void add_template_routes(Routes& routes);

/// For endpoints that read an index's metadata, and so take closed indices too.
inline constexpr IndicesOptions metadata_options{
    .expand_closed = true, .forbid_closed = false, .access = Access::read_metadata};

/// The part `index`, and the parameters of `indices_params` over `defaults`.
inline IndexChoice read_index_choice(const Request& request, const IndicesOptions& defaults = {}) {
  return {std::string(request.text("index")), request.indices_options(defaults)};
}

inline ActiveShards read_active_shards(const Request& request) {
  ActiveShards wanted{std::string(request.text("wait_for_active_shards"))};
  wanted.timeout = request.duration("timeout").value_or(wanted.timeout);
  return wanted;
}
/// Adds `settings`, and `defaults` if the request asks, to an index's part of a response. `names` are patterns; none
/// stands for all.
void describe_settings(const Request& request, const IndexMetadata& index, const std::vector<std::string>& names,
                       Json& out);

}  // namespace troupe
