#include "actors/services/transforms/source_census.hpp"

namespace troupe {

SourceCensus SourceCensus::take(const SourceView& view, const Transform& transform, const TransformProgress& progress) {
  Json asked = Json::object({{"since", progress.covered}, {"until", progress.pending}});
  for (const Transform::Group& group : transform.groups) asked["fields"].push_back(group.source_field);
  const Json counted =
      view.aggregate(Json::object({{"match_none", Json::object()}}), Json::object({{"_census", asked}}));

  SourceCensus census;
  for (const JsonMember& pending : progress.pending.members()) {
    const Json* now = counted.find(pending.key);
    if (now == nullptr) continue;
    const auto count = [](const Json* of, std::string_view name) { return of->find(name)->as_unsigned(); };
    if (count(now, "behind") != 0) throw Error(503, "status_exception", "a copy of the source has not caught up yet");
    for (const char* name : {"docs", "multi_valued"}) census.baselines[pending.key][name] = count(now, name);

    Index& index = census.indices[pending.key];
    const Json* before = progress.covered_baselines.find(pending.key);
    if (before == nullptr) continue;
    index.lost = count(before, "docs") - std::min(count(before, "docs"), count(now, "unchanged"));
    index.deletes = count(now, "carried") < count(before, "docs");
    index.one_group_each = count(before, "multi_valued") == 0;
  }
  return census;
}

}  // namespace troupe
