#include "index/metadata/names.hpp"

#include <absl/strings/escaping.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/pacing.hpp"
#include "base/time/date_math.hpp"

namespace troupe {
namespace {

/// Empty if there is none.
std::string name_problem(std::string_view name) {
  constexpr std::size_t max_bytes = 255;
  if (name.empty()) return "must not be empty";
  const std::size_t size = name.size();
  name = name.substr(0, piece_bytes);  // What is longer has a problem anyway.
  if (name.find_first_of(" \"*\\<|,>/?") != std::string_view::npos) {
    return R"(must not contain the following characters [ , ", *, \, <, |, ,, >, /, ?])";
  }
  if (name.find('#') != std::string_view::npos) return "must not contain '#'";
  if (name.find(':') != std::string_view::npos) return "must not contain ':'";
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) return "must not contain control characters";
  if (name.find_first_of("_-+") == 0) return "must not start with '_', '-', or '+'";
  if (size > max_bytes) return fmt::format("index name is too long, ({} > {})", size, max_bytes);
  return name == "." || name == ".." ? "must not be '.' or '..'" : "";
}

/// `placeholder` is "now/d", or "now/d{format}", or "now/d{format|zone}".
std::string placeholder_text(std::string_view placeholder, std::int64_t now_millis) {
  const std::size_t brace = placeholder.find('{');
  std::string_view pattern = "uuuu.MM.dd";
  TimeZone zone;
  if (brace != std::string_view::npos) {
    pattern = placeholder.substr(brace + 1, placeholder.size() - brace - 2);
    if (const std::size_t bar = pattern.find('|'); bar != std::string_view::npos) {
      zone = TimeZone::parse(pattern.substr(bar + 1));
      pattern = pattern.substr(0, bar);
    }
  }
  const DateFormat format(pattern);
  return format.format(parse_date_math(placeholder.substr(0, brace), format, zone, false, now_millis), zone);
}

}  // namespace

Error invalid_index_name(std::string_view name, std::string_view problem) {
  return Error(400, "invalid_index_name_exception", fmt::format("Invalid index name [{}], {}", name, problem))
      .with("index", name)
      .with("index_uuid", "_na_");
}

Error invalid_alias_name(std::string_view name, std::string_view problem) {
  return {400, "invalid_alias_name_exception", fmt::format("Invalid alias name [{}], {}", name, problem)};
}

void check_index_name(std::string_view name) {
  if (const std::string problem = name_problem(name); !problem.empty()) throw invalid_index_name(name, problem);
  const auto text = icu::UnicodeString::fromUTF8(name);
  if (icu::UnicodeString(text).toLower(icu::Locale::getRoot()) != text)
    throw invalid_index_name(name, "must be lowercase");
}

void check_alias_name(std::string_view name) {
  if (const std::string problem = name_problem(name); !problem.empty()) throw invalid_alias_name(name, problem);
}

std::string resolve_date_math_name(std::string_view name, std::int64_t now_millis) {
  if (!name.starts_with('<') || !name.ends_with('>')) return std::string(name);
  const std::string_view text = name.substr(1, name.size() - 2);
  std::string resolved;
  std::string placeholder;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); pace_at(++i)) {
    const bool escaped = text[i] == '\\' && i + 1 < text.size();
    const char c = text[escaped ? ++i : i];
    if (!escaped && c == '{' && depth++ == 0) continue;
    if (!escaped && c == '}' && --depth <= 0) {
      if (depth < 0) throw parse_error("invalid dynamic name expression [{}]. `}}` must be escaped with `\\`", text);
      checkpoint();
      resolved += placeholder_text(std::exchange(placeholder, {}), now_millis);
    } else {
      (depth > 0 ? placeholder : resolved) += c;
    }
  }
  if (depth > 0) throw parse_error("invalid dynamic name expression [{}]. date math placeholder is open ended", text);
  return resolved;
}

std::string random_uuid() {
  std::array<char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw illegal_state("the system gives no random bytes");
  return absl::WebSafeBase64Escape({bytes.data(), bytes.size()});
}

}  // namespace troupe
