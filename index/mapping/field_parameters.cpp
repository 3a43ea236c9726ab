#include "index/mapping/field_parameters.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "index/mapping/source_value.hpp"
#include "index/metadata/inert_options.hpp"

namespace troupe {

FieldParameters::FieldParameters(std::string name, std::string type, const Json& definition,
                                 const MappingContext& context, std::string nested_parent)
    : name(std::move(name)),
      type(std::move(type)),
      nested_parent(std::move(nested_parent)),
      context(context),
      definition_(definition) {}

const Json& FieldParameters::given(std::string_view key) const {
  static const Json none;
  const Json* value = definition_.find(key);
  return value == nullptr ? none : *value;
}

void FieldParameters::declare(std::string_view key, Json value, const Json& otherwise, Change change, Shown shown) {
  const bool show = shown == Shown::always || value != otherwise || (shown == Shown::if_given && !given(key).is_null());
  declared_.push_back({key, std::move(value), change, show});
}

Json FieldParameters::read(std::string_view key, const Json& otherwise, Json (*convert)(const Json&), Change change,
                           Shown shown) {
  const Json* value = definition_.find(key);
  if (value != nullptr && value->is_null()) {
    throw mapper_error("[{}] on mapper [{}] of type [{}] must not have a [null] value", key, name, type);
  }
  declare(key, value == nullptr ? otherwise : convert(*value), otherwise, change, shown);
  return declared_.back().value;
}

bool FieldParameters::flag(std::string_view key, bool otherwise, Change change, Shown shown) {
  return read(
             key, otherwise, [](const Json& value) { return Json(value.as_bool()); }, change, shown)
      .as_bool();
}

void FieldParameters::inert_flag(std::string_view key, Change change) {
  static_cast<void>(flag(inert_option(OptionPlace::mapping_parameter, key).name, false, change));
}

std::int32_t FieldParameters::integer(std::string_view key, std::int32_t otherwise, Change change, Shown shown) {
  return read(
             key, otherwise, [](const Json& value) { return Json(value.as_int()); }, change, shown)
      .as_int();
}

double FieldParameters::real(std::string_view key, double otherwise, Change change) {
  const auto convert = [](const Json& value) { return Json(value.as_double()); };
  return read(key, otherwise, convert, change, Shown::unless_default).as_double();
}

std::string FieldParameters::text(std::string_view key, std::string_view otherwise, Change change, Shown shown) {
  return read(
             key, otherwise, [](const Json& value) { return Json(value.as_string()); }, change, shown)
      .string();
}

std::string FieldParameters::choice(std::string_view key, std::initializer_list<std::string_view> choices) {
  std::string value = text(key, *choices.begin());
  if (std::ranges::find(choices, value) != choices.end()) return value;
  throw mapper_error("Unknown value [{}] for field [{}] - accepted values are {}", value, key,
                     java_preview(Json::Array(choices.begin(), choices.end())));
}

std::vector<Parameter> FieldParameters::finish() {
  for (const auto& [key, value] : definition_.members()) {
    if (key == "type" || key == "fields" || key == "copy_to" ||
        std::ranges::find(declared_, key, &Parameter::name) != declared_.end()) {
      continue;
    }
    if (type == "geo_point" || type == "flat_object") {
      throw mapper_error("Mapping definition for [{}] has unsupported parameters:  [{} : {}]", name, key,
                         java_preview(value));
    }
    throw mapper_error("unknown parameter [{}] on mapper [{}] of type [{}]", key, name, type);
  }
  return std::move(declared_);
}

}  // namespace troupe
