#pragma once

#include <cstdint>
#include <string>

#include "actors/node/node.hpp"

namespace troupe {

/// From a job. Runs a transform on its schedule, as a task, until it ends or a user changes it.
void launch_transform(Node& node, const std::string& id);

/// Lets a node that has taken the lead stop this one's transforms before it runs them.
void serve_transform_handover(Node& node);

/// From a job. Cancels the tasks that run a transform and are numbered below `before`, and waits until they are gone.
void halt_transform(Node& node, const std::string& id, std::uint64_t before);
/// One more than the highest number of a task that runs the transform now.
std::uint64_t transform_task_bound(Node& node, const std::string& id);

}  // namespace troupe
