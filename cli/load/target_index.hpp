#pragma once

#include <vector>

#include "cli/load/load_command.hpp"
#include "cli/schema/load_plan.hpp"

namespace troupe {

/// Creates the index if there is none, adds the fields that it lacks, and prints the mapping. If the files cannot be
/// planned, it throws with nothing created.
LoadPlan prepare_index(const ServerClient& client, const LoadOptions& options,
                       const std::vector<const FileProfile*>& files);

bool is_data_stream(const ServerClient& client, const std::string& name);

}  // namespace troupe
