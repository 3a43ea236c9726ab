#pragma once

#include <cstdint>
#include <string>

#include "cli/load/progress_bar.hpp"
#include "cli/migrate/inventory.hpp"
#include "cli/migrate/progress_file.hpp"

namespace troupe {

struct CopyShortfall {
  /// Documents that the target has refused.
  std::uint64_t refused = 0;
  /// The source's last writes are deletions, or else it has documents that no search finds yet.
  bool may_lack_writes = false;
};

/// Copies documents with their ids, routing and versions. Copying one again does no harm, and never replaces a newer
/// version.
struct DocumentCopy {
  /// Copies what the target's index, of this UUID, lacks so far.
  CopyShortfall run(const MigratedIndex& index, const std::string& target_uuid);

  const ServerClient& source;
  const ServerClient& target;
  ProgressFile& marks;
  ProgressBar& bar;
  /// Documents that the target has accepted.
  std::uint64_t sent = 0;
};

}  // namespace troupe
