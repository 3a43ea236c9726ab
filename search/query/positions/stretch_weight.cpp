#include "search/query/positions/stretch_weight.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "search/query/staged_scorer.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe {
namespace {

/// A rule on one segment.
class StretchFinder {
 public:
  StretchFinder(const StretchRule& rule, const Segment& segment) : rule_(rule), found_(rule.parts.size()) {
    parts_.reserve(rule.parts.size());
    for (const StretchRule& part : rule.parts) parts_.emplace_back(part, segment);
    const SegmentField* field = rule.field == nullptr ? nullptr : segment.field(rule.field->name());
    for (const std::string& term : rule.terms) {
      if (const auto info = field == nullptr ? std::nullopt : field->terms().find(term))
        terms_.push_back(field->postings(*info));
    }
  }

  /// Replaces `out`.
  void find(DocId doc, Stretches& out, Pacer& pacer) {
    out.clear();
    pacer.tick(4 + terms_.size());
    if (rule_.field != nullptr) return find_terms(doc, out);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i].find(doc, found_[i], pacer);
      pacer.tick(found_[i].size());
      if (rule_.needs_part(i) && found_[i].empty()) return;
    }
    rule_.combine(found_, out);
  }

 private:
  void find_terms(DocId doc, Stretches& out) {
    for (Postings& term : terms_) {
      if (!term.find(doc)) continue;
      term.positions(positions_);
      for (const std::uint32_t position : positions_) {
        const auto start = static_cast<std::int32_t>(std::min<std::uint32_t>(position, INT32_MAX - 1));
        out.push_back({start, start + 1});
      }
    }
    if (terms_.size() > 1)
      std::sort(out.begin(), out.end(), [](const Stretch& a, const Stretch& b) { return a.start < b.start; });
  }

  const StretchRule& rule_;
  std::vector<StretchFinder> parts_;
  std::vector<Stretches> found_;
  std::vector<Postings> terms_;
  std::vector<std::uint32_t> positions_;
};

class StretchScorer final : public StagedScorer {
 public:
  StretchScorer(ScorerPtr candidates, const StretchRule& rule, const StretchScoring& scoring, const SegmentView& view,
                WorkCounters& work)
      : StagedScorer(std::move(candidates)),
        finder_(rule, *view.segment),
        scoring_(scoring),
        view_(view),
        work_(work) {}

 private:
  void score_candidates(std::span<const DocId> docs, float* scores) override {
    work_.docs_visited += docs.size();
    for (const DocId doc : docs) {
      finder_.find(doc, stretches_, pacer_);
      *scores++ = stretches_.empty() ? no_match : scoring_.score(view_, doc, scoring_.freq(stretches_));
    }
  }

  StretchFinder finder_;
  const StretchScoring& scoring_;
  SegmentView view_;
  WorkCounters& work_;
  Stretches stretches_;
  Pacer pacer_;
};

/// The documents that have the terms, wherever they stand.
WeightPtr stretch_candidates(ShardContext& shard, const StretchRule& rule) {
  BoolClauses clauses;
  for (const std::string& term : rule.terms)
    clauses.should.push_back(term_weight(shard, *rule.field, term, Scoring::none()));
  for (const StretchRule& part : rule.parts) {
    (rule.needs == StretchRule::Needs::any ? clauses.should : clauses.must).push_back(stretch_candidates(shard, part));
    if (rule.needs == StretchRule::Needs::first) break;
  }
  return bool_weight(std::move(clauses));
}

class StretchWeight final : public Weight {
 public:
  StretchWeight(ShardContext& shard, StretchRule rule, std::unique_ptr<const StretchScoring> scoring,
                StretchMarks marks)
      : rule_(std::move(rule)),
        scoring_(std::move(scoring)),
        marks_(marks),
        shows_expansions_(shard.shows_expansions),
        candidates_(stretch_candidates(shard, rule_)),
        work_(shard.work) {}

  ScorerPtr scorer(const SegmentView& view) const override {
    ScorerPtr candidates = candidates_->scorer(view);
    return candidates ? std::make_unique<StretchScorer>(std::move(candidates), rule_, *scoring_, view, work_) : nullptr;
  }
  std::string describe() const override { return rule_.describe(shows_expansions_); }

  Explanation explain(const SegmentView& view, DocId doc) const override {
    Stretches stretches;
    Pacer pacer;
    StretchFinder(rule_, *view.segment).find(doc, stretches, pacer);
    if (stretches.empty()) return Explanation::mismatch("no matching term");
    return scoring_->explain(view, doc, scoring_->freq(stretches), describe());
  }

  void visit(TermVisitor& visitor) const override {
    marks_.marked == Marked::everywhere ? visitor.boosted(*candidates_, marks_.boost)
                                        : visitor.spans(rule_, marks_.boost);
  }

 private:
  StretchRule rule_;
  std::unique_ptr<const StretchScoring> scoring_;
  StretchMarks marks_;
  bool shows_expansions_;
  WeightPtr candidates_;
  WorkCounters& work_;
};

}  // namespace

WeightPtr stretch_weight(ShardContext& shard, StretchRule rule, std::unique_ptr<const StretchScoring> scoring,
                         StretchMarks marks) {
  return std::make_shared<StretchWeight>(shard, std::move(rule), std::move(scoring), marks);
}

}  // namespace troupe
