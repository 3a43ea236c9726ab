#include "http/server/security/route_rights.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace troupe {
namespace {

struct RightRule {
  RouteRight needed;
  std::string_view methods;
  /// With spaces between. Each also stands for itself after "/{index}".
  std::string_view paths;
};

// List an endpoint as per index only if it reaches indices through actors/cluster/state/index_resolver.hpp alone, in
// the request's own job, and shows nothing else that is private. The first rule that fits counts.
constexpr RightRule right_rules[] = {
    {{Right::read, false},
     "GET,HEAD",
     "/ /{index} /_doc/{id} /_source/{id} /_mapping /_mappings /_mapping/field/{fields} /_settings /_settings/{name} "
     "/_alias /_aliases /_alias/{name} /_stats /_stats/{metric} /_segments /_recovery /_cluster/health "
     "/_cluster/health/{index} /_cat /_cat/indices /_cat/indices/{index} /_cat/shards /_cat/shards/{index} "
     "/_cat/segments /_cat/segments/{index} /_cat/count /_cat/count/{index} /_cat/aliases /_cat/aliases/{name} "
     "/_cat/recovery /_cat/recovery/{index} /_script_context /_script_language /_console /_console/{file} /_ready "
     "/_data_stream /_data_stream/{name} /_data_stream/_stats /_data_stream/{name}/_stats /_resolve/index/{name} "
     "/_ingest/processor/grok"},
    {{Right::read, false},
     "GET,POST",
     "/_search /_count /_msearch /_mget /_field_caps /_search_shards /_explain/{id} /_validate/query /_analyze "
     "/_scripts/painless/_execute /_search/template /_msearch/template /_render/template /_render/template/{id} "
     "/_termvectors /_termvectors/{id} /_mtermvectors /_rank_eval /_ranking "
     "/_plugins/_ism/explain /_plugins/_ism/explain/{index}"},
    {{Right::read, false}, "GET,POST,DELETE", "/_search/scroll /_search/scroll/{scroll_id} /_search/point_in_time"},
    // These search first. Each write then asks for its own right.
    {{Right::read, false}, "POST", "/_reindex /_delete_by_query /_update_by_query"},
    {{Right::write, false}, "PUT,POST,DELETE", "/_doc /_doc/{id} /_create/{id} /_update/{id} /_bulk"},
    {{Right::write, false}, "GET,POST", "/_refresh /_flush"},
    {{Right::admin, false},
     "PUT,POST,DELETE",
     "/{index} /_mapping /_mappings /_settings /_open /_close /_block/{block} /_forcemerge /_cache/clear "
     "/_plugins/_refresh_search_analyzers /_plugins/_refresh_search_analyzers/{index} "
     "/_alias /_aliases /_alias/{name} /_aliases/{name} /{alias}/_rollover /{alias}/_rollover/{new_index} "
     "/_data_stream/{name}"},
    {{Right::read, true},
     "GET",
     "/_prometheus/metrics /_cluster/stats /_nodes/stats /_nodes/stats/{metric} /_nodes/stats/{metric}/{index_metric} "
     "/_nodes/{node_id}/stats /_nodes/{node_id}/stats/{metric} /_nodes/{node_id}/stats/{metric}/{index_metric} "
     "/_tasks /_tasks/{task_id} /_cat/health /_cat/nodes /_cat/allocation /_cat/tasks "
     "/_cat/nodeattrs /_shard_stores /_cluster/pending_tasks /_cat/pending_tasks /_cat/thread_pool "
     "/_cat/thread_pool/{thread_pool_patterns} /_cluster/stats/nodes/{node_id} "
     "/_cluster/stats/{metric}/nodes/{node_id} /_cluster/stats/{metric}/{index_metric}/nodes/{node_id}"},
    {{Right::read, true}, "GET,POST", "/_cluster/allocation/explain"},
};

}  // namespace

RouteRight route_right(std::string_view method, std::string_view path) {
  constexpr std::string_view index_part = "/{index}";
  if (path.size() > index_part.size() && path.starts_with(index_part)) path.remove_prefix(index_part.size());
  const auto lists = [](std::string_view list, char separator, std::string_view item) {
    return std::ranges::count(split_list(list, separator), item) > 0;
  };
  for (const RightRule& rule : right_rules) {
    if (lists(rule.methods, ',', method) && lists(rule.paths, ' ', path)) return rule.needed;
  }
  return {};
}

void admit_caller(Caller caller, RouteRight needed) {
  if (!needed.everywhere) caller.least = needed.right;
  this_job::act_for(std::make_shared<Caller>(std::move(caller)));
  if (needed.everywhere) require_right_everywhere(needed.right);
}

}  // namespace troupe
