#pragma once

#include <functional>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/transforms/transform_record.hpp"
#include "actors/services/transforms/transform_tools.hpp"

namespace troupe {

/// What a pass needs of the job that runs it. Both return false once the transform is no longer that job's to run.
struct PassOwner {
  /// Stores the record.
  std::function<bool()> save;
  /// Asks whoever knows best, since a node that was frozen or cut off may have lost the lead unawares.
  std::function<bool()> confirm;
};

/// From a job. Brings the target up to the source, or goes on with the pass that `record` says is in progress. Any part
/// of a pass may be repeated: it computes each group from all its documents, and writes it under an id made of its key.
///
/// Returns whether a pass has ended, which `record` then says, though that is not saved yet.
bool run_transform_pass(const TransformTools& tools, TransformRecord& record, const PassOwner& owner);

}  // namespace troupe
