#pragma once

#include "base/error.hpp"

namespace troupe {

/// What an operator has said to a command that first shows what it would do.
struct Consent {
  /// Throws unless the command may go on.
  void require(bool risks_data) const {
    if (risks_data && !accepts_data_loss) {
      throw illegal_argument(
          "nothing was changed. Acknowledged writes may be lost; to go on all the same, add {}--accept-data-loss",
          yes ? "" : "--yes ");
    }
    if (!yes) throw illegal_argument("nothing was changed; to go on, add --yes");
  }

  bool yes = false;
  bool accepts_data_loss = false;
};

}  // namespace troupe
