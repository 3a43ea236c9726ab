#include "http/server/url.hpp"

#include <algorithm>
#include <charconv>

#include "base/utf8.hpp"

namespace troupe {
namespace {

/// More than any endpoint takes; it keeps the search for a repeated name short.
constexpr std::size_t max_url_params = 200;

std::string percent_decode(std::string_view text, char plus) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      out.push_back(text[i] == '+' ? plus : text[i]);
      continue;
    }
    const std::string_view digits = text.substr(i + 1, 2);
    std::uint8_t byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
      throw illegal_argument("invalid escape sequence `%{}' at index {} of: {}", digits, i, text);
    }
    out.push_back(static_cast<char>(byte));
    i += 2;
  }
  if (!utf8::is_valid(out)) throw illegal_argument("[{}] in the URL is not UTF-8", text);
  return out;
}

/// Removes from `text` what comes before the first `separator`, and that too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view front = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), front.size() + 1));
  return front;
}

}  // namespace

Url::Url(std::string_view target) : path(take_until(target, '?')) {
  parts.reserve(4);
  for (std::string_view rest = path; !rest.empty();) {
    if (const auto part = take_until(rest, '/'); !part.empty()) parts.push_back(percent_decode(part, '+'));
  }
  while (!target.empty()) {
    std::string_view value = take_until(target, '&');
    std::string name = percent_decode(take_until(value, '='), ' ');
    if (name.empty()) continue;
    std::erase_if(params, [&](const auto& earlier) { return earlier.first == name; });
    params.emplace_back(std::move(name), percent_decode(value, ' '));
    if (params.size() > max_url_params)
      throw illegal_argument("a URL may have at most [{}] parameters", max_url_params);
  }
}

}  // namespace troupe
