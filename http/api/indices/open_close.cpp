// Opening and closing indices, and blocking them.

#include "http/api/indices/endpoints.hpp"
#include "http/api/task_response.hpp"
#include "index/metadata/index_definition.hpp"
#include "index/metadata/index_settings.hpp"

namespace troupe {
namespace {

/// Changes the indices for which `change` returns true, and returns them as they are afterwards.
std::vector<IndexEntry> change_indices(Node& node, std::string_view expression, const IndicesOptions& options,
                                       const std::function<bool(IndexMetadata&)>& change) {
  std::vector<IndexEntry> changed;
  const ClusterStatePtr state = node.update([&](ClusterState& next) {
    check_destructive(next, expression);
    changed.clear();
    for (const IndexEntry& index : resolve_entries(next, expression, options)) {
      if (change(next.edit(index.metadata->name))) {
        changed.push_back(index);
      } else {
        next.indices.at(index.metadata->name) = index;
      }
    }
  });
  for (IndexEntry& index : changed) index = state->indices.at(index.metadata->name);
  return changed;
}

Response open_index(Request& request) {
  const IndicesOptions options = request.indices_options(
      {.expand_open = false, .expand_closed = true, .forbid_closed = false, .access = Access::write_metadata});
  const std::string expression(request.text("index"));
  const std::string wanted(request.text("wait_for_active_shards"));
  const auto open = [&node = request.node(), expression, options, wanted,
                     patience = request.duration("timeout")](TaskList::Entry& /*task*/) {
    const auto opened = change_indices(node, expression, options, [&](IndexMetadata& index) {
      if (!wanted.empty()) active_copies_wanted(wanted, index);
      return std::exchange(index.closed, false);
    });
    return Json::object(
        {{"acknowledged", true}, {"shards_acknowledged", await_active_shards(node, opened, wanted, patience)}});
  };
  return respond_as_task(
      request, {.action = "indices:admin/open", .description = "open indices [" + expression + ']', .body = open});
}

Response close_index(Request& request) {
  const IndicesOptions options = request.indices_options({.forbid_closed = false, .access = Access::write_metadata});
  const auto closed = change_indices(request.node(), request.text("index"), options,
                                     [](IndexMetadata& index) { return !std::exchange(index.closed, true); });
  Json results = Json::object();
  for (const IndexEntry& index : closed) results[index.metadata->name]["closed"] = true;
  return Response::json(Json::object(
      {{"acknowledged", true}, {"shards_acknowledged", !closed.empty()}, {"indices", std::move(results)}}));
}

Response add_index_block(Request& request) {
  const std::string setting = fmt::format("index.blocks.{}", request.text("block"));
  if (index_settings().find(setting) == nullptr || request.text("block") == "read_only_allow_delete") {
    throw illegal_argument("No block found with name {}", request.text("block"));
  }
  const IndicesOptions options = request.indices_options({.forbid_closed = false, .access = Access::unchecked});
  const auto blocked = change_indices(request.node(), request.text("index"), options, [&](IndexMetadata& index) {
    return std::exchange(index.settings.values[setting], "true") != "true";
  });
  Json results = Json::array();
  for (const IndexEntry& index : blocked)
    results.push_back(Json::object({{"name", index.metadata->name}, {"blocked", true}}));
  return Response::json(Json::object(
      {{"acknowledged", true}, {"shards_acknowledged", !blocked.empty()}, {"indices", std::move(results)}}));
}

}  // namespace

void add_open_close_routes(Routes& routes) {
  const std::string params = indices_params + metadata_params;
  routes.push_back({"POST",
                    {"/{index}/_open"},
                    params + "timeout,wait_for_active_shards,wait_for_completion,~task_execution_timeout",
                    open_index});
  routes.push_back({"POST", {"/{index}/_close"}, params + "~wait_for_active_shards", close_index});
  routes.push_back({"PUT", {"/{index}/_block/{block}"}, params, add_index_block});
}

}  // namespace troupe
