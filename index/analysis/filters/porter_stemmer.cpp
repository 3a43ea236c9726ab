// M. F. Porter, "An algorithm for suffix stripping", with the later changes of his reference implementation, which
// Lucene follows: words of two letters stay, "bli" replaces "abli", and "logi" is new. Snowball's "porter" lacks them.

#include <array>
#include <span>

#include "base/bytes.hpp"
#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

struct SuffixRule {
  std::string_view suffix;
  std::string_view replacement;
};

// In each step only the first rule whose suffix fits is tried.

constexpr auto porter_step_2 = std::to_array<SuffixRule>(
    {{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"},
     {"bli", "ble"},     {"alli", "al"},     {"entli", "ent"}, {"eli", "e"},     {"ousli", "ous"},
     {"ization", "ize"}, {"ation", "ate"},   {"ator", "ate"},  {"alism", "al"},  {"iveness", "ive"},
     {"fulness", "ful"}, {"ousness", "ous"}, {"aliti", "al"},  {"iviti", "ive"}, {"biliti", "ble"},
     {"logi", "log"}});

constexpr auto porter_step_3 = std::to_array<SuffixRule>(
    {{"icate", "ic"}, {"ative"}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful"}, {"ness"}});

constexpr auto porter_step_4 = std::to_array<SuffixRule>({{"al"},
                                                          {"ance"},
                                                          {"ence"},
                                                          {"er"},
                                                          {"ic"},
                                                          {"able"},
                                                          {"ible"},
                                                          {"ant"},
                                                          {"ement"},
                                                          {"ment"},
                                                          {"ent"},
                                                          {"ou"},
                                                          {"ism"},
                                                          {"ate"},
                                                          {"iti"},
                                                          {"ous"},
                                                          {"ive"},
                                                          {"ize"}});

bool is_plain_vowel(char c) { return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u'; }

/// Porter's conditions on a stem.
struct StemShape {
  explicit StemShape(std::string_view stem) {
    bool after_consonant = false;
    unsigned consonants = 0;
    for (std::size_t i = 0; i < stem.size(); ++i) {
      if (U8_IS_TRAIL(stem[i])) continue;
      const bool vowel = is_plain_vowel(stem[i]) || (stem[i] == 'y' && after_consonant);
      if (!vowel && !after_consonant && i > 0) ++measure;
      has_vowel = has_vowel || vowel;
      after_consonant = !vowel;
      consonants = consonants << 1 | (vowel ? 0 : 1);
    }
    ends_short = (consonants & 7) == 5 && !stem.ends_with('w') && !stem.ends_with('x') && !stem.ends_with('y');
    ends_consonant = after_consonant;
  }

  /// How often a consonant follows a vowel.
  int measure = 0;
  bool has_vowel = false;
  bool ends_consonant = false;
  /// Consonant, vowel, and a consonant other than w, x or y.
  bool ends_short = false;
};

StemShape shape_before(std::string_view word, std::size_t suffix_size) {
  return StemShape(word.substr(0, word.size() - suffix_size));
}

void apply_first_rule(std::string& word, std::span<const SuffixRule> rules, int least_measure) {
  if (word.size() < 2) return;
  const auto ending = [](std::string_view text) { return load<std::uint16_t>(&text[text.size() - 2]); };
  const std::uint16_t last_two = ending(word);
  for (const auto& [suffix, replacement] : rules) {
    if (ending(suffix) != last_two || !word.ends_with(suffix)) continue;
    if (shape_before(word, suffix.size()).measure >= least_measure) {
      word.resize(word.size() - suffix.size());
      word += replacement;
    }
    return;
  }
}

void strip_inflection(std::string& word) {
  if (word.ends_with("sses") || word.ends_with("ies")) {
    word.resize(word.size() - 2);
  } else if (word.ends_with('s') && !word.ends_with("ss")) {
    word.pop_back();
  }
  if (word.ends_with("eed")) {
    if (shape_before(word, 3).measure > 0) word.pop_back();
    return;
  }
  const std::size_t ending = word.ends_with("ed") ? 2 : word.ends_with("ing") ? 3 : 0;
  if (ending == 0) return;
  const StemShape stem = shape_before(word, ending);
  if (!stem.has_vowel) return;
  word.resize(word.size() - ending);
  const char last = word.back();
  if (word.size() > 1 && last == word[word.size() - 2] && stem.ends_consonant && !U8_IS_TRAIL(last)) {
    if (last != 'l' && last != 's' && last != 'z') word.pop_back();
  } else if (word.ends_with("at") || word.ends_with("bl") || word.ends_with("iz") ||
             (stem.measure == 1 && stem.ends_short)) {
    word += 'e';
  }
}

void porter_stem(std::string& word) {
  if (word.size() > longest_stemmed) return;
  if (word.size() <= 2 || (word.size() <= 6 && utf8::utf16_length(word) <= 2)) return;
  strip_inflection(word);
  if (word.ends_with('y') && shape_before(word, 1).has_vowel) word.back() = 'i';
  apply_first_rule(word, porter_step_2, 1);
  apply_first_rule(word, porter_step_3, 1);
  if (word.ends_with("sion") || word.ends_with("tion")) {
    if (shape_before(word, 3).measure > 1) word.resize(word.size() - 3);
  } else {
    apply_first_rule(word, porter_step_4, 2);
  }
  if (word.ends_with('e')) {
    const StemShape stem = shape_before(word, 1);
    if (stem.measure > 1 || (stem.measure == 1 && !stem.ends_short)) word.pop_back();
  }
  if (word.ends_with("ll") && StemShape(word).measure > 1) word.pop_back();
}

}  // namespace

TokenFilter porter_stem_filter(const StepOptions& /*options*/) {
  return term_filter(porter_stem, TermChange::stemming);
}

}  // namespace troupe::analysis
