#pragma once

#include <string>

#include "actors/cluster/state/rebuild.hpp"
#include "actors/cluster/stores/data_folder.hpp"

namespace troupe {

/// Verifies every copy in the locked folder of a node of a cluster, and prints those that are damaged.
FolderSummary summarize_folder(const DataFolder& folder);

/// Of a stopped node's folder, or from a file that `write_summary_file` made.
FolderSummary read_summary(const std::string& path);
void write_summary_file(const std::string& folder, const std::string& file);

}  // namespace troupe
