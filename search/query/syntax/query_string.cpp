#include <algorithm>

#include "base/number_text.hpp"
#include "search/query/parsers.hpp"
#include "search/query/syntax/query_string_syntax.hpp"
#include "search/query/syntax/typed_text.hpp"

namespace troupe {
namespace {

struct QueryStringOptions : TypedTextOptions {
  /// The field of clauses that name none, if the query gives it as `default_field`.
  std::optional<std::string> default_field;
  std::optional<std::string> time_zone;
  bool allow_leading_wildcard = true;
};

/// Weighs the clauses of a query string on one shard.
class QueryStringWeigher {
 public:
  QueryStringWeigher(ShardContext& shard, const QueryStringOptions& options)
      : shard_(shard), options_(options), text_(shard, options) {}

  /// `field` is that of the groups around the clause, or null.
  OpenWeight weigh(const SyntaxClause& clause, const std::string* field, Scoring scoring) {
    if (clause.field) field = &*clause.field;
    scoring = scoring.boosted(clause.boost);
    if (clause.kind == Kind::group) return group(clause, field, scoring);
    if (field == nullptr) return leaf(clause, nullptr, options_.default_field.value_or(""), scoring);
    if (*field == "_exists_")
      return any_field_exists(shard_, clause.text + (clause.kind == Kind::prefix ? "*" : ""), scoring.boost);
    const FieldList named(*field);
    return leaf(clause, &named, *field, scoring);
  }

 private:
  using Kind = SyntaxClause::Kind;
  using Conjunction = SyntaxClause::Conjunction;
  using Modifier = SyntaxClause::Modifier;
  using Occurrence = std::vector<WeightPtr> BoolClauses::*;

  OpenWeight group(const SyntaxClause& group, const std::string* field, Scoring scoring) {
    if (group.clauses.size() == 1 && group.clauses[0].modifier == Modifier::none)
      return weigh(group.clauses[0], field, scoring);
    const bool all_by_default = options_.match.require_all;
    std::vector<std::pair<WeightPtr, Occurrence>> parts;
    for (const SyntaxClause& clause : group.clauses) {
      // AND and OR also bind the clause before them, and have no precedence over each other.
      if (!parts.empty() && parts.back().second != &BoolClauses::must_not) {
        if (clause.conjunction == Conjunction::all) parts.back().second = &BoolClauses::must;
        if (clause.conjunction == Conjunction::any && all_by_default) parts.back().second = &BoolClauses::should;
      }
      const bool prohibited = clause.modifier == Modifier::prohibited;
      const bool required = all_by_default
                                ? clause.conjunction != Conjunction::any
                                : clause.conjunction == Conjunction::all || clause.modifier == Modifier::required;
      const Occurrence occurrence = prohibited ? &BoolClauses::must_not
                                    : required ? &BoolClauses::must
                                               : &BoolClauses::should;
      OpenWeight part = weigh(clause, field, prohibited ? Scoring::none() : scoring);
      if (clause.kind == Kind::words && part.clauses() != nullptr) {
        for (WeightPtr& word : part.clauses()->*occurrence) parts.emplace_back(std::move(word), occurrence);
      } else if (!part.empty()) {
        parts.emplace_back(std::move(part).close(), occurrence);
      }
    }
    if (parts.empty()) return {};
    BoolClauses clauses;
    for (auto& [weight, occurrence] : parts) (clauses.*occurrence).push_back(std::move(weight));
    if (clauses.must_not.size() == parts.size()) clauses.filter.push_back(all_weight(1));
    return clauses;
  }

  /// `name` is the clause's field, or empty if it is searched in a list of them.
  OpenWeight leaf(const SyntaxClause& clause, const FieldList* fields, const std::string& name, Scoring scoring) {
    switch (clause.kind) {
      case Kind::phrase:
        return text_.phrase(fields, clause.text, slop_of(clause), scoring);
      case Kind::prefix:
        return text_.prefix(fields, clause.text, scoring);
      case Kind::wildcard:
        return wildcard(clause.text, fields, name, scoring);
      case Kind::regexp:
        check_regexp_length(shard_, clause.text);
        return text_.each_field(fields, scoring, [&](const SearchedField& field, Scoring own) {
          return field.regexp(normalize_pattern(text_.normalizer(field), clause.text, ""), options_.patterns, own);
        });
      case Kind::range:
        return range(clause, fields, scoring);
      default:
        return words(clause, fields, name, scoring);
    }
  }

  std::uint32_t slop_of(const SyntaxClause& clause) const {
    const std::optional<float> slop = clause.tilde ? parse_number<float>(*clause.tilde) : std::nullopt;
    return slop && *slop >= 0 ? static_cast<std::uint32_t>(std::min(*slop, 1e9F)) : options_.match.slop;
  }

