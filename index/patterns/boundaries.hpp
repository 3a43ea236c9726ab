#pragma once

#include <unicode/ubrk.h>

#include <cstddef>
#include <string_view>

#include "index/patterns/step_counter.hpp"
#include "index/patterns/tree.hpp"

namespace troupe::regex {

/// Where the lines, words and graphemes of a text begin and end.
class Boundaries {
 public:
  Boundaries(std::string_view text, StepCounter& steps) : text_(text), steps_(steps) {}

  /// `flags` are `RegexFlag`s.
  bool holds(Anchor anchor, int flags, std::size_t at);
  /// Of the one that starts at `at`, before the end.
  std::size_t grapheme_end(std::size_t at);

  /// For `Anchor::last_match`.
  std::size_t last_match_end = 0;

 private:
  bool splits_line_break(std::size_t at, int flags) const;
  /// 0 if none starts at `at`.
  std::size_t line_break_size(std::size_t at, int flags) const;
  bool is_in_word(std::size_t at, int flags);
  UBreakIterator* graphemes_of(std::string_view text);

  std::string_view text_;
  StepCounter& steps_;
  icu::LocalUBreakIteratorPointer graphemes_;
};

}  // namespace troupe::regex
