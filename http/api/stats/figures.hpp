#pragma once

// The sections of `_stats`, as JSON: sums of shards, `_nodes/stats` and the columns of `_cat` all come from these. They
// hold only what Troupe measures, so the figures of Lucene and the JVM are absent.

#include <span>
#include <string>
#include <vector>

#include "http/api/stats/shard_census.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// Which sections to show, and which parts of them by name.
struct FigureChoice {
  /// `metric_param` lists the sections. Throws a 400 for one that OpenSearch lacks.
  static FigureChoice of(const Request& request, std::string_view metric_param);

  /// Empty for all.
  std::vector<std::string> sections;
  std::vector<std::string> fielddata_fields;
  std::vector<std::string> completion_fields;
  std::vector<std::string> search_groups;
  bool file_sizes = false;
};

/// The query parameters that `FigureChoice::of` reads.
inline const std::string figure_params = "fields,fielddata_fields,completion_fields,groups,include_segment_file_sizes,";

/// Adds numbers to those of the same path.
void add_figures(Json& total, const Json& part);
/// The sum over the shards that have stats; zeros for none.
Json sum_figures(std::span<const ShardCensus::Shard> shards, const FigureChoice& choice = {});

/// Answers with `json`. With `human`, each `x_in_bytes` and `x_in_millis` gets an `x` such as "1.5kb".
Response figures_response(const Request& request, Json json);

}  // namespace troupe
