#include "actors/services/snapshots/global_state.hpp"

#include "actors/services/indices/policy_assignment.hpp"
#include "actors/services/ingest/pipelines_kind.hpp"
#include "search/script/script.hpp"

namespace troupe {
namespace {

bool is_backed_up(std::string_view kind) {
  return kind == stored_scripts_kind || kind == index_policies_kind || kind == pipelines_kind ||
         kind.find("template") != std::string_view::npos;
}

}  // namespace

Json capture_global_state(const ClusterState& state) {
  Json definitions = Json::object();
  for (const auto& [kind, named] : state.custom) {
    if (!is_backed_up(kind)) continue;
    for (const auto& [name, definition] : named) definitions[kind][name] = definition;
  }
  return Json::object({{"settings", state.persistent_settings.to_json(true)}, {"definitions", definitions}});
}

void restore_global_state(const Json& captured, ClusterState& state) {
  Json parts = captured;
  state.persistent_settings = Settings::from_json(parts["settings"]);
  for (const auto& [kind, named] : parts["definitions"].members()) {
    if (!is_backed_up(kind)) continue;
    for (const auto& [name, definition] : named.members()) state.custom[kind][name] = definition;
  }
}

}  // namespace troupe
