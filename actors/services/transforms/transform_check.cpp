#include "actors/services/transforms/transform_check.hpp"

#include <algorithm>

#include "actors/services/transforms/pivot.hpp"
#include "actors/services/transforms/target_index.hpp"
#include "base/glob.hpp"

namespace troupe {
namespace {

void refuse_feeding_itself(const ClusterState& state, const Transform& transform) {
  const IndexEntry* aliased = write_index_of(state, transform.target_index);
  const std::string& target = aliased == nullptr ? transform.target_index : aliased->metadata->name;
  // A target that does not exist yet would be read as soon as it did.
  bool feeds_itself = false;
  for (const std::string& pattern : split_list(transform.source_index)) {
    if (pattern == "_all" || glob_match(pattern, target)) feeds_itself = true;
    if (pattern.starts_with('-') && glob_match(pattern.substr(1), target)) feeds_itself = false;
  }
  for (const IndexEntry& index : resolve_entries(state, transform.source_index, {}))
    feeds_itself |= index.metadata->name == target;
  if (feeds_itself)
    throw illegal_argument("Source and target indices cannot be the same: [{}] is among [{}]", target,
                           transform.source_index);
}

void check_group_fields(const ClusterState& state, const Transform& transform) {
  const std::vector<IndexEntry> sources = resolve_entries(state, transform.source_index, {});
  for (const Transform::Group& group : transform.groups) {
    const auto maps = [&](const IndexEntry& index) {
      return index.metadata->mapping->field(group.source_field) != nullptr;
    };
    if (std::ranges::any_of(sources, maps)) continue;
    throw illegal_argument("Cannot find field [{}] that can be grouped as [{}] in [{}].", group.source_field,
                           group.type, transform.source_index);
  }
}

/// A target holds numbers, not their texts, so all that a format can do is to read `missing`.
void refuse_idle_formats(const Transform& transform) {
  for (const JsonMember& metric : transform.aggregations.members()) {
    for (const JsonMember& body : metric.value.members()) {
      if (body.value.find("format") != nullptr && body.value.find("missing") == nullptr)
        throw illegal_argument("the aggregation [{}] of a transform does not support [format]", metric.key);
    }
  }
}

}  // namespace

void check_transform(const TransformTools& tools, const Transform& transform) {
  const ClusterStatePtr state = tools.cluster.state();
  refuse_feeding_itself(*state, transform);
  check_group_fields(*state, transform);
  refuse_idle_formats(transform);
  if (transform.continuous) check_target_keeps_states(*state, transform);
  Transform dry_run = transform;
  dry_run.query = Json::object({{"bool", Json::object({{"filter", transform.query},
                                                       {"must_not", Json::object({{"match_all", Json::object()}})}})}});
  const SourceView view(tools.searches, dry_run);
  Pivot(tools, dry_run, view).all_groups({});
}

}  // namespace troupe
