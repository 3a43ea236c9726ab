#pragma once

#include <cstdint>
#include <string>

namespace troupe {

/// Which build of Troupe this process runs.
struct ProgramBuild {
  /// Read at the first call.
  static const ProgramBuild& own();

  /// The linker's build id, in hexadecimal.
  std::string hash;
  /// When the program's file was last changed.
  std::int64_t millis = 0;
};

}  // namespace troupe
