#pragma once

#include "search/script/painless/heap.hpp"
#include "search/script/painless/limits.hpp"

namespace troupe::painless {

/// Watches the lists and maps of `params`, which outlive the runs of a script, and keep what a run changes in them.
struct Lasting {
  /// Comes before each change; `stored` is what it puts in.
  void admit(Value stored = {}) {
    if (locked) fail(limit_error, refusal);
    changed = true;
    pins_heap |= stored.type >= Type::string && run_heap.holds(stored);
  }

  const Heap& run_heap;
  /// Set except in a run for a document: what a block plan computes ahead of time must have no effect.
  bool locked = true;
  bool changed = false;
  /// Whether they have come to point into `run_heap`, which then cannot be cleared.
  bool pins_heap = false;
  const char* refusal = "[params] cannot be changed here.";
};

}  // namespace troupe::painless
