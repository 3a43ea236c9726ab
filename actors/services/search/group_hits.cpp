#include "actors/services/search/group_hits.hpp"

#include "actors/runtime/job.hpp"
#include "search/sort/key_reader.hpp"

namespace troupe {
namespace {

/// The request's query, within one group.
Json group_query(const SearchRequest& request, const SortValue& group) {
  const std::string& field = request.collapse->field;
  Json clauses = Json::object();
  if (group.index() == 0) {
    clauses["must_not"] = Json::object({{"exists", Json::object({{"field", field}})}});
  } else {
    JsonWriter value;
    write_sort_value(group, value);
    clauses["filter"] = Json::object({{"term", Json::object({{field, Json::parse(value.text())}})}});
  }
  if (request.query != nullptr) clauses["must"] = *request.source.body.find("query");
  return Json::object({{"bool", std::move(clauses)}});
}

std::string search_group(const SearchRequest& request, const std::function<SearchResult(Json)>& search,
                         const SortValue& group) {
  JsonWriter out;
  out.begin_object("inner_hits");
  for (Json body : request.collapse->inner_hits) {
    out.begin_object(body["name"].as_string());
    body.erase("name");
    body.erase("ignore_unmapped");
    if (body.find("size") == nullptr) body["size"] = 3;
    body["query"] = group_query(request, group);
    if (request.post_filter != nullptr) body["post_filter"] = *request.source.body.find("post_filter");
    search(std::move(body)).write_hits(out, request.source.total_as_number);
    out.end_object();
  }
  return out.end_object().take();
}

}  // namespace

void add_group_hits(const SearchRequest& request, const std::function<SearchResult(Json body)>& search,
                    SearchResult& result) {
  if (!request.collapse || request.collapse->inner_hits.empty() || result.hits.empty()) return;
  for (const Json& inner : request.collapse->inner_hits) {
    const Json* const collapse = inner.find("collapse");
    if (collapse != nullptr && collapse->find("inner_hits") != nullptr) {
      throw parsing_error("Invalid token in the inner collapse: a second level takes only [field]");
    }
  }
  constexpr std::size_t most_per_core = 16;
  const auto width =
      std::min<std::size_t>(request.collapse->concurrency, most_per_core * this_job::runtime().loop_count());
  this_job::in_parallel(result.hits.size(), width, [&](std::size_t at) {
    result.hits[at].members += "," + search_group(request, search, result.hits[at].group);
  });
}

}  // namespace troupe
