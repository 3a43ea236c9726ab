#include "search/query/terms/fuzzy_terms.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/utf8.hpp"
#include "index/segment/segment_field.hpp"
#include "search/query/terms/skip_to_branch.hpp"
#include "search/query/terms/term_letters.hpp"

namespace troupe {

Fuzziness Fuzziness::parse(const Json& value) {
  const std::string text = absl::AsciiStrToUpper(value.as_string());
  Fuzziness fuzziness;
  if (text.starts_with("AUTO:")) {
    const std::vector<std::string> ends = split_list(std::string_view(text).substr(5));
    const auto low = ends.size() == 2 ? parse_number<std::uint32_t>(ends[0]) : std::nullopt;
    const auto high = ends.size() == 2 ? parse_number<std::uint32_t>(ends[1]) : std::nullopt;
    if (!low || !high || *low > *high) throw parse_error("failed to parse [{}] as a \"auto:int,int\"", text);
    fuzziness.one_edit_from_ = *low;
    fuzziness.two_edits_from_ = *high;
  } else if (text != "AUTO") {
    fuzziness.fixed_ = parse_number<float>(text);
    if (!fuzziness.fixed_ || !std::isfinite(*fuzziness.fixed_) || *fuzziness.fixed_ < 0) {
      throw illegal_argument("Invalid fuzziness value: {}", value.as_string());
    }
  }
  return fuzziness;
}

std::uint32_t Fuzziness::edits_for(std::string_view term) const {
  if (fixed_) return static_cast<std::uint32_t>(std::min(*fixed_, 2.0F));
  const std::size_t length = utf8::length(term);
  return length < one_edit_from_ ? 0 : length < two_edits_from_ ? 1 : 2;
}

/// The edit distances between the starts of the word and a text that grows by a character at a time. Only the five
/// diagonals around the main one can hold two edits or fewer, so a character costs the same however long the word is.
class FuzzyTerms::Table {
 public:
  explicit Table(const FuzzyTerms& terms) : word_(terms.rest_), transpositions_(terms.transpositions_), rows_(1) {
    for (std::size_t length = 0; length <= std::min(reach, word_.size()); ++length) {
      rows_[0].edits[reach + length] = length;
    }
  }

  /// Returns the fewest edits to any start of the word. That never falls as the text grows.
  std::uint32_t push(char32_t code) {
    const std::size_t length = rows_.size();
    const Row& above = rows_.back();
    Row row{.code = code};
    for (std::size_t diagonal = length < reach ? reach - length : 0; diagonal < width; ++diagonal) {
      const std::size_t taken = length + diagonal - reach;
      if (taken > word_.size()) break;
      int edits = above.edits[diagonal] + (taken > 0 && word_[taken - 1] == code ? 0 : 1);
      if (diagonal + 1 < width) edits = std::min(edits, above.edits[diagonal + 1] + 1);
      if (diagonal > 0) edits = std::min(edits, row.edits[diagonal - 1] + 1);
      if (transpositions_ && length > 1 && taken > 1 && word_[taken - 2] == code && word_[taken - 1] == above.code) {
        edits = std::min(edits, rows_[length - 2].edits[diagonal] + 1);
      }
      row.edits[diagonal] = std::min<int>(edits, far);
    }
    row.fewest = *std::min_element(row.edits.begin(), row.edits.end());
    rows_.push_back(row);
    return row.fewest;
  }

  /// As `push` after the text's first `kept` characters. The rows of the text before are used while they fit.
  std::uint32_t push_after(std::size_t kept, char32_t code) {
    if (kept < length() && rows_[kept + 1].code == code) return rows_[kept + 1].fewest;
    cut(kept);
    return push(code);
  }

  void cut(std::size_t kept) { rows_.resize(kept + 1); }

  std::size_t length() const { return rows_.size() - 1; }
  /// Between the whole word and the text.
  std::uint32_t edits() const {
    const std::size_t diagonal = word_.size() + reach - length();
    return diagonal < width ? rows_.back().edits[diagonal] : far;
  }
  /// The least character above the text's last that the word has near that place.
  std::optional<char32_t> next_nearby() const {
    std::optional<char32_t> least;
    const std::size_t from = length() - std::min(length(), reach + 2);
    for (std::size_t i = from; i < std::min(word_.size(), length() + reach + 1); ++i) {
      if (word_[i] > rows_.back().code) least = std::min(word_[i], least.value_or(word_[i]));
    }
    return least;
  }

