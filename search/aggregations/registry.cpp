#include "search/aggregations/registry.hpp"

#include "base/spelling.hpp"

namespace troupe::aggs {

using Maker = AggregationPtr(Definition&);
using PipelineMaker = PipelinePtr(Definition&);

// Defined in terms/, buckets/, metrics/, partials/, ranking/ and pipelines/, in that order.
Maker make_terms, make_multi_terms, make_significant_terms, make_composite, make_geo_grid;
Maker make_histogram, make_auto_date_histogram, make_variable_width_histogram, make_range, make_ip_range,
    make_geo_distance, make_filter, make_filters, make_adjacency_matrix, make_missing, make_global, make_nested,
    make_sampler;
Maker make_stats, make_value_count, make_weighted_avg, make_cardinality, make_percentiles,
    make_median_absolute_deviation, make_geo_metric, make_top_hits, make_scripted_metric;
Maker make_partials, make_census, make_ranking;
PipelineMaker make_bucket_metric, make_derivative, make_serial_diff, make_cumulative_sum, make_moving_fn,
    make_moving_avg, make_bucket_script, make_bucket_sort;

namespace {

using enum AggregationType::Division;

constexpr AggregationType types[] = {
    {"terms", divisible, make_terms},
    {"rare_terms", divisible, make_terms},
    {"multi_terms", divisible, make_multi_terms},
    {"significant_terms", whole, make_significant_terms},
    {"significant_text", whole, make_significant_terms},
    {"composite", divisible, make_composite},
    {"geohash_grid", divisible, make_geo_grid},
    {"geotile_grid", divisible, make_geo_grid},

    {"histogram", divisible, make_histogram},
    {"date_histogram", divisible, make_histogram},
    {"auto_date_histogram", whole, make_auto_date_histogram},
    {"variable_width_histogram", whole, make_variable_width_histogram},
    {"range", divisible, make_range},
    {"date_range", divisible, make_range},
    {"ip_range", divisible, make_ip_range},
    {"geo_distance", divisible, make_geo_distance},
    {"filter", divisible, make_filter},
    {"filters", divisible, make_filters},
    {"adjacency_matrix", divisible, make_adjacency_matrix},
    {"missing", divisible, make_missing},
    {"global", whole, make_global},
    {"nested", divisible, make_nested},
    {"reverse_nested", divisible, make_nested},
    {"sampler", whole, make_sampler},
    {"diversified_sampler", whole, make_sampler},

    {"sum", divisible, make_stats},
    {"min", divisible, make_stats},
    {"max", divisible, make_stats},
    {"avg", divisible, make_stats},
    {"stats", divisible, make_stats},
    {"extended_stats", divisible, make_stats},
    {"value_count", divisible, make_value_count},
    {"weighted_avg", divisible, make_weighted_avg},
    {"cardinality", divisible, make_cardinality},
    {"percentiles", whole, make_percentiles},
    {"percentile_ranks", whole, make_percentiles},
    {"median_absolute_deviation", whole, make_median_absolute_deviation},
    {"geo_bounds", divisible, make_geo_metric},
    {"geo_centroid", whole, make_geo_metric},
    {"top_hits", divisible, make_top_hits},
    {"scripted_metric", whole, make_scripted_metric},

    {"sum_bucket", divisible, nullptr, make_bucket_metric},
    {"min_bucket", divisible, nullptr, make_bucket_metric},
    {"max_bucket", divisible, nullptr, make_bucket_metric},
    {"avg_bucket", divisible, nullptr, make_bucket_metric},
    {"stats_bucket", divisible, nullptr, make_bucket_metric},
    {"extended_stats_bucket", divisible, nullptr, make_bucket_metric},
    {"percentiles_bucket", divisible, nullptr, make_bucket_metric},
    {"derivative", divisible, nullptr, make_derivative},
    {"serial_diff", divisible, nullptr, make_serial_diff},
    {"cumulative_sum", divisible, nullptr, make_cumulative_sum},
    {"moving_fn", divisible, nullptr, make_moving_fn},
    {"moving_avg", divisible, nullptr, make_moving_avg},
    {"bucket_script", divisible, nullptr, make_bucket_script},
    {"bucket_selector", divisible, nullptr, make_bucket_script},
    {"bucket_sort", divisible, nullptr, make_bucket_sort},
};

constexpr AggregationType internal_types[] = {
    {"_partials", whole, make_partials}, {"_census", whole, make_census}, {"_ranking", divisible, make_ranking}};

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
