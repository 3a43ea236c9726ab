#pragma once

#include <string>

namespace troupe {

/// Tells a folder from a copy of it, on this machine or another, until the machine starts again. Empty if it is
/// missing.
std::string folder_identity(const std::string& path);

}  // namespace troupe
