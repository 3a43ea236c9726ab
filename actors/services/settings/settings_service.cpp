#include "actors/services/settings/settings_service.hpp"

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/cluster_settings.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

void check_keep_alives(const Settings& in_force) {
  const Settings all = cluster_settings().with_defaults(in_force);
  const auto usual = all.duration("search.default_keep_alive", {});
  const auto longest = all.duration("search.max_keep_alive", {});
  if (usual <= longest) return;
  throw illegal_argument(
      "Default keep alive setting for request [search.default_keep_alive] should be smaller than max keep alive "
      "[search.max_keep_alive], was ({} > {})",
      duration_text(usual), duration_text(longest));
}

}  // namespace

void SettingsService::update(const Settings& persistent, const Settings& transient) {
  const ClusterStatePtr state = cluster_.state();
  check_cluster_update(persistent, state->persistent_settings, "persistent");
  check_cluster_update(transient, state->transient_settings, "transient");
  if (persistent.values.empty() && transient.values.empty()) throw validation_error("no settings to update");
  cluster_.update([&](ClusterState& next) {
    cluster_settings().apply(persistent, next.persistent_settings);
    cluster_settings().apply(transient, next.transient_settings);
    next.derive(cluster_.self().settings);
    check_keep_alives(next.settings);
  });
}

}  // namespace troupe
