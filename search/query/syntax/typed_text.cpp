#include "search/query/syntax/typed_text.hpp"

#include "search/query/text/text_matcher.hpp"

namespace troupe {

void TypedTextOptions::take(JsonFields& options) {
  match.analyzer = options.take_string("analyzer");
  match.lenient = options.take_bool("lenient");
  match.take_words(options, "default_operator");
  match.take_fuzzy(options, "fuzzy_");
  // `fuzziness` only says what a bare `~` means.
  match.is_fuzzy = false;
  fields = FieldList::take(options);
  quote_field_suffix = options.take_string("quote_field_suffix").value_or("");
  analyze_wildcard = options.take_bool("analyze_wildcard").value_or(false);
}

TypedText::TypedText(ShardContext& shard, const TypedTextOptions& options)
    : shard_(shard), options_(options), match_(options.match), own_list_(options.fields.or_default(shard)) {
  if (!match_.lenient)
    match_.lenient = own_list_.names_all() || shard.index().settings.flag("index.query_string.lenient", false);
  match_.named_analyzer(shard);
}

const BoostedFields& TypedText::resolve(const FieldList* fields) {
  if (fields != nullptr) return other_fields_ = fields->resolve(shard_);
  if (!own_fields_) own_fields_ = own_list_.resolve(shard_);
  return *own_fields_;
}

const Analyzer* TypedText::normalizer(const SearchedField& field) const {
  const Analyzer* named = match_.named_analyzer(shard_);
  return named != nullptr ? named : field.type().search_analyzer();
}

std::string TypedText::normalize(const SearchedField& field, std::string_view text) const {
  const Analyzer* analyzer = field.holds_strings() ? normalizer(field) : nullptr;
  return analyzer == nullptr ? std::string(text) : analyzer->normalize(text);
}

OpenWeight TypedText::words(const FieldList* fields, const std::string& text, Scoring scoring) {
  return match_fields(resolve(fields), text, options_.type, match_, {}, scoring);
}

WeightPtr TypedText::phrase(const FieldList* fields, const std::string& text, std::uint32_t slop, Scoring scoring) {
  MatchOptions quoted = match_;
  quoted.kind = MatchOptions::Kind::phrase;
  quoted.slop = slop;
  if (options_.quote_analyzer) quoted.analyzer = options_.quote_analyzer;
  const BoostedFields targets = (fields != nullptr ? *fields : own_list_).resolve(shard_, options_.quote_field_suffix);
  return match_fields(targets, text, {false, options_.phrase_tie_breaker}, quoted, {}, scoring).close();
}

WeightPtr TypedText::each_field(const FieldList* fields, Scoring scoring,
                                const std::function<WeightPtr(const SearchedField&, Scoring)>& weigh) {
  return best_of_fields(resolve(fields), options_.type.tie_breaker, *match_.lenient, scoring, weigh);
}

WeightPtr TypedText::prefix(const FieldList* fields, const std::string& text, Scoring scoring) {
  return each_field(fields, scoring, [&](const SearchedField& field, Scoring own) {
    if (options_.analyze_wildcard && field.is_text()) return analysed_prefix(field, text, own);
    return field.prefix(normalize(field, text), options_.patterns, own);
  });
}

WeightPtr TypedText::analysed_prefix(const SearchedField& field, const std::string& text, Scoring scoring) const {
  MatchOptions options = match_;
  options.kind = MatchOptions::Kind::starred;
  options.prefix_rewrite = options_.patterns.rewrite;
  return TextMatcher(field, options).weigh(text, scoring).close();
}

WeightPtr TypedText::fuzzy(const FieldList* fields, const std::string& text, const Fuzziness& fuzziness,
                           Scoring scoring) {
  FuzzyOptions options = match_.fuzzy;
  options.fuzziness = fuzziness;
  return each_field(fields, scoring, [&](const SearchedField& field, Scoring own) {
    return field.fuzzy(normalize(field, text), options, own);
  });
}

}  // namespace troupe
