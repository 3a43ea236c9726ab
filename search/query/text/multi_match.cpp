#include "search/query/parsers.hpp"
#include "search/query/text/multi_field.hpp"

namespace troupe {

QueryPtr parse_multi_match_query(const Json& body, ParseContext& /*context*/) {
  using Kind = MatchOptions::Kind;
  JsonFields fields(body, "multi_match");
  const Json* text = fields.take("query");
  if (text == nullptr || !text->is_scalar()) throw parsing_error("No text specified for multi_match query");
  MatchOptions options{.owner = "multi_match"};
  const MultiMatchType type = MultiMatchType::take(fields, options);
  options.take_analysis(fields);
  options.take_words(fields);
  options.take_fuzzy(fields);
  options.take_completions(fields);
  options.slop = take_count(fields, "slop", 0);
  if (options.is_fuzzy && (type.by_word || options.kind == Kind::phrase || options.kind == Kind::phrase_prefix)) {
    throw parsing_error("Fuzziness not allowed for type [{}]", fields.require("type").string());
  }
  if (options.kind == Kind::bool_prefix && (options.slop > 0 || body.find("cutoff_frequency") != nullptr)) {
    throw parsing_error("[{}] not allowed for type [bool_prefix]", options.slop > 0 ? "slop" : "cutoff_frequency");
  }
  return finish_query(
      fields, [text = *text, type, options, named = FieldList::take(fields)](ShardContext& shard, Scoring scoring) {
        const FieldList list = named.or_default(shard);
        MatchOptions own = options;
        own.lenient = options.lenient.value_or(list.names_all());
        return own.or_without_terms(match_fields(list.resolve(shard), text, type, own, own.minimum, scoring).close(),
                                    scoring);
      });
}

}  // namespace troupe
