#include "base/json_fields.hpp"

#include "base/error.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

const Json::Object& members_of(const Json& object, std::string_view owner) {
  if (!object.is_object()) throw parsing_error("[{}] expected an object but found [{}]", owner, object.token_name());
  return object.members();
}

}  // namespace

JsonFields::JsonFields(const Json& object, std::string_view owner)
    : members_(members_of(object, owner)), owner_(owner), taken_(members_.size()) {}

const Json* JsonFields::take(std::string_view key) {
  for (std::size_t i = 0; i < members_.size(); pace_at(++i)) {
    if (members_[i].key != key) continue;
    taken_[i] = true;
    return members_[i].value.is_null() ? nullptr : &members_[i].value;
  }
  return nullptr;
}

const Json& JsonFields::require(std::string_view key) {
  if (const Json* value = take(key)) return *value;
  throw parsing_error("[{}] requires [{}]", owner_, key);
}

template <class T>
std::optional<T> JsonFields::take_as(std::string_view key, T (Json::*convert)() const) {
  const Json* value = take(key);
  if (value == nullptr) return std::nullopt;
  try {
    return (value->*convert)();
  } catch (const Error& cause) {
    throw content_error("[{}] failed to parse field [{}]: {}", owner_, key, cause.reason).caused_by(cause);
  }
}

std::optional<bool> JsonFields::take_bool(std::string_view key) { return take_as(key, &Json::as_bool); }
std::optional<std::int32_t> JsonFields::take_int(std::string_view key) { return take_as(key, &Json::as_int); }
std::optional<std::int64_t> JsonFields::take_long(std::string_view key) { return take_as(key, &Json::as_long); }
std::optional<float> JsonFields::take_float(std::string_view key) { return take_as(key, &Json::as_float); }
std::optional<double> JsonFields::take_double(std::string_view key) { return take_as(key, &Json::as_double); }
std::optional<std::string> JsonFields::take_string(std::string_view key) { return take_as(key, &Json::as_string); }

const JsonMember* JsonFields::leftover() const {
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (!taken_[i]) return &members_[i];
  }
  return nullptr;
}

void JsonFields::finish() const {
  if (const JsonMember* member = leftover()) throw content_error("[{}] unknown field [{}]", owner_, member->key);
}

}  // namespace troupe
