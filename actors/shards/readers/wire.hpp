#pragma once

#include "actors/runtime/runtime.hpp"

namespace troupe {

/// Names to CAF what other nodes send to the reader port.
void add_reader_messages(caf::actor_system_config& config);

}  // namespace troupe
