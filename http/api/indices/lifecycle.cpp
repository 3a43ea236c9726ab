// Creating, describing and deleting indices.

#include <algorithm>

#include "actors/services/indices/index_creation.hpp"
#include "actors/shards/shards.hpp"
#include "base/glob.hpp"
#include "http/api/indices/endpoints.hpp"

namespace troupe {
namespace {

Response create_index(Request& request) {
  const IndexDefinition definition = IndexDefinition::from_json(request.json());
  const std::string_view wanted = request.text("wait_for_active_shards");
  const auto patience = request.duration("timeout");
  std::string name;
  const ClusterStatePtr state = request.node().update([&](ClusterState& next) {
    const IndexMetadata& index = add_index(request.node(), next, request.text("index"), definition);
    if (!wanted.empty()) active_copies_wanted(wanted, index);
    name = index.name;
  });
  const bool active = await_active_shards(request.node(), {&state->indices.at(name), 1}, wanted, patience);
  return Response::json(Json::object({{"acknowledged", true}, {"shards_acknowledged", active}, {"index", name}}));
}

Response get_index(Request& request) {
  IndicesOptions defaults{.forbid_closed = false, .access = Access::read_metadata};
  defaults.allow_no_indices = request.method() != "HEAD";
  Json response = Json::object();
  for (const IndexEntry& entry :
       resolve_entries(*request.node().state(), request.text("index"), request.indices_options(defaults))) {
    const IndexMetadata& index = *entry.metadata;
    Json described =
        Json::object({{"aliases", aliases_to_json(index.aliases)}, {"mappings", index.mapping->to_json()}});
    describe_settings(request, index, {}, described);
    response.members().push_back({index.name, std::move(described)});
  }
  return Response::json(response);
}

Response delete_index(Request& request) {
  IndicesOptions options = request.indices_options(metadata_options(Access::delete_index));
  options.ignore_aliases = true;
  request.node().update([&](ClusterState& next) {
    check_destructive(next, request.text("index"));
    for (const IndexEntry& index : resolve_entries(next, request.text("index"), options)) {
      next.indices.erase(index.metadata->name);
    }
  });
  return Response::acknowledged();
}

}  // namespace

void check_destructive(const ClusterState& state, std::string_view expression) {
  if (!state.settings.flag("action.destructive_requires_name", false)) return;
  if (is_glob(expression) || std::ranges::count(split_list(expression), "_all") > 0) {
    throw illegal_argument("Wildcard expressions or all indices are not allowed");
  }
}

bool await_active_shards(const Node& node, std::span<const IndexEntry> indices, std::string_view wanted,
                         std::optional<std::chrono::nanoseconds> patience) {
  if (!std::ranges::all_of(await_shards(indices), &Result<Done>::ok)) return false;
  const auto is_active = [&](const IndexEntry& given) {
    const ClusterStatePtr state = node.state();
    const IndexEntry* index = state->same_index(*given.metadata);
    const std::string setting = given.metadata->settings.text("index.write.wait_for_active_shards").value_or("1");
    const std::int64_t copies = active_copies_wanted(wanted.empty() ? setting : wanted, *given.metadata);
    if (index == nullptr || !index->placement) return copies <= 1;
    return std::ranges::all_of(*index->placement, [&](const ShardPlacement& shard) {
      return std::ranges::count(shard.copies, ShardCopy::State::in_sync, &ShardCopy::state) >= copies;
    });
  };
  const auto deadline = std::chrono::steady_clock::now() + patience.value_or(std::chrono::seconds(30));
  const this_job::Cancellable while_the_client_waits;
  while (!std::ranges::all_of(indices, is_active)) {
    if (node.peers() == nullptr || std::chrono::steady_clock::now() > deadline) return false;
    this_job::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

void add_index_lifecycle_routes(Routes& routes) {
  routes.push_back({"PUT", {"/{index}"}, metadata_params + "timeout,wait_for_active_shards", create_index});
  routes.push_back({"GET,HEAD",
                    {"/{index}"},
                    indices_params + metadata_params + "~local,flat_settings,include_defaults",
                    get_index});
  routes.push_back({"DELETE", {"/{index}"}, indices_params + metadata_params, delete_index});
}

}  // namespace troupe
