#include "search/script/functions/combination.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

using Mode = Combination::Mode;

/// NaN if either is.
double combine(Mode mode, double a, double b) {
  switch (mode) {  // clang-format off
    case Mode::multiply: return a * b;
    case Mode::sum: return a + b;
    case Mode::avg: return (a + b) / 2;
    case Mode::max: return std::isnan(b) ? b : std::max(a, b);
    case Mode::min: return std::isnan(b) ? b : std::min(a, b);
    default: return b;
  }  // clang-format on
}

/// Runs the parts on one segment, each over all the documents that it applies to.
class PartRunner final : public SegmentFunction {
 public:
  PartRunner(std::shared_ptr<const Combination> combination, const SegmentView& segment)
      : combination_(std::move(combination)) {
    for (const Combination::Part& part : paced(combination_->parts, 16)) {
      ScorerPtr filter = part.filter == nullptr ? nullptr : part.filter->scorer(segment);
      if (part.filter != nullptr && filter == nullptr) continue;
      parts_.push_back(
          {std::move(filter), part.function ? part.function->open(segment) : nullptr, part.weight.value_or(1)});
    }
  }

  /// The parts' values as one; 1 where none applies.
  void factors(std::span<const DocId> docs, const float* scores, double* out) {
    const Mode mode = combination_->score_mode;
    const bool summed = mode == Mode::sum || mode == Mode::avg;
    weights_.assign(docs.size(), 0);
    for (const OpenPart& part : parts_) {
      checkpoint();
      const bool to_all = part.filter == nullptr && (mode != Mode::first || &part == parts_.data());
      if (!to_all) choose(part, docs, scores);
      const std::span<const DocId> chosen = to_all ? docs : docs_;
      values_.assign(chosen.size(), 1);
      if (part.function != nullptr && !chosen.empty())
        part.function->compute(chosen, to_all ? scores : scores_.data(), values_.data());
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        const std::size_t place = to_all ? i : places_[i];
        const double value = values_[i] * part.weight;
        out[place] = weights_[place] == 0 ? value : combine(summed ? Mode::sum : mode, out[place], value);
        weights_[place] += summed ? part.weight : 1;
      }
    }
    for (std::size_t i = 0; i < docs.size(); ++i)
      out[i] = weights_[i] == 0 ? 1 : mode == Mode::avg ? out[i] / weights_[i] : out[i];
  }

  void compute(std::span<const DocId> docs, const float* scores, double* out) override {
    factors(docs, scores, out);
    for (std::size_t i = 0; i < docs.size(); ++i) {
      out[i] = combination_->parts.empty()
                   ? scores[i]
                   : combine(combination_->boost_mode, scores[i], combine(Mode::min, out[i], combination_->max_boost));
      if (!(out[i] >= 0)) {
        throw unclassified_error("function score query returned an invalid score: {} for doc: {}",
                                 java_text(static_cast<float>(out[i])), docs[i]);
      }
    }
  }

  void enter(const DocWindow& docs) override {
    for (const OpenPart& part : paced(parts_, 8)) {
      if (part.function != nullptr) part.function->enter(docs);
    }
  }

  double greatest(float score) override {
    if (combination_->parts.empty()) return score;
    const Mode mode = combination_->score_mode;
    double factor = mode == Mode::multiply ? 1 : 0;
    bool always_applied = false;
    for (const OpenPart& part : paced(parts_)) {
      const double own = part.function == nullptr ? 1 : part.function->greatest(score);
      const double value = mode == Mode::avg ? own : own * part.weight;
      if (!std::isfinite(value)) return HUGE_VAL;
      always_applied = always_applied || (part.filter == nullptr && part.weight > 0);
      factor = mode == Mode::multiply ? factor * (part.filter == nullptr ? value : std::max(value, 1.0))
               : mode == Mode::sum    ? factor + value
                                      : std::max(factor, value);
    }
    if (!std::isfinite(factor) || !(combination_->max_boost >= 0)) return HUGE_VAL;
    factor = std::min<double>(always_applied ? factor : std::max(factor, 1.0), combination_->max_boost);
    return combine(combination_->boost_mode, score, factor);
  }

 private:
  struct OpenPart {
    ScorerPtr filter;
    SegmentFunctionPtr function;
    float weight;
  };

  /// Lists the documents that `part` applies to.
  void choose(const OpenPart& part, std::span<const DocId> docs, const float* scores) {
    DocWindow matches = DocWindow::of(docs);
    if (part.filter != nullptr) part.filter->match(matches);
    docs_.resize(docs.size());
    scores_.resize(docs.size());
    places_.resize(docs.size());
    const bool first_only = combination_->score_mode == Mode::first;
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < docs.size(); ++i) {
      docs_[count] = docs[i];
      scores_[count] = scores[i];
      places_[count] = i;
      count += (first_only && weights_[i] != 0) ? 0 : static_cast<std::size_t>(matches.test(docs[i]));
    }
    docs_.resize(count);
  }

  std::shared_ptr<const Combination> combination_;
  std::vector<OpenPart> parts_;
  /// For each document: the weights of the parts that applied if they are summed, and otherwise their number.
  std::vector<double> weights_;
  std::vector<DocId> docs_;
  std::vector<float> scores_;
  std::vector<std::uint32_t> places_;
  std::vector<double> values_;
};

