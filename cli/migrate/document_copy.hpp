#pragma once

#include <cstdint>
#include <string>

#include "cli/load/progress_bar.hpp"
#include "cli/migrate/inventory.hpp"
#include "cli/migrate/progress_file.hpp"

namespace troupe {

/// Copies documents with their ids, routing and versions. Copying one again does no harm, and never replaces a newer
/// version.
struct DocumentCopy {
  /// Copies what the target's index, of this UUID, lacks so far. Returns how many documents it has refused.
  std::uint64_t run(const MigratedIndex& index, const std::string& target_uuid);

  const ServerClient& source;
  const ServerClient& target;
  ProgressFile& marks;
  ProgressBar& bar;
  /// Documents that the target has accepted.
  std::uint64_t sent = 0;
};

}  // namespace troupe
