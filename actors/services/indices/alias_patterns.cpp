#include "actors/services/indices/alias_patterns.hpp"

#include "base/glob.hpp"
#include "base/pacing.hpp"

namespace troupe {

bool alias_pattern_matches(std::string_view pattern, std::string_view alias) {
  return pattern == "_all" || glob_match(pattern, alias);
}

AliasSelection::AliasSelection(std::vector<std::string> patterns) {
  if (patterns.empty()) patterns.emplace_back("*");
  bool wildcard_seen = false;
  std::vector<std::string> heads;
  for (std::string& pattern : paced(patterns, 4)) {
    wildcard_seen |= is_glob(pattern);
    excludes_.push_back(wildcard_seen && pattern.starts_with('-'));
    if (excludes_.back()) pattern.erase(0, 1);
    if (pattern == "_all") pattern = "*";
    if (!excludes_.back()) push_paced(heads, pattern.substr(0, pattern.find('*')));
  }
  patterns_ = GlobSet(patterns);
  sort_paced(heads);
  for (std::string& head : paced(heads)) {
    if (heads_.empty() || !head.starts_with(heads_.back())) push_paced(heads_, std::move(head));
  }
}

std::vector<Aliases::const_iterator> AliasSelection::among(const Aliases& aliases) const {
  std::vector<Aliases::const_iterator> selected;
  Pacer pacer;
  for (const std::string& head : heads_) {
    pacer.tick(4);
    auto alias = aliases.lower_bound(head);
    if (alias == aliases.end()) break;
    for (; alias != aliases.end() && alias->first.starts_with(head); ++alias, pacer.tick(8)) {
      const auto last = patterns_.last_match(alias->first);
      if (last && !excludes_[*last]) push_paced(selected, alias);
    }
  }
  return selected;
}

}  // namespace troupe
