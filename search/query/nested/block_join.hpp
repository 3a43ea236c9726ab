#pragma once

// Going between parents and what is nested in them, 64 documents at a time. `level` holds all documents of the
// parents' level in the window. A parent's block is the run of other documents just before it.

#include "search/query/nested/nested_level.hpp"

namespace troupe {

/// All of a level's documents in the window that covers `doc`.
DocWindow level_window(const NestedLevel& level, DocId doc);
/// The blocks of `parents`, which are of `level`, as far as they lie in the window.
DocWindow blocks_of(const DocWindow& parents, const DocWindow& level);
/// The parents in the window whose blocks hold any of `nested`, none of which is of `level`.
DocWindow parents_of(const DocWindow& nested, const DocWindow& level);

}  // namespace troupe
