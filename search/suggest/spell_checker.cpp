#include "search/suggest/spell_checker.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"
#include "search/query/terms/fuzzy_terms.hpp"
#include "search/suggest/edit_table.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {
namespace {

/// Comparing two words costs the product of their lengths.
constexpr std::size_t longest_measured_word = 255;

/// The place of the option's value among `choices`; 0 if it is not given.
std::size_t take_choice(JsonFields& fields, std::string_view key, std::initializer_list<std::string_view> choices) {
  const auto given = fields.take_string(key);
  const auto* found = given ? std::ranges::find(choices, absl::AsciiStrToLower(*given)) : choices.begin();
  if (found == choices.end()) throw illegal_argument("Illegal {} [{}]", key, *given);
  return found - choices.begin();
}

float take_frequency(JsonFields& fields, std::string_view key, float otherwise) {
  const float value = fields.take_float(key).value_or(otherwise);
  if (!(value >= 0)) throw illegal_argument("{} must be positive", key);
  if (value > 1 && value != std::floor(value))
    throw illegal_argument("if {} is greater than 1, it must not be a fraction", key);
  return value;
}

/// The `count` most similar terms within `edits` that more than `too_rare` documents hold.
std::vector<SuggestOption> near_terms(const SpellChecker& checker, const FieldWords& vocabulary, std::string_view word,
                                      std::uint32_t edits, double too_rare, std::size_t count) {
  const FuzzyTerms fuzzy(word, edits, std::max(checker.prefix_length, edits - 1), true);
  std::map<std::string, SuggestOption> found;
  for (const FieldWords::Part& part : vocabulary.parts()) {
    fuzzy.select_in(*part.field, [&](TermDictionary::Cursor& cursor, FuzzyTerms::Match match) {
      SuggestOption& option = found[std::string(cursor.term())];
      option.score = match.similarity;
      option.freq += vocabulary.statistics(part, cursor.info()).doc_freq;
    });
  }
  std::vector<SuggestOption> options;
  for (auto& [term, option] : found) {
    checkpoint();
    if (term == word || term.empty() || static_cast<double>(option.freq) <= too_rare) continue;
    if (checker.distance != nullptr) {
      if (utf8::code_points(word).size() > longest_measured_word)
        throw illegal_argument("[string_distance] is not supported for words of over [{}] characters",
                               longest_measured_word);
      option.score = checker.distance(utf8::code_points(word), utf8::code_points(term));
    }
    option.text = term;
    if (option.score >= checker.accuracy) options.push_back(std::move(option));
  }
  stable_sort_paced(options, std::greater(), &SuggestOption::score);
  options.resize(std::min(options.size(), count));
  return options;
}

}  // namespace

SpellChecker SpellChecker::take(JsonFields& fields) {
  SpellChecker checker;
  checker.mode = static_cast<Mode>(take_choice(fields, "suggest_mode", {"missing", "popular", "always"}));
  checker.by_frequency = take_choice(fields, "sort", {"score", "frequency"}) == 1;
  if (const auto name = fields.take_string("string_distance"))
    checker.distance = find_string_distance(absl::AsciiStrToLower(*name));
  checker.accuracy = fields.take_float("accuracy").value_or(checker.accuracy);
  if (checker.accuracy < 0 || checker.accuracy > 1) throw illegal_argument("accuracy must be between 0 and 1");
  checker.max_edits = fields.take_int("max_edits").value_or(checker.max_edits);
  if (checker.max_edits < 1 || checker.max_edits > 2) throw illegal_argument("maxEdits must be between 1 and 2");
  const std::int32_t prefix_length = fields.take_int("prefix_length").value_or(checker.prefix_length);
  if (prefix_length < 0) throw illegal_argument("prefix_length must not be negative");
  checker.prefix_length = prefix_length;
  checker.max_inspections = take_positive(fields, "max_inspections", checker.max_inspections);
  checker.min_word_length = take_positive(fields, "min_word_length", checker.min_word_length);
  checker.max_term_freq = take_frequency(fields, "max_term_freq", checker.max_term_freq);
  checker.min_doc_freq = take_frequency(fields, "min_doc_freq", checker.min_doc_freq);
  return checker;
}

std::vector<SuggestOption> SpellChecker::corrections(const FieldWords& vocabulary, std::string_view word,
                                                     std::size_t count) const {
  const std::size_t length = utf8::code_points(word).size();
  if (length < min_word_length) return {};
  const auto docs = static_cast<float>(vocabulary.doc_count());
  const auto freq = static_cast<double>(vocabulary.statistics(word).doc_freq);
  if (mode == Mode::missing && freq > 0) return {};
  if (freq > (max_term_freq >= 1 ? max_term_freq : std::ceil(max_term_freq * docs))) return {};
  const double too_rare = std::max<double>(mode == Mode::popular ? freq : 0,
                                           min_doc_freq >= 1 ? min_doc_freq : std::floor(min_doc_freq * docs) - 1);

  const std::size_t inspections = count * max_inspections;
  std::vector<SuggestOption> options = near_terms(*this, vocabulary, word, 1, too_rare, inspections);
  if (max_edits > 1 && options.size() < inspections) {
    HashSet<std::string> nearest;
    for (const SuggestOption& option : paced(options)) nearest.insert(option.text);
    for (SuggestOption& option : paced(near_terms(*this, vocabulary, word, max_edits, too_rare, inspections))) {
      if (!nearest.contains(option.text)) options.push_back(std::move(option));
    }
  }
  keep_best(options, count);
  return options;
}

void SpellChecker::keep_best(std::vector<SuggestOption>& options, std::size_t count) const {
  sort_paced(options, [&](const SuggestOption& a, const SuggestOption& b) {
    if (by_frequency && a.freq != b.freq) return a.freq > b.freq;
    return std::tie(b.score, b.freq, a.text) < std::tie(a.score, a.freq, b.text);
  });
  options.resize(std::min(options.size(), count));
}

}  // namespace troupe
