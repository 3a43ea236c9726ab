// `convert` and `json`.

#include "actors/services/ingest/processors/conversion.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <limits>

#include "actors/services/ingest/processor.hpp"
#include "base/json_object_builder.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "index/mapping/values/ip_address.hpp"
#include "search/script/library/numbers/number_syntax.hpp"

namespace troupe::ingest {
namespace {

template <class T>
Json whole_of(std::string_view text) {
  using Limits = std::numeric_limits<T>;
  const bool hex = text.starts_with("0x") || text.starts_with("-0x");
  return static_cast<T>(hex ? painless::decode_integer(text, Limits::min(), Limits::max())
                            : painless::parse_integer(text, 10, Limits::min(), Limits::max()));
}

std::optional<bool> spelt_boolean(std::string_view text) {
  for (const bool value : {false, true}) {
    if (absl::EqualsIgnoreCase({text.data(), text.size()}, value ? "true" : "false")) return value;
  }
  return std::nullopt;
}

Json boolean_of(std::string_view text) {
  if (const auto value = spelt_boolean(text)) return *value;
  throw illegal_argument("[{}] is not a boolean value, cannot convert to boolean", text);
}

Json address_of(std::string_view text) {
  parse_ip(text);
  return text;
}

Json string_of(std::string_view text) { return text; }

Json guessed_of(std::string_view text) {
  if (const auto value = spelt_boolean(text)) return *value;
  // Most texts need not wait for exceptions to tell that they are no numbers.
  if (text.substr(0, 1).find_first_of("+-.0123456789NI \t\n") != 0) return text;
  for (const auto number_of : {long_of, float_of}) {
    try {
      return number_of(text);
    } catch (const Error&) {
      continue;
    }
  }
  return text;
}

struct ConvertedType {
  Json convert(const Json& value) const {
    if (name == "auto" && !value.is_string()) return value;
    const std::string text = java_printed(value);
    try {
      if (!value.is_null()) return of(text);
    } catch (const Error&) {
      if (name == "boolean") throw;
    }
    throw illegal_argument("unable to convert [{}] to {}", text, name);
  }

  std::string_view name;
  Json (*of)(std::string_view);
};

constexpr ConvertedType converted_types[] = {{"integer", integer_of}, {"long", long_of},       {"float", float_of},
                                             {"double", double_of},   {"boolean", boolean_of}, {"string", string_of},
                                             {"ip", address_of},      {"auto", guessed_of}};

Json json_in(const Json& value) {
  const std::string text = java_printed(value);
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return {};
  try {
    return Json::parse(text);
  } catch (const Error& error) {
    throw illegal_argument("the field holds no JSON: {}", error.reason);
  }
}

}  // namespace

Json integer_of(std::string_view text) { return whole_of<std::int32_t>(text); }
Json long_of(std::string_view text) { return whole_of<std::int64_t>(text); }
Json double_of(std::string_view text) { return painless::parse_real<double>(text); }

Json float_of(std::string_view text) {
  const auto value = painless::parse_real<float>(text);
  return parse_number<double>(java_text(value)).value_or(value);
}

Processor make_convert(ProcessorOptions& options) {
  const std::string name = absl::AsciiStrToLower(options.text("type"));
  const ConvertedType* type = std::ranges::find(converted_types, name, &ConvertedType::name);
  if (type == std::end(converted_types))
    throw bad_option("type", fmt::format("type [{}] not supported, cannot convert field.", name));
  return [type, field = options.path("field"), target = options.target(),
          ignore_missing = options.flag("ignore_missing")](IngestDocument& document) {
    const Json* value = document.input(field, ignore_missing);
    if (value == nullptr) return;
    if (!value->is_array()) return document.set(target, type->convert(*value));
    Json::Array items;
    for (const Json& item : paced(value->items(), 16)) push_paced(items, type->convert(item));
    document.set(target, std::move(items));
  };
}

Processor make_json(ProcessorOptions& options) {
  const bool to_root = options.flag("add_to_root");
  if (to_root && options.take("target_field") != nullptr)
    throw bad_option("target_field", "Cannot set a target field while also setting `add_to_root` to true");
  return [to_root, field = options.path("field"), target = options.target()](IngestDocument& document) {
    Json value = json_in(document.get(field));
    if (!to_root) return document.set(target, std::move(value));
    if (!value.is_object()) throw illegal_argument("cannot add non-map fields to root of document");
    JsonObjectBuilder root(std::move(document.fields.members()));
    for (JsonMember& member : paced(value.members(), 4)) root[member.key] = std::move(member.value);
    document.fields = root.take();
  };
}

}  // namespace troupe::ingest
