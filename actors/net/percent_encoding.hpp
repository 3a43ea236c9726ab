#pragma once

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <string>
#include <string_view>

namespace troupe {

/// `text` as one part of a path, or as the value of a parameter.
inline std::string percent_encoded(std::string_view text) {
  std::string out;
  for (const unsigned char c : text) {
    const bool unreserved = absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.' || c == '~';
    out += unreserved ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return out;
}

}  // namespace troupe
