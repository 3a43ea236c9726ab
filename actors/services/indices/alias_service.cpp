#include "actors/services/indices/alias_service.hpp"

#include <absl/strings/str_join.h>

#include <map>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/cluster/state/rights.hpp"
#include "actors/services/indices/alias_patterns.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

Error aliases_not_found(const std::vector<std::string>& names) {
  return Error(404, "aliases_not_found_exception", fmt::format("aliases [{}] missing", absl::StrJoin(names, ", ")))
      .with("resource.type", "aliases")
      .with("resource.id", absl::StrJoin(names, ","));
}

/// By name. An index is copied once for all of a request's actions, which may be thousands.
using EditedIndices = std::map<std::string, IndexMetadata*>;

/// Returns whether there was anything to do.
bool apply_alias_action(const AliasAction& action, ClusterState& state, EditedIndices& edited) {
  const bool deletes = action.kind == AliasAction::Kind::remove_index;
  if (deletes) check_destructive(state, action.indices);
  const IndicesOptions options{.allow_no_indices = false,
                               .forbid_closed = false,
                               .access = deletes ? Access::delete_index : Access::write_metadata,
                               .ignore_aliases = true};
  bool acted = action.kind != AliasAction::Kind::remove;
  const AliasSelection selection(action.kind == AliasAction::Kind::remove ? action.names : std::vector<std::string>());
  for (const IndexEntry& entry : resolve_entries(state, action.indices, options)) {
    checkpoint();
    if (!entry.metadata->data_stream.empty() && action.kind != AliasAction::Kind::remove) {
      throw illegal_argument(
          "The provided expressions [{}] match a backing index belonging to data stream [{}]. Data streams and their "
          "backing indices don't support aliases.",
          action.indices, entry.metadata->data_stream);
    }
    if (deletes) {
      state.indices.erase(entry.metadata->name);
      continue;
    }
    IndexMetadata*& copy = edited[entry.metadata->name];
    if (copy == nullptr) copy = &state.edit(entry.metadata->name);
    IndexMetadata& index = *copy;
    if (action.kind == AliasAction::Kind::add) {
      for (const std::string& name : paced(action.names, 16)) put_alias(index, name, action.alias);
      continue;
    }
    const auto removed = selection.among(index.aliases);
    if (removed.empty() && action.must_exist == true) throw aliases_not_found(action.names);
    for (const auto alias : paced(removed, 4)) index.aliases.erase(alias);
    acted |= !removed.empty();
  }
  return acted || action.must_exist == false;
}

}  // namespace

void AliasService::change(std::span<const AliasAction> actions) {
  for (const AliasAction& action : actions) {
    checkpoint();
    if (action.kind == AliasAction::Kind::add) check_alias_filters(searches_, {{action.names.front(), action.alias}});
  }
  cluster_.update([&](ClusterState& next) {
    for (const AliasAction& action : actions) {
      if (action.kind != AliasAction::Kind::add) continue;
      for (const std::string& name : paced(action.names, 4)) require_right_to_alias(next, name);
    }
    bool acted = false;
    EditedIndices edited;
    for (const AliasAction& action : actions) acted |= apply_alias_action(action, next, edited);
    if (!acted) throw aliases_not_found(actions.front().names);
  });
}

}  // namespace troupe
