#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// The edits between a word and a text that grows and shrinks at its end: one row of the usual table per character.
class EditTable {
 public:
  /// With `transpositions`, swapping two neighbours is one edit.
  EditTable(std::u32string word, bool transpositions);

  void push(char32_t c);
  /// Keeps the first `size` characters of the text.
  void truncate(std::size_t size);
  const std::u32string& text() const { return text_; }

  /// The edits that turn the text into the word.
  std::uint32_t edits() const { return cells_.back(); }
  /// No text that starts with this one takes fewer.
  std::uint32_t fewest_possible() const;

 private:
  std::size_t width() const { return word_.size() + 1; }

  std::u32string word_;
  std::u32string text_;
  bool transpositions_;
  std::vector<std::uint32_t> cells_;
};

}  // namespace troupe
