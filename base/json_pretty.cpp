#include "base/json_pretty.hpp"

#include "base/fiber.hpp"

namespace troupe {

std::string pretty_json(std::string_view json) {
  constexpr std::string_view blanks = " \t\r\n";
  std::string out;
  std::size_t depth = 0;
  const auto new_line = [&] { out.append(1, '\n').append(2 * depth, ' '); };
  Pacer pacer;
  for (std::size_t i = 0; i < json.size(); ++i) {
    pacer.tick();
    const char c = json[i];
    if (c == '"') {
      const std::size_t start = i;
      for (++i; json[i] != '"'; ++i) i += json[i] == '\\' ? 1 : 0;
      out += json.substr(start, i + 1 - start);
    } else if (c == '{' || c == '[') {
      out += c;
      if (const std::size_t next = json.find_first_not_of(blanks, i + 1); json[next] == '}' || json[next] == ']') {
        out.append(1, ' ').append(1, json[i = next]);
      } else {
        ++depth;
        new_line();
      }
    } else if (c == '}' || c == ']') {
      --depth;
      new_line();
      out += c;
    } else if (c == ':') {
      out += " : ";
    } else if (blanks.find(c) == std::string_view::npos) {
      out += c;
      if (c == ',') new_line();
    }
  }
  return out += '\n';
}

}  // namespace troupe
