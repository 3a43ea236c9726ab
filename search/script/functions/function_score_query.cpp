#include <algorithm>

#include "base/pacing.hpp"
#include "search/query/query_body.hpp"
#include "search/script/functions/combination.hpp"
#include "search/script/queries.hpp"

namespace troupe {
namespace {

constexpr std::pair<std::string_view, FunctionParser*> function_parsers[] = {
    {"script_score", parse_script_function},
    {"field_value_factor", parse_field_value_factor},
    {"random_score", parse_random_function},
    {"gauss", parse_gauss_decay},
    {"exp", parse_exp_decay},
    {"linear", parse_linear_decay},
};

struct ParsedPart {
  QueryPtr filter;
  ParsedFunction function;
  std::optional<float> weight;
};

/// Takes a function and its weight; none if `fields` has neither.
std::optional<ParsedPart> take_part(JsonFields& fields, ParseContext& context) {
  ParsedPart part{.weight = fields.take_float("weight")};
  if (part.weight && !(*part.weight >= 0))
    throw illegal_argument("[weight] cannot be negative for a filtering function");
  for (const auto& [name, parse] : function_parsers) {
    const Json* body = fields.take(name);
    if (body == nullptr) continue;
    if (part.function)
      throw parsing_error("failed to parse [function_score] query. already found a function, now encountering [{}].",
                          name);
    part.function = parse(*body, context);
  }
  return part.function || part.weight ? std::optional(part) : std::nullopt;
}

std::vector<ParsedPart> take_parts(JsonFields& fields, ParseContext& context) {
  const auto single = take_part(fields, context);
  const Json* listed = fields.take("functions");
  if (single && listed != nullptr) {
    throw parsing_error(
        "failed to parse [function_score] query. [you can either define [functions] array or a single function, not "
        "both.]");
  }
  if (single) return {*single};
  std::vector<ParsedPart> parts;
  if (listed == nullptr) return parts;
  for (const Json& item : paced(listed->items(), 32)) {
    JsonFields entry(item, "function_score");
    const Json* filter = entry.take("filter");
    const auto part = take_part(entry, context);
    refuse_leftover(entry);
    if (!part)
      throw parsing_error("failed to parse [function_score] query. an entry in functions list is missing a function.");
    parts.push_back(*part);
    if (filter == nullptr) continue;
    QueryPtr query = parse_query(*filter, context);
    if (filter->find("match_all") == nullptr) parts.back().filter = std::move(query);
  }
  return parts;
}

}  // namespace

QueryPtr parse_function_score_query(const Json& body, ParseContext& context) {
  using Mode = Combination::Mode;
  JsonFields fields(body, "function_score");
  const Json* inner = fields.take("query");
  const QueryPtr query =
      parse_query(inner != nullptr ? *inner : Json::object({{"match_all", Json::object()}}), context);
  std::vector<ParsedPart> parts = take_parts(fields, context);
  const auto min_score = fields.take_float("min_score");
  Combination modes;
  modes.max_boost = fields.take_float("max_boost").value_or(modes.max_boost);
  modes.score_mode =
      static_cast<Mode>(take_choice(fields, "score_mode", {"multiply", "sum", "avg", "max", "min", "first"}));
  modes.boost_mode =
      static_cast<Mode>(take_choice(fields, "boost_mode", {"multiply", "sum", "avg", "max", "min", "replace"}));
  if (modes.boost_mode == Mode::first) modes.boost_mode = Mode::replace;
  // A lone function is not averaged by its weight.
  if (parts.size() == 1 && parts[0].filter == nullptr) modes.score_mode = Mode::first;

  return finish_query(fields, [=, parts = std::move(parts)](ShardContext& shard, Scoring scoring) {
    Combination combination = modes;
    for (const ParsedPart& part : paced(parts, 32)) {
      combination.parts.push_back({part.filter == nullptr ? nullptr : part.filter->weigh(shard, Scoring::none()),
                                   part.function ? std::optional(part.function(shard)) : std::nullopt, part.weight});
    }
    if (!scoring.needed && !min_score) return query->weigh(shard, scoring);
    // As in OpenSearch, the boost goes to the query's score, not to the result.
    return function_weight(query->weigh(shard, {scoring.boost, true}), combined_function(std::move(combination)),
                           min_score, "function score");
  });
}

}  // namespace troupe
