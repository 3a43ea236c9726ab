// The queries match, match_phrase, match_phrase_prefix and match_bool_prefix.

#include "search/query/exact/field_query.hpp"
#include "search/query/parsers.hpp"
#include "search/query/text/text_matcher.hpp"

namespace troupe {
namespace {

QueryPtr parse_match_of_kind(const Json& body, std::string_view name, MatchOptions::Kind kind) {
  using Kind = MatchOptions::Kind;
  FieldClause clause(body, name);
  JsonFields& fields = clause.options();
  const Json& text = clause.value("query");
  MatchOptions options{kind, name};
  options.take_analysis(fields);
  if (kind == Kind::words || kind == Kind::bool_prefix) {
    options.take_words(fields);
    options.take_fuzzy(fields);
  } else {
    options.slop = take_count(fields, "slop", 0);
  }
  if (kind == Kind::phrase_prefix || kind == Kind::bool_prefix) options.take_completions(fields);
  return finish_field_query(fields, clause.field(),
                            [text, options = std::move(options)](const SearchedField& field, Scoring scoring) {
                              return options.or_without_terms(
                                  TextMatcher(field, options).weigh(text, scoring).close(options.minimum), scoring);
                            });
}

}  // namespace

QueryPtr parse_match_query(const Json& body, ParseContext& /*context*/) {
  return parse_match_of_kind(body, "match", MatchOptions::Kind::words);
}

QueryPtr parse_match_phrase_query(const Json& body, ParseContext& /*context*/) {
  return parse_match_of_kind(body, "match_phrase", MatchOptions::Kind::phrase);
}

QueryPtr parse_match_phrase_prefix_query(const Json& body, ParseContext& /*context*/) {
  return parse_match_of_kind(body, "match_phrase_prefix", MatchOptions::Kind::phrase_prefix);
}

QueryPtr parse_match_bool_prefix_query(const Json& body, ParseContext& /*context*/) {
  return parse_match_of_kind(body, "match_bool_prefix", MatchOptions::Kind::bool_prefix);
}

}  // namespace troupe
