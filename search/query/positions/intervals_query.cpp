#include <algorithm>

#include "search/query/exact/field_query.hpp"
#include "search/query/parsers.hpp"
#include "search/query/positions/intervals.hpp"
#include "search/query/text/phrase.hpp"
#include "search/script/variable_script.hpp"

namespace troupe {
namespace {

/// Makes a parsed rule for the query's field on one shard.
using IntervalBinder = std::function<StretchRule(const SearchedField&)>;

IntervalBinder parse_interval_rule(const Json& json, ParseContext& context);

/// How the parts of a rule have to lie.
struct IntervalLayout {
  explicit IntervalLayout(JsonFields& fields) : max_gaps(fields.take_int("max_gaps").value_or(-1)) {
    order = static_cast<IntervalOrder>(take_choice(fields, "mode", {"unordered", "ordered", "unordered_no_overlap"}));
    if (const std::optional<bool> ordered = fields.take_bool("ordered"))
      order = *ordered ? IntervalOrder::ordered : IntervalOrder::unordered;
  }

  IntervalOrder order = IntervalOrder::unordered;
  std::int32_t max_gaps = -1;
};

/// The options `use_field` and `analyzer` of a rule that holds text.
class IntervalText {
 public:
  explicit IntervalText(JsonFields& fields)
      : use_field_(fields.take_string("use_field")), analyzer_(fields.take_string("analyzer")) {}

  SearchedField field(const SearchedField& own) const {
    const std::optional<SearchedField> field = use_field_ ? SearchedField::find(own.shard(), *use_field_) : own;
    if (!field) throw illegal_argument("[use_field] names the unmapped field [{}]", *use_field_);
    require_positions(*field, "interval");
    return *field;
  }

  const Analyzer& analyzer(const SearchedField& field) const {
    const Analyzer* analyzer =
        analyzer_ ? field.shard().mapping().analyzer(*analyzer_) : field.type().search_analyzer();
    if (analyzer == nullptr) throw query_shard_error("[intervals] analyzer [{}] not found", analyzer_.value_or(""));
    return *analyzer;
  }

