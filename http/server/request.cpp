#include "http/server/request.hpp"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"

namespace troupe {

std::string_view RawRequest::header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (key.size() == name.size() && absl::EqualsIgnoreCase(key, {name.data(), name.size()})) return value;
  }
  return {};
}

Json Request::json() const {
  const bool blank = body().find_first_not_of(" \t\r\n") == std::string::npos;
  return blank ? Json() : Json::parse(body());
}

Json Request::require_json() const {
  Json parsed = json();
  if (parsed.is_null()) throw parse_error("request body is required");
  if (!parsed.is_object()) throw parse_error("request body must be an object, but is [{}]", parsed.token_name());
  return parsed;
}

const std::string* Request::find(std::string_view name) const {
  for (const auto& [key, value] : params_) {
    if (key == name) return &value;
  }
  return nullptr;
}

std::optional<std::string> Request::param(std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

std::string_view Request::text(std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? std::string_view() : *value;
}

std::vector<std::string> Request::list(std::string_view name) const { return split_list(text(name)); }

bool Request::flag(std::string_view name, bool otherwise) const {
  const std::string* value = find(name);
  if (value == nullptr) return otherwise;
  if (value->empty() || *value == "true") return true;
  if (*value == "false") return false;
  throw illegal_argument("Failed to parse value [{}] as only [true] or [false] are allowed.", *value);
}

std::optional<std::int64_t> Request::integer(std::string_view name) const {
  const std::string* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (const auto number = parse_number<std::int64_t>(*value)) return number;
  throw illegal_argument("Failed to parse int parameter [{}] with value [{}]", name, *value)
      .caused_by(unparsable_number(*value));
}

std::optional<std::chrono::nanoseconds> Request::duration(std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? std::nullopt : std::optional(parse_duration(*value, name));
}

std::string_view Request::one_of(std::string_view name, std::initializer_list<std::string_view> choices) const {
  const std::string* value = find(name);
  if (value == nullptr) return *choices.begin();
  if (std::ranges::count(choices, *value) > 0) return *value;
  throw illegal_argument("[{}] must be one of [{}] but was [{}]", name, fmt::join(choices, ", "), *value);
}

IndicesOptions Request::indices_options(IndicesOptions defaults) const {
  defaults.ignore_unavailable = flag("ignore_unavailable", defaults.ignore_unavailable);
  defaults.allow_no_indices = flag("allow_no_indices", defaults.allow_no_indices);
  if (find("expand_wildcards") != nullptr) defaults.expand(list("expand_wildcards"));
  return defaults;
}

}  // namespace troupe
