#include "index/metadata/inert_options.hpp"

#include <algorithm>
#include <array>

#include "base/json_fields.hpp"

namespace troupe {
namespace {

using enum Setting::Change;

constexpr SettingType no_pipeline = takes::one_of("_none");
constexpr SettingType only_false = takes::one_of("false");
constexpr SettingType only_true = takes::one_of("true");
constexpr SettingType no_limit = takes::one_of("-1");

constexpr Setting inert_index_settings[] = {
    {"index.search.default_pipeline", no_pipeline, "_none"},
    {"index.knn", only_false, "", at_creation},
    {"index.append_only.enabled", only_false, "", at_creation},
    {"index.derived_source.enabled", only_false, "", at_creation},
    {"index.soft_deletes.enabled", only_true, "", at_creation},
    {"index.query.parse.allow_unmapped_fields", only_true, "true", at_rest},
    {"index.replication.type", takes::one_of("document"), "", at_creation},
    {"index.number_of_search_replicas", takes::one_of("0")},
    {"index.routing.allocation.total_primary_shards_per_node", no_limit},

    {"index.codec", takes::one_of("default,lz4,best_compression,zlib,zstd,zstd_no_dict"), "", at_rest},
    {"index.codec.compression_level", takes::from(1, 6), "", at_rest},
    {"index.analysis.filter.*.consume_all_tokens", takes::flag, "", at_rest},
    {"index.analysis.tokenizer.*.buffer_size", takes::from(0), "", at_rest},

    {"index.store.type", takes::one_of("fs,hybridfs,mmapfs,niofs,simplefs,"), "", at_rest},
    {"index.store.preload", takes::list, "", at_rest},
    {"index.compound_format", takes::text},
    {"index.load_fixed_bitset_filters_eagerly", takes::flag, "", at_rest},
    {"index.queries.cache.enabled", takes::flag, "", at_rest},
    {"index.warmer.enabled", takes::flag},
    {"index.search.idle.after", takes::duration},
    {"index.search.concurrent.max_slice_count", takes::from(0)},
    {"index.search.concurrent_segment_search.*", takes::text},

    {"index.merge.policy", takes::one_of("default,tiered,log_byte_size"), "", at_rest},
    {"index.merge.policy.deletes_pct_allowed", takes::real(0, 100)},
    {"index.merge.policy.expunge_deletes_allowed", takes::real(0, 100)},
    {"index.merge.policy.floor_segment", takes::bytes},
    {"index.merge.policy.max_merge_at_once", takes::from(2)},
    {"index.merge.policy.reclaim_deletes_weight", takes::real(0)},
    {"index.merge.policy.segments_per_tier", takes::real(2)},
    {"index.merge.log_byte_size_policy.*", takes::text},
    {"index.merge.scheduler.*", takes::text},
    {"index.merge_on_flush.*", takes::text},

    {"index.translog.generation_threshold_size", takes::bytes},
    {"index.translog.retention.age", takes::duration},
    {"index.translog.retention.size", takes::bytes},
    {"index.soft_deletes.retention.operations", takes::from(0, INT64_MAX)},
    {"index.soft_deletes.retention_lease.period", takes::duration},
    {"index.priority", takes::from(0)},

    {"index.search.slowlog.level", takes::one_of("warn,info,debug,trace")},
    {"index.search.slowlog.threshold.fetch.*", takes::duration},
    {"index.indexing.slowlog.*", takes::text},
};

constexpr Setting inert_cluster_settings[] = {
    {"cluster.routing.allocation.same_shard.host", only_false},
    {"cluster.routing.allocation.total_primary_shards_per_node", no_limit},
    {"cluster.routing.allocation.total_shards_limit", no_limit},

    {"cluster.routing.allocation.allow_rebalance", takes::one_of("always,indices_primaries_active,indices_all_active")},
    {"cluster.routing.allocation.balance.*", takes::text},
    {"cluster.routing.allocation.node_initial_*", takes::from(0)},
    {"indices.recovery.*", takes::text},

    {"search.concurrent.max_slice_count", takes::from(0)},
    {"search.concurrent_segment_search.*", takes::text},
    {"search.default_keep_alive", takes::positive_duration, "5m"},
    {"script.max_compilations_rate", takes::text},
    {"plugins.index_state_management.jitter", takes::real(0, 1)},
    {"plugins.index_state_management.coordinator.*", takes::text},
    {"cluster.metadata.*", takes::list},
};

// The mapping checks these itself, because it keeps and shows them.
constexpr Setting inert_mapping_parameters[] = {
    {"eager_global_ordinals"},
    {"skip_list"},
    {"_field_names"},
};

constexpr Setting inert_url_parameters[] = {
    {"search_pipeline", no_pipeline},
    {"verbose_pipeline", only_false},

    {"timeout", takes::duration},
    {"cluster_manager_timeout", takes::duration},
    {"master_timeout", takes::duration},
    {"task_execution_timeout", takes::duration},
    {"local", takes::flag},
    {"wait_for_events", takes::one_of("immediate,urgent,high,normal,low,languid")},
    {"cause", takes::text},

    {"ignore_throttled", takes::flag},
    {"ccs_minimize_roundtrips", takes::flag},
    {"allow_partial_pit_creation", takes::flag},
    {"wait_for_active_shards", takes::text},
    {"verbose", takes::flag},
    {"detailed", takes::flag},
    {"flat_settings", takes::flag},
};

constexpr Setting inert_body_members[] = {
    {"search_pipeline", no_pipeline},
    {"verbose_pipeline", only_false},
    {"ext", takes::nothing},

    {"ignore_throttled", takes::flag},
    {"ccs_minimize_roundtrips", takes::flag},
    {"partial", takes::flag},
    {"compress", takes::flag},
    {"max_determinized_states", takes::from(0)},
    {"attempts", takes::from(0)},

    // Aggregations check these themselves, because their values differ by type.
    {"execution_hint"},
    {"collect_mode"},
    {"shard_min_doc_count"},
    {"precision"},
};

}  // namespace

std::span<const Setting> inert_options(OptionPlace place) {
  static constexpr std::array<std::span<const Setting>, 5> by_place{
      inert_index_settings, inert_cluster_settings, inert_mapping_parameters, inert_url_parameters, inert_body_members};
  return by_place.at(static_cast<std::size_t>(place));
}

const Setting& inert_option(OptionPlace place, std::string_view name) {
  const std::span<const Setting> options = inert_options(place);
  const auto found = std::ranges::find(options, name, &Setting::name);
  if (found == options.end()) throw illegal_state("[{}] is not listed as an option without effect", name);
  return *found;
}

void take_inert(JsonFields& fields, std::string_view name) {
  const Setting& option = inert_option(OptionPlace::body_member, name);
  if (const Json* value = fields.take(name)) option.check(name, value->is_scalar() ? value->as_string() : *value);
}

}  // namespace troupe
