#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "index/patterns/backtracker.hpp"
#include "index/patterns/java_regex.hpp"

namespace troupe {

/// The matches of a pattern in one text. Offsets count bytes. Matching reaches checkpoints, and throws a 400 once it
/// has taken 20 million steps, and 100 for each byte of the text.
class RegexMatcher {
 public:
  /// Where the last match was: the next starts at its end, or if it was empty, a character later.
  struct Progress {
    std::size_t end = 0;
    bool empty = false;
  };

  /// `regex` and `text` must outlive it. The text may hold halves of surrogate pairs: see `wtf8.hpp`.
  RegexMatcher(const JavaRegex& regex, std::string_view text) : RegexMatcher(regex.program(), text) {}
  RegexMatcher(const regex::Program& program, std::string_view text)
      : outline_(program.outline), text_(text), machine_(program, text) {}

  /// As Java's `find`, `lookingAt` and `matches`.
  bool next();
  bool match_start() { return note(machine_.match(false, progress.end)); }
  bool match_whole() { return note(machine_.match(true, progress.end)); }

  // These are for use after a match.

  /// The start and the end of each group; `regex::no_offset` for one that took no part.
  std::span<const std::uint32_t> groups() const { return machine_.groups(); }
  /// Both are 0 for a group that took no part.
  std::size_t start(std::size_t group = 0) const { return offset(2 * group); }
  std::size_t end(std::size_t group = 0) const { return offset(2 * group + 1); }
  /// `replacement` with the groups filled in for `$1` and `${name}`. A backslash makes the next character plain.
  std::string expand(std::string_view replacement);

  /// So far.
  std::uint64_t steps() const { return machine_.steps(); }

  Progress progress;

 private:
  bool note(bool matched);
  std::size_t offset(std::size_t index) const { return groups()[index] == regex::no_offset ? 0 : groups()[index]; }
  /// Takes what follows a `$` from the start of `rest`.
  int take_group_reference(std::string_view& rest) const;

  const regex::Outline& outline_;
  std::string_view text_;
  regex::Backtracker machine_;
};

}  // namespace troupe
