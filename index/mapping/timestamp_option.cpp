#include "index/mapping/timestamp_option.hpp"

#include "base/error.hpp"
#include "base/json_fields.hpp"

namespace troupe {

Json timestamp_options(const Json& given) {
  JsonFields fields(given, timestamp_option);
  const bool enabled = fields.take_bool("enabled").value_or(false);
  fields.take("timestamp_field");
  fields.finish();
  const std::string name = timestamp_name_of(given);
  if (!enabled) return {};
  Json options = Json::object({{"enabled", true}});
  if (name != default_timestamp_name) options["timestamp_field"]["name"] = name;
  return options;
}

std::string timestamp_name_of(const Json& options) {
  const Json* field = options.find("timestamp_field");
  if (field == nullptr || field->is_null()) return std::string(default_timestamp_name);
  JsonFields fields(*field, "timestamp_field");
  std::string name = fields.require("name").as_string();
  fields.finish();
  if (name.empty()) throw illegal_argument("the [name] of a [timestamp_field] must not be empty");
  return name;
}

}  // namespace troupe
