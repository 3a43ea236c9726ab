#include "http/api/lacking_endpoints.hpp"

namespace troupe {

std::span<const std::string_view> lacking_endpoints() {
  static constexpr std::string_view paths[] = {
      // Documents and searches.
      "/_bulk/stream", "/{index}/_bulk/stream", "/{index}/ingestion", "/_search/pipeline",
      "/_scripts/painless/_context",
      // Indices and snapshots.
      "/_data_stream/_modify", "/_open", "/_close", "/{index}/_clone", "/{index}/_shrink", "/{index}/_split",
      "/{index}/_scale", "/{index}/_setting", "/{index}/_tier", "/_tier", "/_flush/synced", "/{index}/_flush/synced",
      "/_upgrade", "/{index}/_upgrade", "/_dangling", "/_remotestore", "/_filecache",
      "/_snapshot/{repository}/{snapshot}/_clone", "/_snapshot/{repository}/{snapshot}/{index}/_status",

      // The cluster and its nodes.
      "/_cluster/decommission", "/_cluster/nodes", "/_cluster/routing", "/_cluster/voting_config_exclusions",
      "/_nodes/hot_threads", "/_nodes/{node_id}/hot_threads", "/_nodes/hotthreads", "/_nodes/{node_id}/hotthreads",
      "/_nodes/usage", "/_nodes/{node_id}/usage", "/_nodes/reload_secure_settings",
      "/_nodes/{node_id}/reload_secure_settings", "/_cat/segment_replication", "/_list", "/_wlm", "/_rules",
      "/_extensions",

      // Plugins.
      "/_plugins", "/_opendistro", "/_opensearch_dashboards", "/_insights", "/_ltr", "/{index}/_ltr",

      // Elasticsearch's own, for which shippers and clients probe.
      "/_async_search", "/_ccr", "/_enrich", "/_eql", "/_features", "/_health_report", "/_ilm", "/_inference",
      "/_license", "/_logstash", "/_migration", "/_ml", "/_monitoring", "/_pit", "/_query", "/_rollup", "/_security",
      "/_slm", "/_sql", "/_ssl", "/_synonyms", "/_transform", "/_watcher", "/_xpack"};
  return paths;
}

}  // namespace troupe
