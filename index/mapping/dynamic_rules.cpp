#include "index/mapping/dynamic_rules.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "index/patterns/stored_patterns.hpp"

namespace troupe {
namespace {

Json fill_placeholders(const Json& value, const std::string& name, const std::string& type) {
  const auto fill = [&](const std::string& text) {
    return absl::StrReplaceAll(text, {{"{name}", name}, {"{dynamic_type}", type}, {"{dynamicType}", type}});
  };
  if (value.is_string()) return fill(value.string());
  Json filled = value;
  if (value.is_array()) {
    for (Json& item : paced(filled.items())) item = fill_placeholders(item, name, type);
  } else if (value.is_object()) {
    for (JsonMember& member : paced(filled.members()))
      member = {fill(member.key), fill_placeholders(member.value, name, type)};
  }
  return filled;
}

}  // namespace

DynamicRules::Template::Template(std::string_view name, const Json& definition) {
  const Json* pattern_kind = definition.find("match_pattern");
  const std::string syntax = pattern_kind == nullptr ? "simple" : pattern_kind->as_string();
  if (syntax != "simple" && syntax != "regex") throw illegal_argument("No matching pattern matched on [{}]", syntax);
  for (const auto& [key, value] : definition.members()) {
    if (key == "match" || key == "unmatch" || key == "path_match" || key == "path_unmatch") {
      conditions.push_back({value.as_string(),
                            syntax == "regex" ? std::optional(stored_regex(value.as_string())) : std::nullopt,
                            key.starts_with("path"), key.ends_with("unmatch")});
    } else if (key == "match_mapping_type") {
      value_type = value == "*" ? "" : value.as_string();
    } else if (key == "mapping") {
      mapping = std::move(Json(value).members());
    } else if (key != "match_pattern") {
      throw illegal_argument("Illegal dynamic template parameter: [{}]", key);
    }
  }
  if (mapping.is_null()) throw mapper_error("template [{}] must have mapping set", name);
  const auto types = {"", "object", "string", "long", "double", "boolean", "date", "binary"};
  if (std::ranges::find(types, value_type) == types.end()) {
    throw illegal_argument(
        "No field type matched on [{}], possible values are [object, string, long, double, boolean, date, binary]",
        value_type);
  }
}

bool DynamicRules::Condition::holds(std::string_view path, std::string_view name) const {
  const std::string_view subject = whole_path ? path : name;
  return (regex ? regex->matches_whole(subject) : glob_match(glob, subject)) != negated;
}

DynamicRules::DynamicRules(const Json& root) {
  if (const Json* templates = root.find("dynamic_templates")) {
    if (!templates->is_array())
      throw mapper_error("Dynamic template syntax error. An array of named objects is expected.");
    for (const Json& named : templates->items()) {
      checkpoint();
      if (!named.is_object() || named.members().size() != 1)
        throw mapper_error("A dynamic template must be defined with a name");
      templates_.emplace_back(named.members().front().key, named.members().front().value);
    }
  }
  if (const Json* formats = root.find("dynamic_date_formats")) {
    for (const std::string& pattern : paced(formats->as_strings(), 64)) {
      if (pattern.starts_with("epoch_"))
        throw mapper_error("Epoch [{}] is not supported as dynamic date format", pattern);
      date_formats_.emplace_back(pattern);
    }
  } else {
    static const DateFormat slashed("yyyy/MM/dd HH:mm:ss||yyyy/MM/dd||epoch_millis");
    date_formats_ = {DateFormat(), slashed};
  }
  if (const Json* dates = root.find("date_detection"); dates != nullptr && !dates->as_bool()) date_formats_.clear();
  if (const Json* numbers = root.find("numeric_detection")) numeric_detection_ = numbers->as_bool();
}

std::pair<std::string_view, const DateFormat*> DynamicRules::detect(const SourceValue& value) const {
  if (value.is_object() || value.is_array()) return {"object", nullptr};
  if (value.kind == SourceValue::Kind::boolean) return {"boolean", nullptr};
  if (value.is_number()) return {value.kind == SourceValue::Kind::integer ? "long" : "double", nullptr};
  // `from_chars` also reads words such as "nan".
  if (value.text.find_first_of("nN") == std::string_view::npos && parse_number<double>(value.text)) {
    return {!numeric_detection_ ? "string" : parse_number<std::int64_t>(value.text) ? "long" : "double", nullptr};
  }
  for (const DateFormat& format : paced(date_formats_, 8)) {
    if (format.try_parse(value.text)) return {"date", &format};
  }
  return {"string", nullptr};
}

Json DynamicRules::define(std::string_view path, std::string_view name, const SourceValue& value,
                          bool templates_only) const {
  const auto [value_type, date_format] = detect(value);
  const std::string type(value_type == "string" ? "text" : value_type == "double" ? "float" : value_type);
  Json definition;
  for (const Template& candidate : paced(templates_, 1 + path.size() / 64)) {
    if ((!candidate.value_type.empty() && candidate.value_type != value_type) ||
        !std::ranges::all_of(candidate.conditions,
                             [&](const Condition& condition) { return condition.holds(path, name); })) {
      continue;
    }
    definition = fill_placeholders(candidate.mapping, std::string(name), type);
    break;
  }
  if (definition.is_null() && templates_only) return {};
  if (definition.is_null() && type == "text") {
    return Json::object(
        {{"type", type},
         {"fields", Json::object({{"keyword", Json::object({{"type", "keyword"}, {"ignore_above", 256}})}})}});
  }
  if (definition.find("type") == nullptr) definition["type"] = type;
  if (date_format != nullptr && definition["type"] == "date" && definition.find("format") == nullptr) {
    definition["format"] = date_format->pattern();
  }
  return definition;
}

}  // namespace troupe
