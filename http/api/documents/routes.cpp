#include "http/api/routes.hpp"

#include "http/api/documents/handlers.hpp"
#include "search/query/syntax/uri_query.hpp"

namespace troupe {

void add_document_routes(Routes& routes) {
  const std::string write = "refresh,timeout,wait_for_active_shards,";
  const std::string versions = "version,version_type,if_seq_no,if_primary_term,";
  const std::string source = "_source,_source_includes,_source_excludes,";
  const std::string read = source + "routing,preference,realtime,refresh,";
  const std::string index = write + versions + "routing,op_type,pipeline,require_alias";
  const std::string task = write + "wait_for_completion,requests_per_second,scroll,slices,max_docs,";
  const std::string by_query = task + uri_query_params + indices_params + source +
                               "conflicts,scroll_size,routing,preference,search_type,search_timeout,request_cache,sort,"
                               "terminate_after,stats,version,";
  routes.insert(
      routes.end(),
      {
          {"PUT,POST", {"/{index}/_doc/{id}"}, index, handle_index},
          {"POST", {"/{index}/_doc"}, index, handle_index},
          {"PUT,POST", {"/{index}/_create/{id}"}, index, handle_create},
          {"DELETE", {"/{index}/_doc/{id}"}, write + versions + "routing", handle_delete},
          {"POST",
           {"/{index}/_update/{id}"},
           write + versions + source + "routing,retry_on_conflict,require_alias",
           handle_update},
          {"POST,PUT", {"/_bulk", "/{index}/_bulk"}, write + source + "routing,pipeline,require_alias", handle_bulk},
          {"GET,HEAD", {"/{index}/_doc/{id}"}, read + "stored_fields,version,version_type", handle_get},
          {"GET,HEAD", {"/{index}/_source/{id}"}, read + "version,version_type", handle_get_source},
          {"GET,POST", {"/_mget", "/{index}/_mget"}, read + "stored_fields", handle_mget},
          {"POST", {"/{index}/_delete_by_query"}, by_query, handle_delete_by_query},
          {"POST", {"/{index}/_update_by_query"}, by_query + "pipeline", handle_update_by_query},
          {"POST", {"/_reindex"}, task + "require_alias", handle_reindex},
      });
}

}  // namespace troupe