Explanation explain_part(const Combination::Part& part, const SegmentView& segment, DocId doc,
                         const Explanation& query) {
  Explanation explained =
      part.function ? part.function->explain(segment, doc, part.function->value_of(segment, doc, query.score()), query)
                    : Explanation::match(1, "constant score 1.0 - no function provided");
  if (part.weight) {
    explained = Explanation::match(explained.score() * *part.weight,
                                   "product of:", {explained, Explanation::match(*part.weight, "weight")});
  }
  if (part.filter == nullptr) return explained;
  return Explanation::match(explained.score(), "function score, product of:",
                            {Explanation::match(1, "match filter: " + part.filter->describe()), explained});
}

Explanation explain_factor(const std::shared_ptr<const Combination>& combination, const SegmentView& segment, DocId doc,
                           const Explanation& query) {
  static constexpr std::array<std::string_view, 6> mode_names = {"multiply", "sum", "avg", "max", "min", "first"};
  std::vector<Explanation> parts;
  for (const Combination::Part& part : paced(combination->parts, 64)) {
    if (part.filter == nullptr || part.filter->score_of(segment, doc) != no_match)
      parts.push_back(explain_part(part, segment, doc, query));
  }
  if (parts.empty()) return Explanation::match(1, "No function matched");
  if (parts.size() == 1 && combination->parts[0].filter == nullptr && combination->parts.size() == 1) return parts[0];
  const float score = query.score();
  double factor = 0;
  PartRunner(combination, segment).factors({&doc, 1}, &score, &factor);
  return Explanation::match(
      factor, fmt::format("function score, score mode [{}]", mode_names[static_cast<int>(combination->score_mode)]),
      std::move(parts));
}

}  // namespace

ScoreFunction combined_function(Combination combination) {
  const auto shared = std::make_shared<const Combination>(std::move(combination));
  const auto open = [shared](const SegmentView& segment) { return std::make_unique<PartRunner>(shared, segment); };
  const auto explain = [shared](const SegmentView& segment, DocId doc, float value, const Explanation& query) {
    static constexpr std::array<const char*, 5> headings = {"function score, product of:", "sum of", "avg of",
                                                            "max of:", "min of"};
    if (shared->parts.empty()) return query;
    const Explanation factor = explain_factor(shared, segment, doc, query);
    Explanation capped = Explanation::match(std::min(factor.score(), shared->max_boost),
                                            "min of:", {factor, Explanation::match(shared->max_boost, "maxBoost")});
    if (shared->boost_mode == Mode::replace) return capped;
    return Explanation::match(value, headings[static_cast<int>(shared->boost_mode)], {query, capped});
  };
  return {open, explain};
}

}  // namespace troupe
