#pragma once

#include <string>

namespace troupe {

struct GetOptions {
  /// Empty to read the primary, or another copy if that fails.
  std::string preference;
  /// Whether it sees every acknowledged write, or only what searches see.
  bool realtime = true;
  bool refresh = false;
};

}  // namespace troupe
