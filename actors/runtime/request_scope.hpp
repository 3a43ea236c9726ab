#pragma once

#include "base/memory_account.hpp"

namespace troupe {

/// The first thing on each fiber that works for a request. It admits the fiber, and charges its stack and all that it
/// allocates to the request's account. A node's own work has no account, and is always admitted.
class RequestScope {
 public:
  /// Throws a 429 if the work is refusable, and too many fibers run.
  explicit RequestScope(MemoryAccountPtr account, bool refusable = true);

  /// Whether a further fiber is worth its stack, for work that could also be done in turn.
  static bool has_fibers_to_spare();

 private:
  ChargeTo charged_;
};

}  // namespace troupe
