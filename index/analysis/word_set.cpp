#include "index/analysis/word_set.hpp"

#include <unicode/uchar.h>

#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"

namespace troupe {

struct WordSet::Table {
  HashSet<std::string> words;
};

WordSet::WordSet(const std::vector<std::string>& words, bool ignore_case) : ignore_case_(ignore_case) {
  auto table = std::make_shared<Table>();
  table->words.reserve(words.size());
  for (const std::string& word : paced(words)) {
    table->words.insert(ignore_case ? to_lower_case(word) : word);
    longest_ = std::max(longest_, word.size());
  }
  table_ = std::move(table);
}

bool WordSet::find(std::string_view word) const {
  if (ignore_case_) return table_->words.contains(to_lower_case(word));
  return table_->words.contains(absl::string_view(word.data(), word.size()));
}

std::string to_lower_case(std::string_view text) {
  std::string lower;
  for (std::size_t at = 0; at < text.size();) utf8::append(lower, u_tolower(utf8::next(text, at)));
  return lower;
}

}  // namespace troupe
