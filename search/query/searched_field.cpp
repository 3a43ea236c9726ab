#include "search/query/searched_field.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/time/date_math.hpp"
#include "search/query/exact/boolean_term.hpp"

namespace troupe {
namespace {

std::string describe_range(const std::string& field, const RangeSpec& range) {
  const auto end = [](const Json& value) { return value.is_null() ? "*" : value.as_string(); };
  return fmt::format("{}:{}{} TO {}{}", field, range.include_from ? '[' : '{', end(range.from), end(range.to),
                     range.include_to ? ']' : '}');
}

std::string describe_values(const std::string& field, std::span<const Json> values) {
  constexpr std::size_t most_shown = 32;
  std::string text = field + ":(";
  for (std::size_t i = 0; i < std::min(values.size(), most_shown); ++i) {
    text += (i == 0 ? "" : " ") + values[i].as_string();
  }
  return text + (values.size() > most_shown ? " ...)" : ")");
}

}  // namespace

std::optional<SearchedField> SearchedField::find(ShardContext& shard, std::string_view name) {
  if (name == "_index") {
    static const FieldTypePtr index_name = make_field_type("_index", "keyword");
    return SearchedField(shard, *index_name);
  }
  if (const FieldType* type = shard.mapping().field(name)) return SearchedField(shard, *type);
  if (const FieldTypePtr keyed = shard.mapping().keyed_field(name)) return SearchedField(shard, *keyed, keyed);
  if (name == "_source") throw query_shard_error("The _source field is not searchable");
  return std::nullopt;
}

bool SearchedField::holds_strings() const {
  const FieldFamily family = type_->family();
  return family == FieldFamily::text || family == FieldFamily::keyword || family == FieldFamily::flat_object;
}

bool SearchedField::ranks_terms() const {
  return is_text() ? type_->type_name() != "match_only_text" : type_->traits().use_similarity;
}

void SearchedField::require_strings(std::string_view query) const {
  if (!holds_strings() || name() == meta_field::id || is_index_name()) {
    throw query_shard_error("Can only use {} queries on keyword and text fields - not on [{}] which is of type [{}]",
                            query, name(), type_->type_name());
  }
  type_->require_searchable();
}

void SearchedField::require_values() const {
  if (type_->family() == FieldFamily::geo_point) {
    throw query_shard_error(
        "Geometry fields do not support exact searching, use dedicated geometry queries instead: [{}]", name());
  }
  if (type_->type_name() == "binary") throw query_shard_error("Binary fields do not support searching");
  type_->require_searchable();
  count_clauses(*shard_);
}

WeightPtr SearchedField::index_named(std::string_view pattern, bool ignore_case, float score) const {
  const IndexMetadata& index = shard_->index();
  const std::string glob = ignore_case ? absl::AsciiStrToLower(std::string(pattern)) : std::string(pattern);
  const auto fits = [&](const auto& alias) { return glob_match(glob, alias.first); };
  if (glob_match(glob, index.name) || (!index.data_stream.empty() && glob_match(glob, index.data_stream)) ||
      std::any_of(index.aliases.begin(), index.aliases.end(), fits)) {
    return all_weight(score);
  }
  return none_weight(fmt::format("the index [{}] doesn't match the provided value [{}]", index.name, pattern));
}

void SearchedField::fix_now(RangeSpec& range) const {
  range.now_millis = shard_->now_millis();
  for (const Json* end : {&range.from, &range.to}) {
    if (!holds_strings() && end->is_string() && uses_now(end->string())) shard_->volatile_answer = true;
  }
}

RangeSpec SearchedField::point_range(const Json& value) const {
  RangeSpec range{value, value};
  fix_now(range);
  return range;
}

WeightPtr SearchedField::exists(float score) const {
  count_clauses(*shard_);
  if (is_index_name() || name() == meta_field::id) return all_weight(score);
  const std::string& key = type_->traits().term_prefix;
  if (key.empty()) return exists_weight(name(), score);
  return term_range_weight(*shard_, name(), prefix_range(key), score, name() + ':' + key + '*');
}

WeightPtr SearchedField::numbers(std::vector<ValueBounds> ranges, Scoring scoring, std::string description) const {
  if (type_->family() == FieldFamily::boolean) {
    const auto holds = [&](std::int64_t value) {
      return std::any_of(ranges.begin(), ranges.end(), [&](ValueBounds range) { return range.contains(value); });
    };
    if (holds(0) != holds(1)) return boolean_term_weight(*shard_, *type_, holds(1), scoring);
  }
  return number_weight(*shard_, name(), std::move(ranges), scoring.boost, std::move(description));
}

WeightPtr SearchedField::string_term(std::string term, Scoring scoring) const {
  scoring = scoring.boosted(type_->traits().boost);

  if (ranks_terms() || !scoring.needed) return term_weight(*shard_, *type_, std::move(term), scoring);
  return constant_weight(term_weight(*shard_, *type_, std::move(term), Scoring::none()), scoring.boost);
}

WeightPtr SearchedField::token(std::string term, Scoring scoring) const {
  if (!is_text()) return value(Json(std::move(term)), scoring);
  require_values();
  return string_term(std::move(term), scoring);
}

WeightPtr SearchedField::value(const Json& value, Scoring scoring) const {
  require_values();
  if (is_index_name()) return index_named(value.as_string(), false, scoring.boost);
  if (holds_strings()) return string_term(type_->term(value), scoring);
  const float score = scoring.boost * type_->traits().boost;
  if (type_->family() == FieldFamily::range) {
    return range_relation_weight(*type_, point_range(value), RangeRelation::intersects, score,
                                 name() + ':' + value.as_string());
  }
  if (type_->kind() != FieldEncoder::Kind::number) {
    std::string description = name() + ':' + value.as_string();
    if (std::optional<TermRange> block = type_->term_block(value)) {
      return term_range_weight(*shard_, name(), std::move(*block), score, std::move(description));
    }
    return term_set_weight(name(), {type_->term(value)}, score, std::move(description));
  }
  const RangeSpec range = point_range(value);
  return numbers({type_->number_range(range)}, {score, scoring.needed}, describe_range(name(), range));
}

WeightPtr SearchedField::value_in_any_case(const Json& value, Scoring scoring) const {
  if (is_index_name()) return index_named(value.as_string(), true, scoring.boost);
  if (!holds_strings()) {
    throw query_shard_error("[{}] field which is of type [{}], does not support case insensitive term queries", name(),
                            type_->type_name());
  }
  type_->require_searchable();
  const std::string term = type_->term(value);
  return expand(TermExpansion(caseless_pattern(term)), {}, scoring, term);
}

WeightPtr SearchedField::any_value(std::span<const Json> values, Scoring scoring) const {
  require_values();
  const float score = scoring.boost;
  BoolClauses apart;
  std::vector<ValueBounds> ranges;
  std::vector<std::string> terms;
  Pacer pacer;
  for (const Json& one : values) {
    pacer.tick(8);
    if (type_->kind() == FieldEncoder::Kind::number) {
      const ValueBounds bounds = type_->number_range(point_range(one));
      if (!bounds.empty()) ranges.push_back(bounds);
    } else if (is_index_name() || type_->family() == FieldFamily::range || type_->term_block(one)) {
      apart.should.push_back(value(one, Scoring::none()));
    } else {
      push_paced(terms, type_->term(one));
    }
  }
  if (!ranges.empty()) return numbers(std::move(ranges), scoring, describe_values(name(), values));
  if (!terms.empty()) {
    WeightPtr listed = term_set_weight(name(), std::move(terms), score, describe_values(name(), values));
    if (apart.should.empty()) return listed;
    apart.should.push_back(std::move(listed));
  }
  return apart.should.empty() ? none_weight("no terms") : constant_weight(bool_weight(std::move(apart)), score);
}

WeightPtr SearchedField::range(RangeSpec range, RangeRelation relation, Scoring scoring) const {
  const float score = scoring.boost;
  if (range.from.is_null() && range.to.is_null()) return exists(score);
  const FieldFamily family = type_->family();
  if (is_index_name() || name() == meta_field::id || family == FieldFamily::geo_point ||
      family == FieldFamily::binary) {
    throw illegal_argument("Field [{}] of type [{}] does not support range queries", name(), type_->type_name());
  }
  require_values();
  fix_now(range);
  std::string description = describe_range(name(), range);
  if (family == FieldFamily::range)
    return range_relation_weight(*type_, range, relation, score, std::move(description));
  if (type_->kind() == FieldEncoder::Kind::number) {
    const ValueBounds bounds = type_->number_range(range);
    if (bounds.empty()) return none_weight("the range is empty");
    return numbers({bounds}, scoring, std::move(description));
  }
  if (holds_strings()) require_expensive_queries(*shard_, "[range] queries on [text] or [keyword] fields");
  return term_range_weight(*shard_, name(), type_->term_range(range), score, std::move(description));
}

WeightPtr any_field_exists(ShardContext& shard, std::string_view pattern, float score) {
  BoolClauses fields;
  const auto add = [&](std::string_view name) {
    const std::optional<SearchedField> field = SearchedField::find(shard, name);
    if (field) fields.should.push_back(field->exists(score));
  };
  if (is_glob(pattern)) {
    for (const std::string& name : shard.mapping().field_names(pattern)) add(name);
  } else if (shard.mapping().is_object(pattern)) {
    for (const FieldType* below : shard.mapping().fields_below(pattern)) add(below->name());
  } else if (const FieldType* type = shard.mapping().field(pattern); type && type->type_name() == "rank_features") {
    throw illegal_argument("[rank_features] fields do not support [exists] queries");
  } else {
    add(pattern);
  }
  if (fields.should.size() <= 1) return fields.should.empty() ? unmapped_weight(pattern) : fields.should[0];
  return constant_weight(bool_weight(std::move(fields)), score);
}

WeightPtr unmapped_weight(std::string_view field) { return none_weight(fmt::format("unmapped field [{}]", field)); }

}  // namespace troupe
