#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "search/scoring/weights.hpp"

namespace troupe {

/// The operators of Lucene's regular expressions that a request may switch off.
struct RegexpFlags {
  static constexpr int intersection = 0x01;
  static constexpr int empty = 0x04;
  static constexpr int any_string = 0x08;
  static constexpr int interval = 0x10;
  static constexpr int all = 0xff;
  /// `~`. As in OpenSearch 3, it has to be asked for by name.
  static constexpr int complement = 0x10000;

  /// Reads a list such as "INTERSECTION|INTERVAL".
  static int parse(std::string_view names);
};

/// A set of terms given by a pattern that must fit the whole term. Immutable; thread-safe.
/// `select` visits only the part of a dictionary where the pattern can match.
class TermPattern : public TermSelector {
 public:
  struct Reading {
    bool fits = false;
    /// It is the same for all texts that start with this many bytes of the one that was read.
    std::optional<std::size_t> decided_by;
  };

  /// Whether the pattern fits some start of `text`, as completion asks.
  virtual Reading read_start_of(std::string_view text) const = 0;
};

using TermPatternPtr = std::shared_ptr<const TermPattern>;

// `ignore_case` folds all letters in a regexp, and only those of ASCII elsewhere, as in OpenSearch. A malformed pattern
// throws a 400.

constexpr std::uint32_t default_max_states = 10'000;

/// In Lucene's syntax. It is refused if its automaton needs more than `max_states` states.
TermPatternPtr regexp_pattern(std::string_view pattern, int flags = RegexpFlags::all, bool ignore_case = false,
                              std::uint32_t max_states = default_max_states);
/// `*` is any text, `?` one character, and a backslash takes the next character literally.
TermPatternPtr wildcard_pattern(std::string_view pattern, bool ignore_case = false);
TermPatternPtr prefix_pattern(std::string_view prefix, bool ignore_case = false);
/// The term itself, in any case.
TermPatternPtr caseless_pattern(std::string_view term);

}  // namespace troupe
