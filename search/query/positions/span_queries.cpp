#include <algorithm>

#include "search/query/parsers.hpp"
#include "search/query/positions/spans.hpp"
#include "search/query/text/phrase.hpp"

namespace troupe {
namespace {

/// A span query on one shard. Its field is null if it is not mapped.
struct BoundSpan {
  StretchRule rule;
  const FieldType* field;
};

using SpanBinder = std::function<BoundSpan(ShardContext&)>;

/// A span query can be weighed, or be a clause of another.
class SpanQuery final : public Query {
 public:
  SpanQuery(JsonFields& fields, SpanBinder binder) : binder_(std::move(binder)) {
    take_common(fields);
    refuse_leftover(fields);
  }

  static SpanBinder parse_clause(const Json& json, std::string_view owner, ParseContext& context) {
    const QueryPtr query = parse_query(json, context);
    const auto* span = dynamic_cast<const SpanQuery*>(query.get());
    if (span == nullptr) throw parsing_error("[{}] clauses must be of type span query", owner);
    if (span->boost_ != 1)
      throw parsing_error("{} as a nested span clause can't have non-default boost value [{}]", owner, span->boost_);
    if (!span->name_.empty()) throw parsing_error("[{}] does not support [_name] in its clauses", owner);
    return span->binder_;
  }

 private:
  WeightPtr make_weight(ShardContext& shard, Scoring scoring) const override {
    BoundSpan span = binder_(shard);
    // Terms that stand alone are scored by their own field, whichever they pass for.
    const FieldType* scored = span.rule.field != nullptr ? span.rule.field : span.field;
    return span.field == nullptr ? none_weight("unmapped field")
                                 : span_weight(shard, *scored, std::move(span.rule), scoring);
  }

  SpanBinder binder_;
};

using SpanTerms = std::function<StretchRule(const SearchedField&)>;

QueryPtr span_of_terms(JsonFields& fields, const std::string& name, SpanTerms terms) {
  return std::make_shared<SpanQuery>(fields, [name, terms = std::move(terms)](ShardContext& shard) -> BoundSpan {
    const std::optional<SearchedField> field = SearchedField::find(shard, name);
    if (!field) return {span_or({}), nullptr};
    require_positions(*field, "span");
    StretchRule rule = terms(*field);
    count_clauses(shard, rule.terms.size());
    return {std::move(rule), &field->type()};
  });
}

QueryPtr span_of_clauses(JsonFields& fields, std::vector<SpanBinder> clauses,
                         std::function<StretchRule(std::vector<StretchRule>)> join) {
  if (clauses.empty()) throw parsing_error("{} must include [clauses]", fields.owner());
  return std::make_shared<SpanQuery>(fields,
                                     [clauses = std::move(clauses), join = std::move(join)](ShardContext& shard) {
                                       const FieldType* field = nullptr;
                                       std::vector<StretchRule> parts;
                                       for (const SpanBinder& clause : clauses) {
                                         BoundSpan part = clause(shard);
                                         if (field != nullptr && part.field != nullptr && part.field != field)
                                           throw illegal_argument("Clauses must have same field.");
                                         if (part.field != nullptr) field = part.field;
                                         parts.push_back(std::move(part.rule));
                                       }
                                       return BoundSpan{join(std::move(parts)), field};
                                     });
}

/// The clauses under `keys`, of which the first gives the stretches that `combine` chooses from.
QueryPtr filtered_span(JsonFields& fields, std::initializer_list<std::string_view> keys, StretchRule::Needs needs,
                       StretchRule::Combine combine, ParseContext& context) {
  std::vector<SpanBinder> clauses;
  for (const std::string_view key : keys)
    clauses.push_back(SpanQuery::parse_clause(fields.require(key), fields.owner(), context));
  return span_of_clauses(fields, std::move(clauses),
                         [name = fields.owner(), needs, combine = std::move(combine)](std::vector<StretchRule> parts) {
                           return StretchRule::of_parts(name, needs, std::move(parts), combine);
                         });
}

SpanTerms expanded_span_terms(const std::string& kind, FieldClause& clause) {
  JsonFields& options = clause.options();
  const std::string text = clause.value("value", kind).as_string();
  std::optional<TermExpansion> expansion;
  std::uint32_t size = UINT32_MAX;
  bool is_prefix = false;
  if (kind == "fuzzy") {
    const Json* fuzziness = options.take("fuzziness");
    const std::uint32_t edits = (fuzziness != nullptr ? Fuzziness::parse(*fuzziness) : Fuzziness()).edits_for(text);
    expansion.emplace(FuzzyTerms(text, edits, take_count(options, "prefix_length", 0),
                                 options.take_bool("transpositions").value_or(true)));
    size = take_count(options, "max_expansions", FuzzyOptions().max_expansions, 1);
  } else {
    const bool ignore_case = options.take_bool("case_insensitive").value_or(false);
    is_prefix = kind == "prefix" && !ignore_case;
    expansion.emplace(
        kind == "prefix" ? prefix_pattern(text, ignore_case)
        : kind == "wildcard"
            ? wildcard_pattern(text, ignore_case)
            : regexp_pattern(text, RegexpFlags::parse(options.take_string("flags").value_or("")), ignore_case));
  }
  if (const std::optional<TermRewrite> rewrite = TermRewrite::take(options, "rewrite")) size = rewrite->size;
  refuse_leftover(options);
  return [kind, text, is_prefix, expansion = std::move(*expansion), size](const SearchedField& field) {
    if (const std::optional<SearchedField> prefixes = is_prefix ? field.indexed_prefixes(text) : std::nullopt)
      return StretchRule::of_terms(prefixes->type(), {text});
    require_expensive_queries(field.shard(), '[' + kind + "] queries");
    if (kind == "regexp") check_regexp_length(field.shard(), text);
    return StretchRule::of_terms(field.type(), expansion.best_terms(field.shard(), field.type(), size),
                                 fmt::format("{}({})", kind, text));
  };
}

}  // namespace

QueryPtr parse_span_term_query(const Json& body, ParseContext& /*context*/) {
  FieldClause clause(body, "span_term");
  return span_of_terms(clause.options(), clause.field(),
                       [term = clause.value("value", "term").as_string()](const SearchedField& field) {
                         return StretchRule::of_terms(field.type(), {term});
                       });
}

QueryPtr parse_span_multi_query(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "span_multi");
  const Json::Object& match = fields.require("match").members();
  const std::string kind = match.size() == 1 ? match[0].key : "";
  if (kind != "prefix" && kind != "wildcard" && kind != "regexp" && kind != "fuzzy") {
    throw parsing_error("[span_multi] [match] must be a prefix, wildcard, regexp or fuzzy query");
  }
  FieldClause clause(match[0].value, kind);
  return span_of_terms(fields, clause.field(), expanded_span_terms(kind, clause));
}

