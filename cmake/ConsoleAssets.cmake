# Compiles the console's files into `target` as string literals. Editing one configures the build again.
function(troupe_console_assets target)
  file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/http/api/console/assets/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
  foreach(asset IN LISTS assets)
    cmake_path(GET asset FILENAME name)
    file(READ ${asset} text)
    string(APPEND entries "{\"${name}\", R\"asset(${text})asset\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT console_assets.cpp @ONLY CONTENT [[
#include "http/api/console/assets.hpp"

std::span<const troupe::ConsoleAsset> troupe::console_assets() {
  static const ConsoleAsset assets[] = {@entries@};
  return assets;
}
]])
  target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/console_assets.cpp)
endfunction()
