#pragma once

#include <cstddef>
#include <string_view>

namespace troupe {

/// Removes the first token, and the blanks before it, from a part of valid JSON that ends between two tokens. Empty at
/// its end.
inline std::string_view take_json_token(std::string_view& json) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; };
  const auto is_mark = [](char c) { return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']'; };
  while (!json.empty() && is_blank(json.front())) json.remove_prefix(1);
  if (json.empty()) return {};
  std::size_t size = 1;
  if (json.front() == '"') {
    for (bool escaped = true; escaped;) {
      size = json.find('"', size) + 1;
      escaped = (size - 2 - json.find_last_not_of('\\', size - 2)) % 2 == 1;
    }
  } else if (!is_mark(json.front())) {
    while (size < json.size() && !is_mark(json[size]) && !is_blank(json[size])) ++size;
  }
  const std::string_view token = json.substr(0, size);
  json.remove_prefix(size);
  return token;
}

}  // namespace troupe