  OpenWeight words(const SyntaxClause& clause, const FieldList* fields, const std::string& name, Scoring scoring) {
    const std::string& text = clause.text;
    if (clause.tilde) {
      return text_.fuzzy(fields, text,
                         clause.tilde->empty() ? options_.match.fuzzy.fuzziness : Fuzziness::parse(*clause.tilde),
                         scoring);
    }
    if (name.empty()) return text_.words(fields, text, scoring);
    if (text.size() > 1 && (text[0] == '<' || text[0] == '>')) {
      const bool included = text.size() > 2 && text[1] == '=';
      SyntaxClause compared;
      (text[0] == '>' ? compared.from : compared.to) = text.substr(included ? 2 : 1);
      compared.include_from = compared.include_to = included;
      return range(compared, fields, scoring);
    }
    if (const FieldType* type = options_.time_zone ? shard_.mapping().field(name) : nullptr;
        type != nullptr && type->is_date()) {
      return range({.from = text, .to = text}, fields, scoring);
    }
    return text_.words(fields, text, scoring);
  }

  WeightPtr range(const SyntaxClause& clause, const FieldList* fields, Scoring scoring) {
    return text_.each_field(fields, scoring, [&](const SearchedField& field, Scoring own) {
      const auto end = [&](const std::optional<std::string>& text) {
        return text ? Json(text_.normalize(field, *text)) : Json();
      };
      const RangeSpec range{end(clause.from),  end(clause.to), clause.include_from,
                            clause.include_to, std::nullopt,   options_.time_zone};
      return field.range(range, RangeRelation::intersects, own);
    });
  }

  WeightPtr wildcard(const std::string& pattern, const FieldList* fields, const std::string& name, Scoring scoring) {
    if (pattern == "*") {
      if (name == "*" || (fields == nullptr && text_.searches_all_fields())) return all_weight(scoring.boost);
      if (!name.empty()) return any_field_exists(shard_, name, scoring.boost);
      return text_.each_field(fields, scoring,
                              [](const SearchedField& field, Scoring own) { return field.exists(own.boost); });
    }
    if (!options_.allow_leading_wildcard && (pattern[0] == '*' || pattern[0] == '?')) {
      throw query_shard_error("'*' or '?' not allowed as first character in WildcardQuery");
    }
    return text_.each_field(fields, scoring, [&](const SearchedField& field, Scoring own) {
      return field.wildcard(normalize_pattern(text_.normalizer(field), pattern, "*?"), options_.patterns, own);
    });
  }

  ShardContext& shard_;
  const QueryStringOptions& options_;
  TypedText text_;
};

QueryStringOptions take_query_string_options(JsonFields& fields) {
  QueryStringOptions options;
  options.match.owner = "query_string";
  options.take(fields);
  options.type = MultiMatchType::take(fields, options.match);
  options.phrase_tie_breaker = take_tie_breaker(fields).value_or(0);
  options.default_field = fields.take_string("default_field");
  if (options.default_field) {
    if (!options.fields.empty())
      throw validation_error("cannot use [fields] parameter in conjunction with [default_field]");
    options.fields = FieldList(*options.default_field);
  }
  options.match.slop = take_count(fields, "phrase_slop", 0);
  options.quote_analyzer = fields.take_string("quote_analyzer");
  options.time_zone = fields.take_string("time_zone");
  options.allow_leading_wildcard = fields.take_bool("allow_leading_wildcard").value_or(true);
  options.patterns.rewrite = TermRewrite::take(fields, "rewrite").value_or(TermRewrite{.blended = true});
  options.patterns.max_states = take_count(fields, "max_determinized_states", default_max_states);
  if (!fields.take_bool("enable_position_increments").value_or(true)) {
    throw parsing_error("[query_string] query does not support [enable_position_increments] being false");
  }
  return options;
}

}  // namespace

QueryPtr parse_query_string_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "query_string");
  std::optional<std::string> text = fields.take_string("query");
  if (!text) throw parsing_error("[query_string] must be provided with a [query]");
  check_query_string_length(context.cluster_settings(), *text);
  if (fields.take_bool("escape").value_or(false)) text = escape_query_syntax(*text);
  // As in OpenSearch, it is the shards that fail for bad syntax.
  Result<SyntaxClause> syntax;
  try {
    syntax = parse_query_syntax(*text);
  } catch (const Error& error) {
    syntax = query_shard_error("Failed to parse query [{}]", *text)
                 .caused_by(parse_error("Cannot parse '{}': {}", *text, error.reason));
  }
  return finish_query(fields, [syntax = std::move(syntax), options = take_query_string_options(fields)](
                                  ShardContext& shard, Scoring scoring) {
    if (syntax.error) throw Error(*syntax.error);
    return options.match.or_without_terms(
        QueryStringWeigher(shard, options).weigh(syntax.value, nullptr, scoring).close(options.match.minimum), scoring);
  });
}

}  // namespace troupe
