#include "http/api/routes.hpp"

#include "http/api/search/endpoints.hpp"
#include "http/api/search/search_params.hpp"
#include "search/query/syntax/uri_query.hpp"

namespace troupe {

void add_search_routes(Routes& routes) {
  const std::string shards = indices_params + "routing,preference,";
  const std::string running = shards + search_option_params + "~ccs_minimize_roundtrips,";
  const std::string single =
      running + uri_query_params + search_body_params + "scroll,~search_pipeline,~verbose_pipeline,phase_took,";
  const std::string multiple = running + "max_concurrent_searches";
  routes.insert(
      routes.end(),
      {{"GET,POST", {"/_search", "/{index}/_search"}, single, handle_search},
       {"GET,POST", {"/_search/template", "/{index}/_search/template"}, single + "profile", handle_search_template},
       {"GET,POST",
        {"/_count", "/{index}/_count"},
        shards + uri_query_params + "min_score,terminate_after",
        handle_count},
       {"GET,POST", {"/_msearch", "/{index}/_msearch"}, multiple, handle_multi_search},
       {"GET,POST", {"/_msearch/template", "/{index}/_msearch/template"}, multiple, handle_multi_search_template},
       {"GET,POST", {"/_render/template", "/_render/template/{id}"}, "", handle_render_template},
       {"GET,POST", {"/_rank_eval", "/{index}/_rank_eval"}, indices_params + "search_type", handle_rank_eval},
       {"GET,POST", {"/{index}/_ranking"}, shards, handle_ranking},
       {"GET,POST",
        {"/_search/scroll", "/_search/scroll/{scroll_id}"},
        "scroll,scroll_id,rest_total_hits_as_int",
        handle_scroll},
       {"DELETE", {"/_search/scroll", "/_search/scroll/{scroll_id}"}, "scroll_id", handle_clear_scroll},
       {"POST",
        {"/{index}/_search/point_in_time"},
        shards + "keep_alive,~allow_partial_pit_creation",
        handle_open_point_in_time},
       {"GET", {"/_search/point_in_time/_all"}, "", handle_list_points_in_time},
       {"DELETE",
        {"/_search/point_in_time"},
        "",
        [](Request& request) { return close_points_in_time(request, false); }},
       {"DELETE", {"/_search/point_in_time/_all"}, "", [](Request& request) {
          return close_points_in_time(request, true);
        }}});
}

}  // namespace troupe
