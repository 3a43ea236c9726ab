#include "base/pacing.hpp"
#include "search/query/exact/field_query.hpp"
#include "search/query/exact/roaring_bitmap.hpp"
#include "search/query/parsers.hpp"

namespace troupe {
namespace {

Json::Array look_up_terms(const Json& json, ParseContext& context) {
  JsonFields fields(json, "terms_lookup");
  const Json* query = fields.take("query");
  const TermsLookup lookup{.index = fields.require("index").as_string(),
                           .id = fields.take_string("id"),
                           .query = query != nullptr ? *query : Json(),
                           .routing = fields.take_string("routing").value_or(""),
                           .path = fields.require("path").as_string(),
                           .stored = fields.take_bool("store").value_or(false)};
  fields.finish();
  if (lookup.id.has_value() == (query != nullptr))
    throw illegal_argument("[terms] query lookup element requires specifying either the id or the query.");
  return std::move(context.look_up(lookup).items());
}

QueryPtr finish_bitmap_query(JsonFields& fields, const std::string& name, const Json::Array& values) {
  if (values.size() > 1) {
    throw illegal_argument(
        "Invalid value for bitmap type: Expected a single-element array with a base64 encoded serialized bitmap.");
  }
  std::vector<ValueBounds> runs = values.empty() ? std::vector<ValueBounds>() : read_roaring_bitmap(values[0].string());
  return finish_field_query(fields, name, [runs = std::move(runs)](const SearchedField& field, Scoring scoring) {
    if (field.type().type_name() != "integer") {
      throw illegal_argument("Field [{}] of type [{}] does not support bitmap queries", field.name(),
                             field.type().type_name());
    }
    field.type().require_searchable();
    count_clauses(field.shard());
    return runs.empty() ? none_weight("no terms")
                        : number_weight(field.shard(), field.name(), runs, scoring.boost, field.name() + ":bitmap");
  });
}

}  // namespace

QueryPtr parse_terms_query(const Json& body, ParseContext& context) {
  const JsonMember* list = nullptr;
  for (const JsonMember& member : body.members()) {
    if (!member.value.is_array() && !member.value.is_object()) continue;
    if (list != nullptr) throw parsing_error("[terms] query does not support multiple fields");
    list = &member;
  }
  // The field may have the name of an option, such as `boost`.
  Json options = Json::object();
  for (const JsonMember& member : paced(body.members())) {
    if (&member != list) options.members().push_back(member);
  }
  JsonFields fields(options, "terms");
  const bool bitmap = take_choice(fields, "value_type", {"default", "bitmap"}) == 1;
  if (list == nullptr) {
    refuse_leftover(fields);
    throw parsing_error(
        "[terms] query requires a field name, followed by array of terms or a document lookup specification");
  }
  Json::Array values =
      list->value.is_array() ? std::move(Json(list->value).items()) : look_up_terms(list->value, context);
  for (const Json& value : paced(values)) {
    if (!value.is_scalar()) throw parsing_error("No value specified for terms query");
  }
  if (bitmap) return finish_bitmap_query(fields, list->key, values);
  return finish_field_query(
      fields, list->key, [values = std::move(values)](const SearchedField& field, Scoring scoring) {
        const std::int64_t limit = field.shard().index().settings.integer("index.max_terms_count", 65536);
        if (std::ssize(values) > limit) {
          throw illegal_argument(
              "The number of terms [{}] used in the Terms Query request has exceeded the allowed maximum of [{}]. This "
              "maximum can be set by changing the [index.max_terms_count] index level setting.",
              values.size(), limit);
        }
        return field.any_value(values, scoring);
      });
}

}  // namespace troupe
