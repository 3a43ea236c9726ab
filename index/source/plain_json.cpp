#include "index/source/plain_json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cmath>

namespace troupe {
namespace {

constexpr std::size_t most_plain_bytes = 8 << 10;
/// Duplicate keys are looked for pair by pair.
constexpr std::size_t most_plain_members = 64;
constexpr int most_plain_depth = 32;

bool copy_element(simdjson::dom::element element, Json& out, int depth) {
  using Type = simdjson::dom::element_type;
  if (depth > most_plain_depth) return false;
  switch (element.type()) {
    case Type::OBJECT: {
      const simdjson::dom::object object = element.get_object().value_unsafe();
      if (object.size() > most_plain_members) return false;
      Json::Object& members = (out = Json::Object()).members();
      members.reserve(object.size());
      for (const simdjson::dom::key_value_pair member : object) {
        if (std::ranges::find(members, member.key, &JsonMember::key) != members.end()) return false;
        members.emplace_back().key = member.key;
        if (!copy_element(member.value, members.back().value, depth + 1)) return false;
      }
      return true;
    }
    case Type::ARRAY: {
      const simdjson::dom::array array = element.get_array().value_unsafe();
      Json::Array& items = (out = Json::Array()).items();
      items.reserve(array.size());
      for (const simdjson::dom::element item : array) {
        if (!copy_element(item, items.emplace_back(), depth + 1)) return false;
      }
      return true;
    }
    case Type::STRING:
      out = std::string(element.get_string().value_unsafe());
      return true;
    case Type::INT64:
      out = element.get_int64().value_unsafe();
      return true;
    case Type::DOUBLE:
      out = element.get_double().value_unsafe();
      // A number that is too small reads as 0 here.
      return std::isnormal(out.as_double());
    case Type::BOOL:
      out = element.get_bool().value_unsafe();
      return true;
    default:
      return element.is_null();
  }
}

}  // namespace

std::optional<Json> parse_plain_json(std::string_view text) {
  if (text.size() > most_plain_bytes) return std::nullopt;
  thread_local simdjson::dom::parser parser;
  simdjson::dom::element root;
  Json json;
  if (parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS || !copy_element(root, json, 0))
    return std::nullopt;
  return json;
}

}  // namespace troupe
