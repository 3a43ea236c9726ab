#pragma once

// No library does this job. RE2 has no look-around or backreferences; ICU and PCRE2 give `\b`, `$`, case and nested
// classes other meanings than Java does, and to translate for them takes this folder's parser anyway.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace troupe {

namespace regex {
struct Program;
}

inline constexpr ErrorKind pattern_syntax_error{400, "pattern_syntax_exception"};

/// The flags of Java's `Pattern`, with its values.
struct RegexFlag {
  static constexpr int unix_lines = 0x01;
  static constexpr int case_insensitive = 0x02;
  static constexpr int comments = 0x04;
  static constexpr int multiline = 0x08;
  static constexpr int literal = 0x10;
  static constexpr int dot_all = 0x20;
  static constexpr int unicode_case = 0x40;
  static constexpr int canonical_equivalence = 0x80;
  static constexpr int unicode_classes = 0x100;
  /// Not Java's: lifts the limits on a pattern's size, for one that an index holds already and must open with.
  static constexpr int any_size = 0x10000;

  /// Reads a list such as "CASE_INSENSITIVE|COMMENTS". Throws a 400.
  static int parse(std::string_view names);
};

/// A regular expression with the syntax and meaning of Java's `Pattern`. `RegexMatcher` runs it. Cheap to copy;
/// thread-safe.
class JavaRegex {
 public:
  /// Throws a 400. It reaches no checkpoint, so it may be called under a lock.
  explicit JavaRegex(std::string_view pattern, int flags = 0);

  const std::string& pattern() const;
  /// Those in force at the end of the pattern.
  int flags() const;
  int group_count() const;
  std::optional<int> group_named(std::string_view name) const;
  const regex::Program& program() const { return *program_; }

  bool matches_whole(std::string_view text) const;

 private:
  std::shared_ptr<const regex::Program> program_;
};

}  // namespace troupe
