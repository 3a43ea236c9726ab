#pragma once

#include <array>
#include <span>
#include <string>

#include "base/hash_tables.hpp"
#include "base/json.hpp"
#include "search/suggest/field_words.hpp"

namespace troupe {

/// A word that may stand at one place of a phrase.
struct PhraseWord {
  std::string term;
  /// In the field that proposed it.
  TermStatistics statistics;
  /// How like the typed word it is; 1 for that word itself.
  double similarity = 1;
  /// What a place's candidates are ranked by, before any is seen in a phrase.
  double promise = 0;
  bool typed = false;
};

/// How a language model makes up for the n-grams that the index has not seen.
struct Smoothing {
  enum class Kind { stupid_backoff, laplace, linear };

  static Smoothing parse(const Json& json);

  Kind kind = Kind::stupid_backoff;
  double discount = 0.4;
  double alpha = 0.5;
  /// The weights of unigrams, bigrams and trigrams.
  std::array<double, 3> lambdas{};
};

/// How likely a word is after some others, by the counts of a field's terms. N-grams are terms too, made by a shingle
/// filter. The formulas are OpenSearch's, oddities included. For one actor at a time.
class LanguageModel {
 public:
  /// All arguments must outlive it.
  LanguageModel(const FieldWords& vocabulary, const Smoothing& smoothing, const std::string& separator)
      : vocabulary_(vocabulary), smoothing_(smoothing), separator_(separator) {}

  /// Of the last of one to three words.
  double probability(std::span<const PhraseWord* const> words);

 private:
  double count(std::initializer_list<const PhraseWord*> words);
  double unigram(const PhraseWord* word);
  double bigram(const PhraseWord* previous, const PhraseWord* word);
  double trigram(const PhraseWord* first, const PhraseWord* previous, const PhraseWord* word);
  double laplace(double count, double total) const;

  const FieldWords& vocabulary_;
  const Smoothing& smoothing_;
  const std::string& separator_;
  HashMap<std::string, double> counts_;
};

}  // namespace troupe
