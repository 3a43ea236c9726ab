#include "http/api/inspect/inspection.hpp"

#include "search/query/syntax/uri_query.hpp"

namespace troupe {

Json inspected_query(const Request& request) {
  const Json body = request.json();
  if (body.is_null()) return uri_query([&](std::string_view name) { return request.param(name); });
  for (const JsonMember& member : body.members()) {
    if (member.key != "query") throw parsing_error("request does not support [{}]", member.key);
  }
  return body.members().empty() ? Json() : body.members()[0].value;
}

}  // namespace troupe
