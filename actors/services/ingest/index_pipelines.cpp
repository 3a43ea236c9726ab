#include "actors/services/ingest/index_pipelines.hpp"

#include "actors/cluster/state/index_resolver.hpp"
#include "actors/services/indices/templates.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe::ingest {

IndexPipelines IndexPipelines::of(const Settings& index_settings) {
  const auto id_in = [&](std::string_view setting) {
    const std::string id = index_settings.text(setting).value_or("");
    return id == no_pipeline ? "" : id;
  };
  return {id_in("index.default_pipeline"), id_in("index.final_pipeline")};
}

IndexPipelines IndexPipelines::of(const ClusterState& state, std::string_view name) {
  try {
    return of(resolve_for_write(state, name, {}).index.metadata->settings);
  } catch (const Error& error) {
    if (!error.is(missing_index)) throw;
  }
  return of(apply_templates(state, resolve_date_math_name(name, now_millis()), {}).settings);
}

}  // namespace troupe::ingest
