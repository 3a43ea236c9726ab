#include "actors/services/indices/alias_patterns.hpp"

#include "base/glob.hpp"

namespace troupe {

bool alias_pattern_matches(std::string_view pattern, std::string_view alias) {
  return pattern == "_all" || glob_match(pattern, alias);
}

bool alias_is_selected(const std::vector<std::string>& patterns, std::string_view alias) {
  bool selected = patterns.empty();
  bool wildcard_seen = false;
  for (const std::string_view pattern : patterns) {
    wildcard_seen |= is_glob(pattern);
    const bool excluding = wildcard_seen && pattern.starts_with('-');
    if (alias_pattern_matches(pattern.substr(excluding ? 1 : 0), alias)) selected = !excluding;
  }
  return selected;
}

}  // namespace troupe
