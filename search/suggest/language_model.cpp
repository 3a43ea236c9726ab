#include "search/suggest/language_model.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "index/segment/document.hpp"

namespace troupe {
namespace {

/// Keeps a count of zero from dividing.
constexpr double least_count = 1e-11;

}  // namespace

Smoothing Smoothing::parse(const Json& json) {
  if (json.members().size() != 1) throw illegal_argument("[smoothing] takes one model");
  const auto& [name, options] = json.members().front();
  JsonFields fields(options, name);
  Smoothing smoothing;
  if (name == "stupid_backoff") {
    smoothing.discount = fields.take_double("discount").value_or(smoothing.discount);
  } else if (name == "laplace") {
    smoothing.kind = Kind::laplace;
    smoothing.alpha = fields.take_double("alpha").value_or(smoothing.alpha);
  } else if (name == "linear") {
    smoothing.kind = Kind::linear;
    auto& [one, two, three] = smoothing.lambdas;
    one = fields.take_double("unigram_lambda").value_or(0);
    two = fields.take_double("bigram_lambda").value_or(0);
    three = fields.take_double("trigram_lambda").value_or(0);
    const double sum = one + two + three;
    if (std::abs(sum - 1) > 0.001) throw illegal_argument("linear smoothing lambdas must sum to 1");
    for (double& lambda : smoothing.lambdas) lambda /= sum;
  } else {
    throw illegal_argument("suggester[phrase] doesn't support object field [{}]", name);
  }
  fields.finish();
  return smoothing;
}

double LanguageModel::probability(std::span<const PhraseWord* const> words) {
  if (words.size() == 1) return unigram(words[0]);
  return words.size() == 2 ? bigram(words[0], words[1]) : trigram(words[0], words[1], words[2]);
}

double LanguageModel::count(std::initializer_list<const PhraseWord*> words) {
  if (words.size() > 1 && separator_.size() > FieldEncoder::max_term_bytes) return 0;
  std::string term;
  for (const PhraseWord* word : words) term.append(word->term).append(separator_);
  term.resize(term.size() - separator_.size());
  const auto [known, added] = counts_.try_emplace(term);
  if (added) known->second = static_cast<double>(vocabulary_.statistics(term).total_freq);
  return known->second;
}

double LanguageModel::laplace(double count, double total) const {
  return (smoothing_.alpha + count) / (total + smoothing_.alpha * static_cast<double>(vocabulary_.estimated_size()));
}

double LanguageModel::unigram(const PhraseWord* word) {
  const auto total = static_cast<double>(vocabulary_.total_freq());
  if (smoothing_.kind == Smoothing::Kind::laplace) return laplace(count({word}), total);
  return (1 + count({word})) / (total + static_cast<double>(vocabulary_.estimated_size()));
}

double LanguageModel::bigram(const PhraseWord* previous, const PhraseWord* word) {
  const double pairs = count({previous, word});
  const auto starts = static_cast<double>(previous->statistics.total_freq);
  switch (smoothing_.kind) {
    case Smoothing::Kind::laplace:
      return laplace(pairs, starts);
    case Smoothing::Kind::linear:
      return smoothing_.lambdas[1] * (pairs / (0.5 + starts)) + smoothing_.lambdas[0] * unigram(word);
    default:
      return pairs == 0 ? smoothing_.discount * unigram(word) : pairs / (starts + least_count);
  }
}

double LanguageModel::trigram(const PhraseWord* first, const PhraseWord* previous, const PhraseWord* word) {
  if (smoothing_.kind == Smoothing::Kind::linear) {
    return smoothing_.lambdas[2] * (count({word, previous, first}) / (1 + count({previous, first}))) +
           bigram(previous, word);
  }
  const double pairs = count({previous, word});
  const double triples = count({first, previous, word});
  if (smoothing_.kind == Smoothing::Kind::laplace) return laplace(triples, pairs);
  if (pairs == 0) return bigram(previous, word);
  return triples == 0 ? smoothing_.discount * bigram(previous, word) : triples / (pairs + least_count);
}

}  // namespace troupe
