#include "index/mapping/source_value.hpp"

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"

namespace troupe {

Json SourceValue::to_json() const {
  if (is_null()) return {};
  if (is_string()) return text;
  if (kind == Kind::boolean) return text == "true";
  if (kind == Kind::real) return parse_number<double>(text).value_or(0);
  if (kind == Kind::integer) {
    if (const auto value = parse_number<std::int64_t>(text)) return *value;
    if (const auto value = parse_number<std::uint64_t>(text)) return *value;
    return Json::BigInteger{std::string(text)};
  }
  Json json = is_array() ? Json::array() : Json::object();
  for (const SourceValue& child : paced(*this)) {
    is_array() ? json.push_back(child.to_json())
               : push_paced(json.members(), {std::string(child.key), child.to_json()});
  }
  return json;
}

std::string_view SourceValue::token_name() const {
  if (is_array()) return "START_ARRAY";
  return is_object() ? "START_OBJECT" : to_json().token_name();
}

void SourceValue::refuse_container() const { throw misuse("Can't get text on a {}", token_name()); }

ScalarValue::ScalarValue(const Json& value) : text_(value.is_null() ? "" : value.as_string()) {
  using Kind = SourceValue::Kind;
  if (value.is_number()) {
    kind_ = value.kind() == Json::Kind::real ? Kind::real : Kind::integer;
  } else {
    kind_ = value.is_string() ? Kind::string : value.is_bool() ? Kind::boolean : Kind::null;
  }
}

std::string java_preview(const Json& value) {
  if (value.is_null()) return "null";
  if (value.is_scalar()) return value.as_string();
  std::string text;
  std::string_view separator;
  const auto add = [&](const std::string& part) {
    append_paced(text, separator);
    separator = ", ";
    append_paced(text, part);
  };
  if (value.is_array()) {
    for (const Json& item : value.items()) add(java_preview(item));
    return '[' + text + ']';
  }
  for (const JsonMember& member : value.members()) add(member.key + '=' + java_preview(member.value));
  return '{' + text + '}';
}

}  // namespace troupe
