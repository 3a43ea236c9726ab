#include "http/api/search/search_params.hpp"

#include "base/units.hpp"
#include "search/query/syntax/uri_query.hpp"

namespace troupe {
namespace {

Json list_param(const Request& request, std::string_view name) {
  const std::vector<std::string> items = request.list(name);
  return Json::Array(items.begin(), items.end());
}

void add_source_params(const Request& request, Json& body) {
  const auto source = request.param("_source");
  if (!source && !request.param("_source_includes") && !request.param("_source_excludes")) return;
  if (source == "false") {
    body["_source"] = false;
    return;
  }
  const bool lists_fields = source && source != "true" && !request.param("_source_includes");
  body["_source"] = Json::object({{"includes", list_param(request, lists_fields ? "_source" : "_source_includes")},
                                  {"excludes", list_param(request, "_source_excludes")}});
}

/// Appends to a member that may be absent, one item or an array.
void append_item(Json& list, Json item) {
  if (!list.is_null() && !list.is_array()) list = Json::array({list});
  list.push_back(std::move(item));
}

void add_suggest_params(const Request& request, Json& body) {
  const auto field = request.param("suggest_field");
  for (const char* name : {"suggest_text", "suggest_mode", "suggest_size"}) {
    if (!field && request.param(name)) throw illegal_argument("the parameter [{}] needs [suggest_field]", name);
  }
  if (!field) return;
  const Json term = Json::object({{"field", *field},
                                  {"size", request.integer("suggest_size").value_or(5)},
                                  {"suggest_mode", request.param("suggest_mode").value_or("missing")}});
  const std::string text = request.param("suggest_text").value_or(std::string(request.text("q")));
  body["suggest"] = Json::object({{*field, Json::object({{"text", text}, {"term", term}})}});
}

}  // namespace

ParamSource params_of(const Request& request) {
  return [&request](std::string_view name) { return request.param(name); };
}

void read_search_options(const ParamSource& param, SearchOptions& options) {
  const auto read_flag = [&](std::string_view name, auto& flag) {
    if (const auto text = param(name)) flag = text->empty() || Json(*text).as_bool();
  };
  const auto read_count = [&](std::string_view name, std::string_view label, std::int32_t least, auto& count) {
    const auto text = param(name);
    if (text && Json(*text).as_int() < least) throw illegal_argument("{} must be >= {}", label, least);
    if (text) count = Json(*text).as_int();
  };
  if (const auto type = param("search_type")) {
    options.global_statistics = type == "dfs_query_then_fetch";
    if (!options.global_statistics && type != "query_then_fetch")
      throw illegal_argument("No search type for [{}]", *type);
  }
  read_flag("typed_keys", options.typed_keys);
  read_flag("rest_total_hits_as_int", options.total_as_number);
  read_flag("allow_partial_search_results", options.allow_partial_results);
  read_flag("request_cache", options.request_cache);
  read_flag("phase_took", options.phase_took);
  read_flag("shard_bounds", options.bounds);
  read_count("max_concurrent_shard_requests", "maxConcurrentShardRequests", 1, options.max_concurrent_shard_requests);
  read_count("pre_filter_shard_size", "preFilterShardSize", 1, options.pre_filter_shard_size);
  read_count("batched_reduce_size", "batchedReduceSize", 2, options.batched_reduce_size);
  if (const auto text = param("cancel_after_time_interval"))
    options.cancel_after = parse_duration(*text, "cancel_after_time_interval");
}

Json read_search_body(const Request& request) {
  Json body = request.json();
  return with_body_params(request, body.is_null() ? Json::object() : std::move(body));
}

Json with_body_params(const Request& request, Json body) {
  if (!body.is_object()) throw parsing_error("Expected [START_OBJECT] but found [{}]", body.token_name());
  if (Json query = uri_query(params_of(request)); !query.is_null()) body["query"] = std::move(query);
  for (const std::string_view name : {"from", "size", "timeout", "terminate_after"}) {
    if (auto text = request.param(name)) body[name] = std::move(*text);
  }
  for (const std::string_view name : {"explain", "version", "seq_no_primary_term", "track_scores", "track_total_hits",
                                      "include_named_queries_score"}) {
    if (auto text = request.param(name)) body[name] = text->empty() ? Json(true) : Json(std::move(*text));
  }
  for (const std::string_view name : {"stats", "stored_fields"}) {
    if (request.param(name)) body[name] = list_param(request, name);
  }
  for (const std::string& field : request.list("docvalue_fields")) append_item(body["docvalue_fields"], field);
  for (const std::string& key : request.list("sort")) {
    const std::size_t colon = key.rfind(':');
    append_item(body["sort"],
                colon == std::string::npos ? Json(key) : Json::object({{key.substr(0, colon), key.substr(colon + 1)}}));
  }
  add_source_params(request, body);
  add_suggest_params(request, body);
  return body;
}

ShardChoice read_shard_choice(const Request& request) {
  return {std::string(request.text("index")), request.indices_options(), std::string(request.text("routing")),
          std::string(request.text("preference"))};
}

}  // namespace troupe
