#pragma once

#include "actors/runtime/runtime.hpp"

namespace troupe {

/// Names to CAF the messages of a search that cross between nodes.
void add_reader_messages(caf::actor_system_config& config);

}  // namespace troupe
