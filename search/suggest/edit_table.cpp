#include "search/suggest/edit_table.hpp"

#include <algorithm>
#include <numeric>

namespace troupe {

EditTable::EditTable(std::u32string word, bool transpositions)
    : word_(std::move(word)), transpositions_(transpositions), cells_(width()) {
  std::iota(cells_.begin(), cells_.end(), 0);
}

void EditTable::push(char32_t c) {
  cells_.resize(cells_.size() + width());
  std::uint32_t* row = &cells_[cells_.size() - width()];
  const std::uint32_t* above = row - width();
  row[0] = above[0] + 1;
  for (std::size_t i = 1; i < width(); ++i) {
    row[i] = std::min({above[i] + 1, row[i - 1] + 1, above[i - 1] + (word_[i - 1] == c ? 0 : 1)});
    if (transpositions_ && i > 1 && !text_.empty() && word_[i - 2] == c && word_[i - 1] == text_.back()) {
      row[i] = std::min(row[i], (above - width())[i - 2] + 1);
    }
  }
  text_ += c;
}

void EditTable::truncate(std::size_t size) {
  text_.resize(size);
  cells_.resize((size + 1) * width());
}

std::uint32_t EditTable::fewest_possible() const { return *std::min_element(cells_.end() - width(), cells_.end()); }

}  // namespace troupe
