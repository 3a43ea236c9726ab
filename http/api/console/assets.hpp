#pragma once

#include <span>
#include <string_view>

namespace troupe {

struct ConsoleAsset {
  std::string_view name;
  std::string_view text;
};

/// The files of http/api/console/assets, which cmake/ConsoleAssets.cmake compiles in.
std::span<const ConsoleAsset> console_assets();

}  // namespace troupe
