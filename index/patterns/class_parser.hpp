#pragma once

#include <unicode/uniset.h>

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "index/patterns/source.hpp"

namespace troupe::regex {

/// Of groups, and of classes.
constexpr int max_nesting = 250;

/// Reads whatever stands for one character out of a set, under the flags in force.
class ClassParser {
 public:
  explicit ClassParser(Source& source) : source_(source) {}

  /// After its opening bracket.
  icu::UnicodeSet bracketed(int depth = 0);
  /// The set that a backslash and `letter`, both taken, begin to spell, if any.
  std::optional<icu::UnicodeSet> escaped(Source::Symbol letter);
  icu::UnicodeSet dot() const;
  icu::UnicodeSet character(UChar32 code) const;

 private:
  icu::UnicodeSet member(int depth);
  icu::UnicodeSet range(UChar32 first, UChar32 last);
  icu::UnicodeSet property();
  /// Within brackets, after a backslash. Beside a hyphen, `\v` is the vertical tab.
  UChar32 range_end(Source::Symbol letter) { return letter == 'v' ? '\v' : source_.escaped_character(letter); }

  Source& source_;
  /// By name and flags.
  std::map<std::pair<std::string, int>, icu::UnicodeSet> properties_;
};

}  // namespace troupe::regex
