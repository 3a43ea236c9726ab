#include "search/phases/divisible_aggregations.hpp"

#include <algorithm>
#include <string_view>

#include "base/pacing.hpp"

namespace troupe {
namespace {

constexpr std::string_view divisible_types =
    " terms multi_terms rare_terms composite geohash_grid geotile_grid"
    " histogram date_histogram range date_range ip_range geo_distance"
    " filter filters adjacency_matrix missing nested reverse_nested"
    " sum min max avg stats extended_stats value_count weighted_avg cardinality geo_bounds top_hits"
    " sum_bucket min_bucket max_bucket avg_bucket stats_bucket extended_stats_bucket percentiles_bucket"
    " derivative serial_diff cumulative_sum moving_fn bucket_script bucket_selector bucket_sort ";

bool is_divisible(const JsonMember& member) {
  if (member.key == "aggs" || member.key == "aggregations") return are_divisible(member.value);
  return member.key == "meta" || divisible_types.find(' ' + member.key + ' ') != std::string_view::npos;
}

}  // namespace

bool are_divisible(const Json& aggregations) {
  if (!aggregations.is_object()) return false;
  for (const JsonMember& named : paced(aggregations.members(), 4)) {
    if (!named.value.is_object() || !std::ranges::all_of(named.value.members(), is_divisible)) return false;
  }
  return true;
}

}  // namespace troupe
