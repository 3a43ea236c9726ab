#include "actors/services/settings/settings_service.hpp"

#include <algorithm>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/allocation_rules.hpp"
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

bool sets_watermark(const Settings& update) {
  return std::ranges::any_of(update.below("cluster.routing.allocation.disk.watermark.").values,
                             [](const auto& setting) { return !setting.second.is_null(); });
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
    // Only then, as an earlier release may have stored a bad one.
    if (sets_watermark(persistent) || sets_watermark(transient)) check_watermarks(next.settings);
  });
}

}  // namespace troupe
