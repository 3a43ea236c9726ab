#pragma once

// What users do with transforms. All but `resume_transforms` are called from a job.

#include <optional>
#include <string>
#include <vector>

#include "actors/node/node.hpp"
#include "actors/services/transforms/transform_record.hpp"

namespace troupe {

/// Starts the enabled transforms of a node that has just started. Blocks; not for a loop thread.
void resume_transforms(Node& node);

/// Creates a transform, or with the version that it has now, changes its schedule, description or page size.
TransformRecord put_transform(Node& node, const Transform& transform, std::optional<std::int64_t> if_version);
/// Starting one that has finished runs it again; one that was stopped or failed goes on from where it was.
void set_transform_enabled(Node& node, const std::string& id, bool enabled);
/// All or none. Enabled ones need `force`. The target indices stay.
std::vector<TransformRecord> delete_transforms(Node& node, const std::vector<std::string>& ids, bool force);

}  // namespace troupe
