#include "search/query/syntax/uri_query.hpp"

#include "base/error.hpp"

namespace troupe {

Json uri_query(const std::function<std::optional<std::string>(std::string_view)>& param) {
  const std::optional<std::string> text = param("q");
  for (const char* name : {"df", "analyzer", "default_operator", "lenient", "analyze_wildcard"}) {
    if (!text && param(name)) throw illegal_argument("the parameter [{}] needs [q]", name);
  }
  if (!text) return {};
  Json body = Json::object({{"query", *text}});
  if (const auto field = param("df")) body["default_field"] = *field;
  for (const char* name : {"analyzer", "default_operator"}) {
    if (const auto value = param(name)) body[name] = *value;
  }
  for (const char* name : {"lenient", "analyze_wildcard"}) {
    if (const auto value = param(name)) body[name] = value->empty() || Json(*value).as_bool();
  }
  return Json::object({{"query_string", std::move(body)}});
}

}  // namespace troupe
