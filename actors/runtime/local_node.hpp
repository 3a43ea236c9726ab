#pragma once

#include <cstdint>
#include <string>

#include "base/settings.hpp"

namespace troupe {

/// The node that this process is.
struct LocalNode {
  std::string id;
  std::string name;
  std::string data_path;
  /// Those that it was started with.
  Settings settings;
  std::int64_t start_millis = 0;
};

}  // namespace troupe
