#pragma once

// An index is created so that it takes its documents as they are, and is finished once it has them all.

#include <string>
#include <vector>

#include "cli/migrate/inventory.hpp"

namespace troupe {

/// The index as it is to be in the end, for a trial.
Json whole_index_body(const MigratedIndex& index);
/// Without aliases, pipelines, blocks or a policy.
Json new_index_body(const MigratedIndex& index);
/// What to change in an unfinished copy that has the settings `held`, where the source's have changed since.
Json changed_settings(const MigratedIndex& index, const Settings& held);
/// The settings that make the difference.
Json finishing_settings(const MigratedIndex& index);

/// Whether an index with these settings is still as `new_index_body` has made it.
bool is_unfinished(const Settings& settings);
/// Whether an index with these settings, outside a stream, stores what it is sent.
bool takes_copies(const Settings& settings);
/// Why the index's documents cannot be read whole; empty if they can.
std::string source_problem(const MigratedIndex& index);
/// What will be different in the copy.
std::vector<std::string> index_notes(const MigratedIndex& index);

}  // namespace troupe