 private:
  std::optional<std::string> use_field_;
  std::optional<std::string> analyzer_;
};

StretchRule interval_of_tokens(const SearchedField& field, Tokens tokens, IntervalOrder order, std::int32_t max_gaps) {
  std::vector<StretchRule> rules;
  std::uint32_t end = 0;
  for (const Tokens part : split_tokens(tokens)) {
    std::vector<StretchRule> readings;
    if (has_side_paths(part)) {
      for_each_reading(part, [&](Reading reading) {
        readings.push_back(interval_padded(interval_of_tokens(field, reading.words, IntervalOrder::ordered, 0), 0,
                                           static_cast<std::int32_t>(reading.length - end_position(reading.words))));
      });
    } else {
      count_clauses(field.shard(), part.size());
      for (const Token& token : part) readings.push_back(StretchRule::of_terms(field.type(), {token.term}));
    }
    const std::uint32_t removed = part[0].position - std::exchange(end, end_position(part));
    rules.push_back(interval_padded(interval_any_of(std::move(readings)), static_cast<std::int32_t>(removed)));
  }
  return interval_all_of(field.shard(), std::move(rules), order, max_gaps);
}

IntervalBinder parse_interval_match(JsonFields& fields) {
  return [query = fields.require("query").as_string(), layout = IntervalLayout(fields),
          text = IntervalText(fields)](const SearchedField& own) {
    const SearchedField field = text.field(own);
    // A path is a phrase, but the words of a shingle may lie as far apart as the rule allows.
    std::vector<Token> tokens = query_tokens(text.analyzer(field), query, Overlaps::as_paths_unless_shingles);
    // A single word stands alone, whatever was removed before it.
    if (tokens.size() == 1) tokens[0].position = 0;
    return interval_of_tokens(field, tokens, layout.order, layout.max_gaps);
  };
}

/// `expand` makes the terms from the normalised value of the member `key`.
IntervalBinder parse_interval_terms(JsonFields& fields, std::string_view key, std::string_view signs,
                                    std::function<TermExpansion(const SearchedField&, const std::string&)> expand) {
  const std::string pattern = fields.require(key).as_string();
  return [pattern, shown = fmt::format("{}({})", fields.owner(), pattern), signs, text = IntervalText(fields),
          expand = std::move(expand)](const SearchedField& own) {
    const SearchedField field = text.field(own);
    const TermExpansion terms = expand(field, normalize_pattern(&text.analyzer(field), pattern, signs));
    StretchRule rule =
        StretchRule::of_terms(field.type(), terms.best_terms(field.shard(), field.type(), UINT32_MAX), shown);
    count_clauses(field.shard(), rule.terms.size());
    return rule;
  };
}

IntervalBinder parse_interval_expansion(std::string_view kind, JsonFields& fields) {
  if (kind == "prefix") {
    return parse_interval_terms(fields, "prefix", "", [](const SearchedField&, const std::string& prefix) {
      return TermExpansion(prefix_pattern(prefix));
    });
  }
  if (kind == "fuzzy") {
    const Json* json = fields.take("fuzziness");
    return parse_interval_terms(
        fields, "term", "",
        [fuzziness = json != nullptr ? Fuzziness::parse(*json) : Fuzziness(),
         fixed = take_count(fields, "prefix_length", 0),
         transpositions = fields.take_bool("transpositions").value_or(true)](const SearchedField&,
                                                                             const std::string& word) {
          return TermExpansion(FuzzyTerms(word, fuzziness.edits_for(word), fixed, transpositions));
        });
  }
  if (kind == "wildcard") {
    return parse_interval_terms(fields, "pattern", "*?", [](const SearchedField&, const std::string& pattern) {
      return TermExpansion(wildcard_pattern(pattern));
    });
  }
  if (kind != "regexp")
    throw parsing_error(
        "Unknown interval type [{}], expecting one of [match, any_of, all_of, prefix, wildcard, regexp, fuzzy]", kind);
  const int flags =
      fields.take_int("flags_value").value_or(RegexpFlags::parse(fields.take_string("flags").value_or("")));
  // Unlike the others, a regular expression is taken as it is.
  return parse_interval_terms(fields, "pattern", "",
                              [flags, pattern = fields.require("pattern").as_string(),
                               ignore_case = fields.take_bool("case_insensitive").value_or(false)](
                                  const SearchedField& field, const std::string&) {
                                check_regexp_length(field.shard(), pattern);
                                return TermExpansion(regexp_pattern(pattern, flags, ignore_case));
                              });
}

/// A rule fails if it stands for more terms than its `max_expansions`.
IntervalBinder with_expansion_limit(IntervalBinder binder, std::uint32_t limit) {
  return [binder = std::move(binder), limit](const SearchedField& field) {
    StretchRule rule = binder(field);
    if (rule.terms.size() > limit) throw illegal_argument("the pattern expanded to too many terms (limit {})", limit);
    return rule;
  };
}

IntervalBinder parse_interval_group(JsonFields& fields, bool all, ParseContext& context) {
  std::vector<IntervalBinder> parts;
  for (const Json& part : fields.require("intervals").items()) parts.push_back(parse_interval_rule(part, context));
  return [parts = std::move(parts),
          layout = all ? std::optional(IntervalLayout(fields)) : std::nullopt](const SearchedField& field) {
    std::vector<StretchRule> rules;
    rules.reserve(parts.size());
    for (const IntervalBinder& part : parts) rules.push_back(part(field));
    return layout ? interval_all_of(field.shard(), std::move(rules), layout->order, layout->max_gaps)
                  : interval_any_of(std::move(rules));
  };
}

IntervalBinder parse_interval_filter(IntervalBinder source, const Json& json, ParseContext& context) {
  if (json.members().size() != 1) throw parsing_error("[filter] of an interval rule requires exactly one member");
  const JsonMember& filter = json.members()[0];
  if (filter.key == "script") {
    return [source = std::move(source),
            script = Script::parse(filter.value, context, ScriptUse::interval)](const SearchedField& field) {
      return interval_filter(script.describe(), source(field),
                             [run = std::make_shared<VariableScript>(script)](const Stretch& stretch) {
                               return run->accepts_interval(stretch.start, stretch.end - 1, stretch.gaps);
                             });
    };
  }
  static constexpr std::string_view relations[] = {"containing", "contained_by", "overlapping", "before", "after"};
  const bool negated = filter.key.starts_with("not_");
  const auto* known = std::end(relations) - (negated ? 2 : 0);
  const auto* found = std::find(std::begin(relations), known, filter.key.substr(negated ? 4 : 0));
  if (found == known) throw illegal_argument("Unknown filter type [{}]", filter.key);
  const auto relation = static_cast<StretchRelation>(found - std::begin(relations));
  return [source = std::move(source), relation, negated,
          other = parse_interval_rule(filter.value, context)](const SearchedField& field) {
    return interval_filter(field.shard(), source(field), relation, negated, other(field));
  };
}

IntervalBinder parse_named_interval_rule(const JsonMember& rule, ParseContext& context) {
  JsonFields fields(rule.value, rule.key);
  IntervalBinder binder;
  if (rule.key == "match" || rule.key == "all_of" || rule.key == "any_of") {
    binder = rule.key == "match" ? parse_interval_match(fields)
                                 : parse_interval_group(fields, rule.key == "all_of", context);
    if (const Json* filter = fields.take("filter")) binder = parse_interval_filter(std::move(binder), *filter, context);
  } else {
    binder = with_expansion_limit(parse_interval_expansion(rule.key, fields),
                                  take_count(fields, "max_expansions", UINT32_MAX, 1));
  }
  fields.finish();
  return binder;
}

IntervalBinder parse_interval_rule(const Json& json, ParseContext& context) {
  if (json.members().size() != 1) throw parsing_error("an interval rule requires exactly one member");
  return parse_named_interval_rule(json.members()[0], context);
}

}  // namespace

QueryPtr parse_intervals_query(const Json& body, ParseContext& context) {
  FieldClause clause(body, "intervals");
  const JsonMember* rule = nullptr;
  for (const JsonMember& member : body.members()[0].value.members()) {
    if (member.key == "boost" || member.key == "_name") continue;
    if (rule != nullptr)
      throw parsing_error("Only one interval rule can be specified, found [{}] and [{}]", rule->key, member.key);
    rule = &member;
  }
  if (rule == nullptr) throw parsing_error("Missing intervals from interval query definition");
  clause.options().take(rule->key);
  return finish_field_query(
      clause.options(), clause.field(),
      [binder = parse_named_interval_rule(*rule, context)](const SearchedField& field, Scoring scoring) {
        return interval_weight(field.shard(), binder(field), scoring.boost);
      });
}

}  // namespace troupe
