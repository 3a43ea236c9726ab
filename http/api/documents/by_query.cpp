// `_delete_by_query` and `_update_by_query`.

#include <utility>

#include "http/api/documents/handlers.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/documents/rewrite_request.hpp"
#include "search/query/syntax/uri_query.hpp"

namespace troupe {
namespace {

/// "field" or "field:order", with commas between.
Json sort_of_parameter(const Request& request) {
  Json sort = Json::array();
  for (const std::string& key : request.list("sort")) {
    const std::size_t colon = key.rfind(':');
    sort.push_back(colon == std::string::npos ? Json(key)
                                              : Json::object({{key.substr(0, colon), key.substr(colon + 1)}}));
  }
  return sort;
}

Search search_of_request(const Request& request, Json body) {
  Json query = uri_query([&](std::string_view name) { return request.param(name); });
  if (!query.is_null()) body["query"] = std::move(query);
  if (request.param("sort")) body["sort"] = sort_of_parameter(request);
  if (const auto filter = source_filter_of(request)) body["_source"] = filter->to_json();
  if (const auto size = request.integer("scroll_size")) body["size"] = *size;
  if (const auto most = request.integer("terminate_after")) body["terminate_after"] = *most;
  if (const auto timeout = request.param("search_timeout")) body["timeout"] = *timeout;
  if (request.flag("version", false)) body["version"] = true;
  for (const std::string& group : request.list("stats")) body["stats"].push_back(group);

  Search search{.shards = {std::string(request.text("index")), request.indices_options(),
                           std::string(request.text("routing")), std::string(request.text("preference"))},
                .body = std::move(body)};
  search.options.global_statistics =
      request.one_of("search_type", {"query_then_fetch", "dfs_query_then_fetch"}) != "query_then_fetch";
  if (request.param("request_cache")) search.options.request_cache = request.flag("request_cache", false);
  return search;
}

Response rewrite_by_query(Request& request, Rewrite::Kind kind, std::string_view verb) {
  Json body = request.body().empty() ? Json::object() : request.require_json();
  Rewrite rewrite = read_rewrite(request, kind, body);
  rewrite.destination.pipeline = pipeline_of(request);
  Search& search = rewrite.source = search_of_request(request, std::move(body));
  if (kind == Rewrite::Kind::remove) {
    if (search.body.find("query") == nullptr) throw validation_error("query is missing");
    search.body.erase("_source");
  }
  validate_rewrite_search(search.body);
  rewrite.slices = slice_count_of(request, rewrite);
  std::string description = fmt::format("{}-by-query [{}]", verb, search.shards.indices);
  return respond_with_rewrite(request, fmt::format("indices:data/write/{}/byquery", verb), std::move(description),
                              std::move(rewrite));
}

}  // namespace

Response handle_delete_by_query(Request& request) { return rewrite_by_query(request, Rewrite::Kind::remove, "delete"); }
Response handle_update_by_query(Request& request) { return rewrite_by_query(request, Rewrite::Kind::update, "update"); }

}  // namespace troupe
