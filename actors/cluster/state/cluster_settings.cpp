#include "actors/cluster/state/cluster_settings.hpp"

#include "actors/cluster/state/allocation_rules.hpp"
#include "actors/runtime/machine.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"
#include "index/metadata/inert_options.hpp"

namespace troupe {
namespace {

constexpr auto at_start = Setting::Change::at_rest;

constexpr Setting cluster_setting_table[] = {
    {"cluster.name", takes::text, "troupe", at_start},
    {"node.name", takes::text, "node-1", at_start},
    {"node.attr.*", takes::text, "", at_start},
    {"node.processors", takes::from(1, 1024), "", at_start},
    {"node.stall_threshold", takes::duration, "1s", at_start},
    {"path.data", takes::text, "data", at_start},
    {"log.level", takes::one_of("trace,debug,info,warn,error"), "info", at_start},
    {"network.host", takes::text, "127.0.0.1", at_start},
    {"security.users_file", takes::text, "", at_start},
    {"http.port", takes::from(0, 65535), "9200", at_start},
    {"http.tls.certificate", takes::text, "", at_start},
    {"http.tls.key", takes::text, "", at_start},
    {"http.tls.ended_by_proxy", takes::flag, "false", at_start},
    {"cluster.etcd", takes::list, "", at_start},
    {"transport.host", takes::text, "127.0.0.1", at_start},
    {"transport.port", takes::from(0, 65535), "0", at_start},
    {"transport.tls.certificate", takes::text, "", at_start},
    {"transport.tls.key", takes::text, "", at_start},
    {"transport.tls.ca", takes::text, "", at_start},
    {"http.max_content_length", takes::bytes, "100mb", at_start},
    {"http.max_header_size", takes::bytes, "64kb", at_start},
    {"http.max_connections", takes::from(1), "10000", at_start},
    {"http.max_concurrent_requests", takes::from(1), "2000", at_start},
    {"http.stall_timeout", takes::positive_duration, "30s", at_start},
    {"http.idle_timeout", takes::positive_duration, "1h", at_start},
    {"http.compression", takes::flag, "true", at_start},
    {"http.allowed_hosts", takes::list, "", at_start},
    {"network.breaker.inflight_requests.limit", takes::memory, "20%", at_start},
    {"path.repo", takes::list, "", at_start},
    {"path.word_lists", takes::text, "", at_start},
    {"reindex.remote.allowlist", takes::list, "", at_start},

    {"action.auto_create_index", takes::text, "true"},
    {"action.destructive_requires_name", takes::flag, "false"},
    {"cluster.max_shards_per_node", takes::from(1), "1000"},
    {"cluster.default_number_of_replicas", takes::from(0, 1024), "1"},
    {"cluster.search.request.slowlog.threshold.warn", takes::duration, "-1"},
    {"cluster.search.request.slowlog.threshold.info", takes::duration, "-1"},
    {"cluster.search.request.slowlog.threshold.debug", takes::duration, "-1"},
    {"cluster.search.request.slowlog.threshold.trace", takes::duration, "-1"},
    {"indices.breaker.request.limit", takes::memory, "30%"},
    {"indices.query.bool.max_clause_count", takes::from(1), "1024"},
    {"plugins.index_state_management.enabled", takes::flag, "true"},
    {"plugins.index_state_management.job_interval", takes::from(1, 525'600), "5"},
    {"search.allow_expensive_queries", takes::flag, "true"},
    {"search.cancel_after_time_interval", takes::duration, "-1"},
    {"search.default_allow_partial_results", takes::flag, "false"},
    {"search.default_search_timeout", takes::duration, "-1"},
    {"search.max_keep_alive", takes::positive_duration, "24h"},
    {"search.query.max_query_string_length", takes::from(1), "32000"},
    {"search.phase_took_enabled", takes::flag, "false"},
    {"search.max_buckets", takes::from(0), "65535"},
    {"search.max_running_requests", takes::from(-1), "-1"},
    {"search.max_open_scroll_context", takes::from(0), "500"},
    {"search.max_open_pit_context", takes::from(0), "300"},
    {"point_in_time.max_keep_alive", takes::positive_duration, "24h"},

    {"cluster.routing.allocation.enable", takes::one_of("all,primaries,new_primaries,none")},
    {"cluster.routing.rebalance.enable", takes::one_of("all,primaries,replicas,none")},
    {"cluster.routing.allocation.cluster_concurrent_rebalance", takes::from(-1), "2"},
    {"cluster.routing.allocation.cluster_concurrent_recoveries", takes::from(-1), "-1"},
    {"cluster.routing.allocation.node_concurrent_recoveries", takes::from(0), "2"},
    {"cluster.routing.allocation.node_concurrent_incoming_recoveries", takes::from(0)},
    {"cluster.routing.allocation.node_concurrent_outgoing_recoveries", takes::from(0)},
    {"cluster.routing.allocation.include.*", takes::list},
    {"cluster.routing.allocation.exclude.*", takes::list},
    {"cluster.routing.allocation.require.*", takes::list},
    {"cluster.routing.allocation.awareness.attributes", takes::list},
    {"cluster.routing.allocation.awareness.force.*.values", takes::list},
    {"cluster.routing.allocation.total_shards_per_node", takes::from(-1), "-1"},
    {"cluster.routing.allocation.disk.threshold_enabled", takes::flag, "true"},
    {"cluster.routing.allocation.disk.watermark.low", takes::text, "85%"},
    {"cluster.routing.allocation.disk.watermark.high", takes::text, "90%"},
    {"cluster.routing.allocation.disk.watermark.flood_stage", takes::text, "95%"},
    {"cluster.info.update.interval", takes::positive_duration, "30s"},
};

}  // namespace

const SettingRegistry& cluster_settings() {
  static const SettingRegistry registry(cluster_setting_table, inert_options(OptionPlace::cluster_setting));
  return registry;
}

void check_node_settings(const Settings& settings) {
  for (const auto& [name, value] : settings.values) {
    const Setting* setting = cluster_settings().find(name);
    if (setting == nullptr) throw settings_error("unknown setting [{}]", name);
    setting->check(name, value);
  }
  check_watermarks(settings);
}

void check_cluster_update(const Settings& update, const Settings& held, std::string_view scope) {
  for (const auto& [name, value] : update.values) {
    if (value.is_null() && (is_glob(name) || held.find(name) != nullptr)) continue;
    const Setting* setting = cluster_settings().find(name);
    if (setting == nullptr) throw settings_error("{} setting [{}], not recognized", scope, name);
    if (setting->change == at_start) throw settings_error("{} setting [{}], not dynamically updateable", scope, name);
    // Every node holds it, and each change of the state copies it.
    constexpr std::size_t longest = 1 << 20;
    if (name.size() + value.dump().size() > longest)
      throw settings_error("{} setting [{}] is longer than [{}] bytes", scope, name, longest);
    setting->check(name, value);
  }
}

std::size_t memory_setting(const Settings& settings, std::string_view name) {
  const std::string text = settings.text(name).value_or(std::string(cluster_settings().find(name)->fallback));
  if (!text.ends_with('%')) return parse_byte_size(text, name);
  const double percent = parse_number<double>(text.substr(0, text.size() - 1)).value_or(0);
  return static_cast<std::size_t>(static_cast<double>(usable_memory_bytes()) * percent / 100);
}

}  // namespace troupe