 private:
  static constexpr std::size_t reach = 2;
  static constexpr std::size_t width = 2 * reach + 1;
  static constexpr std::uint8_t far = reach + 1;

  struct Row {
    char32_t code = 0;
    std::array<std::uint8_t, width> edits{far, far, far, far, far};
    std::uint8_t fewest = 0;
  };

  const std::u32string& word_;
  bool transpositions_;
  std::vector<Row> rows_;
};

FuzzyTerms::FuzzyTerms(std::string_view word, std::uint32_t max_edits, std::uint32_t prefix_length, bool transpositions)
    : letters_(TermLetters::of(word)), max_edits_(std::min(max_edits, 2U)), transpositions_(transpositions) {
  std::size_t offset = 0;
  for (; prefix_length_ < prefix_length && offset < word.size(); ++prefix_length_) utf8::next(word, offset);
  prefix_ = word.substr(0, offset);
  rest_ = utf8::code_points(word.substr(offset));
}

std::optional<FuzzyTerms::Match> FuzzyTerms::match_of(const Table& table) const {
  const std::uint32_t edits = table.edits();
  if (edits > max_edits_) return std::nullopt;
  const auto shorter = static_cast<float>(prefix_length_ + std::min(table.length(), rest_.size()));
  return Match{edits, edits == 0 ? 1 : 1 - static_cast<float>(edits) / shorter};
}

std::optional<FuzzyTerms::Match> FuzzyTerms::match(std::string_view term) const {
  if (!term.starts_with(prefix_)) return std::nullopt;
  Table table(*this);
  for (std::size_t offset = prefix_.size(); offset < term.size();) {
    if (table.push(utf8::next(term, offset)) > max_edits_) return std::nullopt;
  }
  return match_of(table);
}

void FuzzyTerms::select(const TermDictionary& terms,
                        const std::function<void(TermDictionary::Cursor&, Match)>& take) const {
  select_near(terms, nullptr, take);
}

void FuzzyTerms::select_in(const SegmentField& field,
                           const std::function<void(TermDictionary::Cursor&, Match)>& take) const {
  const bool indexed = max_edits_ > 0 && field.terms().size() >= fewest_indexed_terms;
  select_near(field.terms(), indexed ? field.derived<TermLetters>() : nullptr, take);
}

void FuzzyTerms::select_near(const TermDictionary& terms, const TermLetters* letters,
                             const std::function<void(TermDictionary::Cursor&, Match)>& take) const {
  // No UTF-8 holds this byte.
  const Ordinal end = prefix_.empty() ? terms.size() : terms.lower_bound(prefix_ + '\xff');
  const auto next_near = [&](Ordinal from) {
    return letters == nullptr || from >= end ? from : letters->next_near(letters_, max_edits_, from, end);
  };
  // With one edit, seeking leaves a few hundred terms of any number.
  constexpr Ordinal most_scanned_for_one_edit = 200'000;
  auto cursor = terms.at_least(prefix_);
  if (max_edits_ == 1 && end - cursor.ordinal() > most_scanned_for_one_edit) letters = nullptr;
  Table table(*this);
  Pacer pacer;
  for (Ordinal at = next_near(cursor.ordinal()); at < end;) {
    cursor.seek(at);
    const std::string_view term = cursor.term();
    std::size_t length = 0;
    std::size_t last = 0;
    bool alive = true;
    for (std::size_t offset = prefix_.size(); alive && offset < term.size();) {
      last = offset;
      alive = table.push_after(length++, utf8::next(term, offset)) <= max_edits_;
    }
    table.cut(length);
    const Ordinal following = next_near(at + 1);
    pacer.tick(4 + table.length() + (following - at) / 32);
    if (const std::optional<Match> found = alive ? match_of(table) : std::nullopt) take(cursor, *found);
    if (alive || following - at > TermDictionary::block_size) {
      at = following;
    } else {
      // What came before the last character has no edit to spare, so only a character of the word can follow it.
      skip_to_branch(cursor, last, table.next_nearby().value_or(utf8::last_code_point + 1));
      at = next_near(cursor.ordinal());
    }
  }
}

}  // namespace troupe
