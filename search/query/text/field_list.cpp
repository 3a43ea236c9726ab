#include "search/query/text/field_list.hpp"

#include <algorithm>
#include <cmath>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/hash_tables.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

bool takes_text(const FieldType& type) {
  const FieldFamily family = type.family();
  if (family == FieldFamily::geo_point || family == FieldFamily::binary || family == FieldFamily::completion)
    return false;
  return type.traits().indexed || (type.traits().doc_values && family != FieldFamily::text);
}

}  // namespace

FieldList FieldList::take(JsonFields& options) {
  const Json* json = options.take("fields");
  if (json == nullptr) return {};
  if (json->is_array() && std::ranges::any_of(json->items(), &Json::is_null))
    throw parsing_error("[{}] field name in [fields] cannot be null", options.owner());
  return parse(*json);
}

FieldList FieldList::parse(const Json& json) {
  FieldList list;
  for (const std::string& entry : paced(json.as_strings(), 4)) {
    const std::size_t caret = entry.find('^');
    const std::optional<float> boost = caret == std::string::npos ? 1 : parse_number<float>(entry.substr(caret + 1));
    if (!boost || *boost < 0 || !std::isfinite(*boost))
      throw illegal_argument("the boost of [{}] must be a number that is not negative", entry);
    push_paced(list.patterns_, {entry.substr(0, caret), *boost});
  }
  return list;
}

FieldList FieldList::or_default(const ShardContext& shard) const {
  if (!empty()) return *this;
  const Json* setting = shard.index().settings.find("index.query.default_field");
  if (setting == nullptr) return FieldList("*");
  Json names = Json::array();
  for (const std::string& entry : setting->as_strings()) {
    for (std::string& name : split_list(entry)) names.push_back(std::move(name));
  }
  return parse(names);
}

bool FieldList::names_all() const {
  return std::any_of(patterns_.begin(), patterns_.end(), [](const Pattern& pattern) { return pattern.name == "*"; });
}

BoostedFields FieldList::resolve(ShardContext& shard, std::string_view suffix) const {
  BoostedFields fields;
  HashMap<std::string, std::size_t> places;
  Pacer pacer;
  const auto add = [&](const std::string& name, const Pattern& pattern) {
    pacer.tick(8);
    std::optional<SearchedField> field;
    if (!suffix.empty()) field = SearchedField::find(shard, name + std::string(suffix));
    if (!field) field = SearchedField::find(shard, name);
    if (!field || (is_glob(pattern.name) && (name.starts_with('_') || !takes_text(field->type())))) return;
    const bool alias_of_another = is_glob(pattern.name) && suffix.empty() && field->name() != name;
    if (alias_of_another && glob_match(pattern.name, field->name())) return;
    const std::size_t known = places.try_emplace(std::string(name), fields.size()).first->second;
    if (known < fields.size()) {
      fields[known].boost *= pattern.boost;
    } else if (fields.size() == max_clause_count(shard)) {
      throw illegal_argument("field expansion matches too many fields, limit: {}", fields.size());
    } else {
      fields.push_back({std::move(*field), pattern.boost});
    }
  };
  for (const Pattern& pattern : paced(patterns_, 8)) {
    if (!is_glob(pattern.name)) {
      add(pattern.name, pattern);
      continue;
    }
    for (const std::string& name : shard.mapping().field_names(pattern.name)) add(name, pattern);
  }
  return fields;
}

}  // namespace troupe
