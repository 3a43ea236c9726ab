#include <algorithm>

#include "search/aggregations/aggregation_tree.hpp"
#include "search/aggregations/aggregations.hpp"
#include "search/aggregations/pipelines/pipeline.hpp"
#include "search/aggregations/registry.hpp"

namespace troupe {
namespace aggs {
namespace {

/// Each level of collectors keeps some blocks on the fiber's stack.
constexpr int deepest_level = 24;
/// Siblings find each other by name, which takes quadratic time.
constexpr std::size_t most_siblings = 10'000;

Siblings parse_siblings(const Json& json, const Definition* parent, int depth, ParseContext& context, Needs& needs);

void parse_one(const JsonMember& named, const Definition* parent, int depth, ParseContext& context, Needs& needs,
               Siblings& out) {
  const std::string& name = named.key;
  if (name.empty() || name.find_first_of("[]>") != std::string::npos) {
    throw parsing_error(
        "Invalid aggregation name [{}]. Aggregation names can contain any character except '[', ']', and '>'", name);
  }
  if (!named.value.is_object()) {
    throw parsing_error("Aggregation definition for [{} starts with a [{}], expected a [START_OBJECT].", name,
                        named.value.token_name());
  }
  const JsonMember* body = nullptr;
  const Json* children = nullptr;
  Json meta;
  for (const JsonMember& member : named.value.members()) {
    if (!member.value.is_object()) {
      throw parsing_error("Expected [START_OBJECT] under [{}], but got a [{}] in [{}]", member.key,
                          member.value.token_name(), name);
    }
    if (member.key == "meta") {
      meta = member.value;
    } else if (member.key == "aggs" || member.key == "aggregations") {
      if (children != nullptr) throw parsing_error("Found two sub aggregation definitions under [{}]", name);
      children = &member.value;
    } else if (body != nullptr) {
      throw parsing_error("Found two aggregation type definitions in [{}]: [{}] and [{}]", name, body->key, member.key);
    } else {
      body = &member;
    }
  }
  if (body == nullptr) throw parsing_error("Missing definition for aggregation [{}]", name);

  const AggregationType& type = aggregation_type(body->key, needs.internal);
  needs.whole_shards |= type.division == AggregationType::whole;
  Definition definition{name, body->key, std::move(meta), body->value, JsonFields(body->value, body->key),
                        {},   parent,    context,         needs};
  if (children != nullptr) definition.children = parse_siblings(*children, &definition, depth + 1, context, needs);
  if (type.make != nullptr) {
    out.aggregations.push_back(type.make(definition));
  } else {
    out.pipelines.push_back(type.make_pipeline(definition));
  }
  definition.fields.finish();
}

Siblings parse_siblings(const Json& json, const Definition* parent, int depth, ParseContext& context, Needs& needs) {
  if (depth > deepest_level) throw illegal_argument("Aggregations may be nested at most [{}] deep", deepest_level);
  if (!json.is_object()) throw parsing_error("Unknown key for a {} in [aggs].", json.token_name());
  if (json.members().size() > most_siblings) {
    throw illegal_argument("[aggs] may hold at most [{}] aggregations but held [{}]", most_siblings,
                           json.members().size());
  }
  Siblings siblings;
  for (const JsonMember& named : json.members()) {
    parse_one(named, parent, depth, context, needs, siblings);
    checkpoint();
  }
  order_pipelines(siblings);
  return siblings;
}

}  // namespace
}  // namespace aggs

std::shared_ptr<const Aggregations> parse_aggregations(const Json& json, ParseContext& context,
                                                       const AggregationOptions& options) {
  auto aggregations = std::make_shared<Aggregations>();
  aggregations->needs.total_as_number = options.total_as_number;
  aggregations->needs.internal = options.internal;
  aggregations->needs.real_fields = {options.real_fields.begin(), options.real_fields.end()};
  aggregations->top = aggs::parse_siblings(json, nullptr, 1, context, aggregations->needs);
  return aggregations;
}

const std::set<std::string>& key_fields(const Aggregations& aggregations) { return aggregations.needs.key_fields; }
bool needs_scores(const Aggregations& aggregations) { return aggregations.needs.scores; }
bool needs_every_shard(const Aggregations& aggregations) { return aggregations.needs.every_shard; }
bool are_divisible(const Aggregations& aggregations) {
  return !aggregations.needs.whole_shards && !aggregations.needs.every_shard;
}

}  // namespace troupe
