#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/glob_set.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

/// `pattern` is a name, a wildcard or "_all".
bool alias_pattern_matches(std::string_view pattern, std::string_view alias);

/// The aliases that a list of names, wildcards and exclusions selects. An empty list selects all.
class AliasSelection {
 public:
  explicit AliasSelection(std::vector<std::string> patterns);

  /// In order. It reads only those that start as some pattern does.
  std::vector<Aliases::const_iterator> among(const Aliases& aliases) const;

 private:
  GlobSet patterns_;
  /// By place in the list.
  std::vector<bool> excludes_;
  /// What each alias that is selected starts with; sorted, and none starts with another.
  std::vector<std::string> heads_;
};

}  // namespace troupe
