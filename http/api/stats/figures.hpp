#pragma once

// The sections of `_stats`, as JSON. `_nodes/stats` and the columns of `_cat` show the same.

#include <string>
#include <string_view>

#include "actors/runtime/machine.hpp"
#include "actors/services/stats/shard_figures.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// `metric_param` lists the sections. Throws a 400 for one that OpenSearch lacks.
FigureChoice read_figure_choice(const Request& request, std::string_view metric_param);

/// The query parameters that it reads.
inline const std::string figure_params = "fields,fielddata_fields,completion_fields,groups,include_segment_file_sizes,";

Json figures_json(const ShardFigures& figures, const FigureChoice& choice = {});

Json space_figures(std::uint64_t total, std::uint64_t free);
Json memory_figures(const MachineStats& machine);
Json disk_figures(const MachineStats& machine);

/// Answers with `json`. With `human`, each `x_in_bytes` and `x_in_millis` gets an `x` such as "1.5kb".
Response figures_response(const Request& request, Json json);

/// "_0", "_a" and so on.
std::string segment_name(const SegmentStats& segment);

}  // namespace troupe
