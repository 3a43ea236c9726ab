#include "search/aggregations/registry.hpp"

#include "base/spelling.hpp"

namespace troupe::aggs {

using Maker = AggregationPtr(Definition&);
using PipelineMaker = PipelinePtr(Definition&);

// Defined in terms/, buckets/, metrics/, partials/ and pipelines/, in that order.
Maker make_terms, make_multi_terms, make_significant_terms, make_composite, make_geo_grid;
Maker make_histogram, make_auto_date_histogram, make_variable_width_histogram, make_range, make_ip_range,
    make_geo_distance, make_filter, make_filters, make_adjacency_matrix, make_missing, make_global, make_nested,
    make_sampler;
Maker make_stats, make_value_count, make_weighted_avg, make_cardinality, make_percentiles,
    make_median_absolute_deviation, make_geo_metric, make_top_hits;
Maker make_partials, make_census;
PipelineMaker make_bucket_metric, make_derivative, make_serial_diff, make_cumulative_sum, make_moving_fn,
    make_bucket_script, make_bucket_sort;

namespace {

constexpr AggregationType types[] = {
    {"terms", make_terms},
    {"rare_terms", make_terms},
    {"multi_terms", make_multi_terms},
    {"significant_terms", make_significant_terms},
    {"significant_text", make_significant_terms},
    {"composite", make_composite},
    {"geohash_grid", make_geo_grid},
    {"geotile_grid", make_geo_grid},

    {"histogram", make_histogram},
    {"date_histogram", make_histogram},
    {"auto_date_histogram", make_auto_date_histogram},
    {"variable_width_histogram", make_variable_width_histogram},
    {"range", make_range},
    {"date_range", make_range},
    {"ip_range", make_ip_range},
    {"geo_distance", make_geo_distance},
    {"filter", make_filter},
    {"filters", make_filters},
    {"adjacency_matrix", make_adjacency_matrix},
    {"missing", make_missing},
    {"global", make_global},
    {"nested", make_nested},
    {"reverse_nested", make_nested},
    {"sampler", make_sampler},
    {"diversified_sampler", make_sampler},

    {"sum", make_stats},
    {"min", make_stats},
    {"max", make_stats},
    {"avg", make_stats},
    {"stats", make_stats},
    {"extended_stats", make_stats},
    {"value_count", make_value_count},
    {"weighted_avg", make_weighted_avg},
    {"cardinality", make_cardinality},
    {"percentiles", make_percentiles},
    {"percentile_ranks", make_percentiles},
    {"median_absolute_deviation", make_median_absolute_deviation},
    {"geo_bounds", make_geo_metric},
    {"geo_centroid", make_geo_metric},
    {"top_hits", make_top_hits},

    {"sum_bucket", nullptr, make_bucket_metric},
    {"min_bucket", nullptr, make_bucket_metric},
    {"max_bucket", nullptr, make_bucket_metric},
    {"avg_bucket", nullptr, make_bucket_metric},
    {"stats_bucket", nullptr, make_bucket_metric},
    {"extended_stats_bucket", nullptr, make_bucket_metric},
    {"percentiles_bucket", nullptr, make_bucket_metric},
    {"derivative", nullptr, make_derivative},
    {"serial_diff", nullptr, make_serial_diff},
    {"cumulative_sum", nullptr, make_cumulative_sum},
    {"moving_fn", nullptr, make_moving_fn},
    {"bucket_script", nullptr, make_bucket_script},
    {"bucket_selector", nullptr, make_bucket_script},
    {"bucket_sort", nullptr, make_bucket_sort},
};

constexpr AggregationType internal_types[] = {{"_partials", make_partials}, {"_census", make_census}};

}  // namespace

const AggregationType& aggregation_type(std::string_view name, bool internal) {
  for (const AggregationType& type : internal_types) {
    if (internal && type.name == name) return type;
  }
  for (const AggregationType& type : types) {
    if (type.name == name) return type;
  }
  std::vector<std::string_view> names;
  for (const AggregationType& type : types) names.push_back(type.name);
  throw parsing_error("Unknown aggregation type [{}]{}", name, spelling_hint(name, names));
}

}  // namespace troupe::aggs
