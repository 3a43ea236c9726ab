#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/patterns/java_regex.hpp"

namespace troupe {

/// A regular expression in Ruby's syntax, which is grok's, rewritten in Java's.
struct RubyRegex {
  /// Throws a 400. It reaches no checkpoint.
  static RubyRegex compile(std::string_view pattern);

  JavaRegex regex;
  /// Of the groups from 1 on. Only those with a name capture; it may hold any character, and several may share it.
  std::vector<std::string> group_names;
};

}  // namespace troupe
