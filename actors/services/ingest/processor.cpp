#include "actors/services/ingest/processor.hpp"

namespace troupe::ingest {

Error bad_option(std::string_view key, std::string_view problem) {
  return parse_error("[{}] {}", key, problem).with("property_name", key);
}

const Json& ProcessorOptions::value(std::string_view key) {
  const Json* given = take(key);
  if (given == nullptr) throw bad_option(key, "required property is missing");
  return *given;
}

std::string ProcessorOptions::text(std::string_view key) {
  const Json& given = value(key);
  if (!given.is_string()) throw bad_option(key, fmt::format("property isn't a string, but [{}]", given.token_name()));
  return given.as_string();
}

std::string ProcessorOptions::text(std::string_view key, std::string_view otherwise) {
  return take(key) != nullptr ? text(key) : std::string(otherwise);
}

std::vector<std::string> ProcessorOptions::texts(std::string_view key) {
  const Json* given = take(key);
  if (given != nullptr && given->is_object()) throw bad_option(key, "property isn't a list, but an object");
  return given != nullptr ? given->as_strings() : std::vector<std::string>();
}

}  // namespace troupe::ingest
