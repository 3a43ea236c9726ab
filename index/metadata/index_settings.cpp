#include "index/metadata/index_settings.hpp"

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "index/analysis/analysis_registry.hpp"
#include "index/analysis/pattern_options.hpp"
#include "index/metadata/inert_options.hpp"

namespace troupe {
namespace {

using enum Setting::Change;

constexpr Setting index_setting_table[] = {
    {"index.uuid", takes::text, "", never},
    {"index.provided_name", takes::text, "", never},
    {"index.version.created", takes::text, "", never},
    {"index.creation_date", takes::from(-1, INT64_MAX), "", at_creation},

    {"index.number_of_shards", takes::from(1, 1024), "1", at_creation},
    {"index.number_of_routing_shards", takes::from(1), "", at_creation},
    {"index.routing_partition_size", takes::from(1), "1", at_creation},
    {"index.number_of_replicas", takes::from(0, 1024), "1"},
    {"index.auto_expand_replicas", takes::text, "false"},
    {"index.write.wait_for_active_shards", takes::text, "1"},
    {"index.hidden", takes::flag, "false"},
    {"index.blocks.read_only", takes::flag, "false"},
    {"index.blocks.read_only_allow_delete", takes::flag, "false"},
    {"index.blocks.read", takes::flag, "false"},
    {"index.blocks.write", takes::flag, "false"},
    {"index.blocks.metadata", takes::flag, "false"},

    {"index.default_pipeline", takes::text, "_none"},
    {"index.final_pipeline", takes::text, "_none"},
    {"index.plugins.index_state_management.auto_manage", takes::flag, "true"},
    {"index.plugins.index_state_management.rollover_alias", takes::text},
    {"index.plugins.index_state_management.rollover_skip", takes::flag, "false"},
    {"index.opendistro.index_state_management.rollover_alias", takes::text},

    {"index.refresh_interval", takes::duration, "1s"},
    {"index.max_refresh_listeners", takes::from(0), "1000"},
    {"index.gc_deletes", takes::duration, "60s"},
    {"index.translog.durability", takes::one_of("request,async"), "REQUEST"},
    {"index.translog.sync_interval", takes::positive_duration, "5s"},
    {"index.translog.flush_threshold_size", takes::bytes, "512mb"},
    {"index.merge.policy.max_merged_segment", takes::bytes},
    {"index.sort.field", takes::list, "", at_creation},
    {"index.sort.order", takes::list, "", at_creation},
    {"index.sort.mode", takes::list, "", at_creation},
    {"index.sort.missing", takes::list, "", at_creation},
    {"index.shard.check_on_startup", takes::one_of("false,true,checksum"), "", at_rest},

    {"index.analysis.*.*.updateable", takes::flag, "", at_rest},
    {"index.analysis.*", takes::list, "", at_rest},
    {"index.similarity.*.type", takes::one_of("BM25,LegacyBM25,boolean"), "", at_rest},
    {"index.similarity.*.k1", takes::real(0), "", at_rest},
    {"index.similarity.*.b", takes::real(0, 1), "", at_rest},
    {"index.similarity.*.discount_overlaps", takes::flag, "", at_rest},
    {"index.analyze.max_token_count", takes::from(1), "10000"},
    {"index.max_ngram_diff", takes::from(0), "1"},
    {"index.max_shingle_diff", takes::from(0), "3"},
    {"index.mapping.coerce", takes::flag, "", at_rest},
    {"index.mapping.ignore_malformed", takes::flag, "false", at_rest},
    {"index.mapping.depth.limit", takes::from(1), "20"},
    {"index.mapping.field_name_length.limit", takes::from(1), "50000"},
    {"index.mapping.nested_fields.limit", takes::from(0), "50"},
    {"index.mapping.nested_objects.limit", takes::from(0), "10000"},
    {"index.mapping.total_fields.limit", takes::from(0), "1000"},

    {"index.max_result_window", takes::from(1), "10000"},
    {"index.max_inner_result_window", takes::from(1), "100"},
    {"index.max_rescore_window", takes::from(1), "10000"},
    {"index.max_docvalue_fields_search", takes::from(0), "100"},
    {"index.max_script_fields", takes::from(0), "32"},
    {"index.max_terms_count", takes::from(1), "65536"},
    {"index.max_regex_length", takes::from(1), "1000"},
    {"index.max_slices_per_scroll", takes::from(1), "1024"},
    {"index.max_slices_per_pit", takes::from(1), "1024"},
    {"index.max_adjacency_matrix_filters", takes::from(2), "100"},
    {"index.highlight.max_analyzed_offset", takes::from(1), "1000000"},
    {"index.query.default_field", takes::list, "*"},
    {"index.query.max_nested_depth", takes::from(1), "20"},
    {"index.query_string.lenient", takes::flag, "false", at_rest},
    {"index.requests.cache.enable", takes::flag, "true"},

    {"index.routing.allocation.enable", takes::one_of("all,primaries,new_primaries,none")},
    {"index.routing.allocation.include.*", takes::list},
    {"index.routing.allocation.exclude.*", takes::list},
    {"index.routing.allocation.require.*", takes::list},
    {"index.routing.allocation.total_shards_per_node", takes::from(-1), "-1"},
    {"index.routing.rebalance.enable", takes::one_of("all,primaries,replicas,none")},
    {"index.unassigned.node_left.delayed_timeout", takes::duration},
    {"index.search.slowlog.threshold.query.warn", takes::duration},
    {"index.search.slowlog.threshold.query.info", takes::duration},
    {"index.search.slowlog.threshold.query.debug", takes::duration},
    {"index.search.slowlog.threshold.query.trace", takes::duration},
};

}  // namespace

const SettingRegistry& index_settings() {
  static const SettingRegistry registry(index_setting_table, inert_options(OptionPlace::index_setting));
  return registry;
}

Settings parse_index_settings(const Json& object, const std::function<bool(const std::string&)>& is_held) {
  if (!object.is_object()) throw parse_error("key [settings] must be an object");
  Settings flattened = Settings::from_json(object);
  check_setting_count(flattened);
  Settings settings;
  for (auto& [given, value] : flattened.values) {
    checkpoint();
    std::string name = given.starts_with("index.") ? given : "index." + given;
    // The name of a group is repeated in each of its settings.
    constexpr std::size_t longest_name = 1024;
    if (!value.is_null() && name.size() > longest_name)
      throw illegal_argument("The name of the setting [{}] is longer than [{}] bytes", name, longest_name);
    const Setting* setting = index_settings().find(name);
    if (!value.is_null() || !(is_glob(name) || (setting == nullptr && is_held && is_held(name)))) {
      if (setting == nullptr) throw settings_error("unknown setting [{}]: it is misspelt, or Troupe lacks it", name);
      if (setting->change == never) {
        throw Error(400, "validation_exception",
                    fmt::format("Validation Failed: 1: private index setting [{}] can not be set explicitly;", name));
      }
      setting->check(name, value);
    }
    settings.values[std::move(name)] = std::move(value);
  }
  analysis::check_new_patterns(settings);
  check_requested_analysis(settings);
  return settings;
}

}  // namespace troupe