QueryPtr parse_span_or_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "span_or");
  std::vector<SpanBinder> clauses;
  for (const Json& clause : fields.require("clauses").items())
    clauses.push_back(SpanQuery::parse_clause(clause, fields.owner(), context));
  return span_of_clauses(fields, std::move(clauses), span_or);
}

QueryPtr parse_span_near_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "span_near");
  const std::int32_t slop = fields.take_int("slop").value_or(0);
  const bool in_order = fields.take_bool("in_order").value_or(true);
  std::vector<SpanBinder> clauses;
  std::vector<std::int32_t> spaces{0};
  for (const Json& clause : fields.require("clauses").items()) {
    if (const Json* gap = clause.find("span_gap")) {
      const std::int64_t width = FieldClause(*gap, "span_gap").value("width").as_int();
      spaces.back() = static_cast<std::int32_t>(std::clamp<std::int64_t>(spaces.back() + width, 0, INT32_MAX));
    } else {
      clauses.push_back(SpanQuery::parse_clause(clause, fields.owner(), context));
      spaces.push_back(0);
    }
  }
  const bool has_gaps = std::any_of(spaces.begin(), spaces.end(), [](std::int32_t space) { return space > 0; });
  if (has_gaps && (!in_order || spaces.front() > 0 || spaces.back() > 0)) {
    throw parsing_error("[span_gap] can only stand between two clauses of a [span_near] that is [in_order]");
  }
  return span_of_clauses(fields, std::move(clauses), [=](std::vector<StretchRule> parts) {
    return span_near(std::move(parts), slop, in_order, spaces);
  });
}

QueryPtr parse_span_first_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "span_first");
  const auto keep_early = [end = fields.require("end").as_int()](std::span<const Stretches> parts, Stretches& out) {
    std::copy_if(parts[0].begin(), parts[0].end(), std::back_inserter(out),
                 [&](const Stretch& one) { return one.end <= end; });
  };
  return filtered_span(fields, {"match"}, StretchRule::Needs::first, keep_early, context);
}

QueryPtr parse_span_not_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "span_not");
  const std::optional<std::int32_t> both = fields.take_int("dist");
  const std::optional<std::int32_t> before = fields.take_int("pre");
  const std::optional<std::int32_t> after = fields.take_int("post");
  if (both && (before || after)) throw parsing_error("span_not can either use [dist] or [pre] & [post] (or none)");
  const auto reach = [&](std::optional<std::int32_t> side) { return std::max(0, both.value_or(side.value_or(0))); };
  return filtered_span(fields, {"include", "exclude"}, StretchRule::Needs::first,
                       related_stretches(StretchRelation::overlapping, true, reach(before), reach(after)), context);
}

QueryPtr parse_span_containing_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "span_containing");
  return filtered_span(fields, {"big", "little"}, StretchRule::Needs::all,
                       related_stretches(StretchRelation::containing, false), context);
}

QueryPtr parse_span_within_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "span_within");
  return filtered_span(fields, {"little", "big"}, StretchRule::Needs::all,
                       related_stretches(StretchRelation::contained_by, false), context);
}

QueryPtr parse_field_masking_span_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "field_masking_span");
  SpanBinder inner = SpanQuery::parse_clause(fields.require("query"), fields.owner(), context);
  return std::make_shared<SpanQuery>(
      fields, [inner = std::move(inner), mask = fields.require("field").as_string()](ShardContext& shard) {
        return BoundSpan{inner(shard).rule, shard.mapping().field(mask)};
      });
}

}  // namespace troupe
