#include "base/pacing.hpp"
#include "search/query/exact/field_query.hpp"
#include "search/query/parsers.hpp"

namespace troupe {

QueryPtr parse_ids_query(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "ids");
  Json::Array ids;
  if (const Json* values = fields.take("values")) {
    for (std::string& id : paced(values->as_strings())) push_paced(ids, std::move(id));
  }
  return finish_field_query(
      fields, std::string(meta_field::id),
      [ids = std::move(ids)](const SearchedField& field, Scoring scoring) { return field.any_value(ids, scoring); });
}

}  // namespace troupe
