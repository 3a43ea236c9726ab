#include <absl/strings/str_join.h>

#include <algorithm>
#include <deque>

#include "search/scoring/description.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/term_scorer.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

/// Scores several terms by the sum of their frequencies, of which each counts up to `most_freq`.
class SynonymScorer final : public Scorer {
 public:
  SynonymScorer(const std::uint8_t* norms, const TermScoring& scoring, std::uint32_t most_freq)
      : norms_(norms), scoring_(scoring), most_freq_(most_freq) {}

  void add(const Postings& term) {
    terms_.push_back(term);
    cost_ += term.doc_freq();
  }

  void match(DocWindow& docs) override {
    DocWindow any(docs.base);
    for (Postings& term : terms_) term.add_to(any);
    docs.intersect(any);
  }

  void score(std::span<const DocId> docs, float* scores) override {
    sums_.assign(docs.size(), 0);
    freqs_.resize(docs.size());
    for (Postings& term : terms_) {
      term.freqs_of(docs, freqs_.data());
      for (std::size_t i = 0; i < docs.size(); ++i) sums_[i] += std::min(freqs_[i], most_freq_);
    }
    scoring_.score(docs, sums_.data(), norms_, scores);
  }

  std::uint64_t cost() const override { return cost_; }
  float max_score(DocId /*base*/) override { return scoring_.max_score(); }

 private:
  const std::uint8_t* norms_;
  const TermScoring& scoring_;
  std::uint32_t most_freq_;
  std::deque<Postings> terms_;
  std::uint64_t cost_ = 0;
  std::vector<std::uint32_t> sums_;
  std::vector<std::uint32_t> freqs_;
};

/// One term, or several that count as one.
class TermWeight final : public Weight {
 public:
  TermWeight(ShardContext& shard, const FieldType& field, std::span<std::string> terms, Scoring scoring,
             const TermStatistics* given)
      : field_(field.name()),
        boost_(scoring.boost),
        work_(shard.work),
        of_roots_(field.traits().nested_parent.empty() && field_ != meta_field::nested_path &&
                  field.type_name() != "constant_keyword") {
    TermStatistics blended;
    for (std::string& text : terms) {
      const ShardTerm& term = terms_.emplace_back(shard.snapshot(), field_, std::move(text));
      if (!scoring.needed || given != nullptr) continue;
      const TermStatistics statistics = shard.term_statistics(field_, term.text(), term.statistics());
      blended = {std::max(blended.doc_freq, statistics.doc_freq), blended.total_freq + statistics.total_freq};
    }
    if (!scoring.needed) return;
    scoring_ = {shard.similarity(field), boost_, {given != nullptr ? *given : blended}};
    if (!counts_repeats(field)) most_freq_ = 1;
  }

  ScorerPtr scorer(const SegmentView& segment) const override {
    if (std::ranges::none_of(terms_, [&](const ShardTerm& term) { return term.in(segment); })) return nullptr;
    const SegmentField& field = *segment.segment->field(field_);
    if (terms_.size() == 1 && most_freq_ > 1)
      return std::make_unique<TermScorer>(field, *terms_[0].in(segment), scoring_, work_, of_roots_);
    auto synonyms = std::make_unique<SynonymScorer>(field.norms(), scoring_, most_freq_);
    for (const ShardTerm& term : terms_) {
      if (const TermInfo* info = term.in(segment)) synonyms->add(field.postings(*info));
    }
    return synonyms;
  }

  std::string describe() const override { return with_boost(describe_terms(), boost_); }

  Explanation explain(const SegmentView& segment, DocId doc) const override {
    const SegmentField* const field = segment.segment->field(field_);
    float freq = 0;
    for (const ShardTerm& term : terms_) {
      if (term.in(segment) == nullptr) continue;
      if (Postings postings = field->postings(*term.in(segment)); postings.find(doc))
        freq += static_cast<float>(std::min(postings.freq(), most_freq_));
    }
    if (freq == 0) return Explanation::mismatch("no matching term");
    const std::string title =
        terms_.size() == 1 ? "freq, occurrences of term within document" : "termFreq=" + java_text(freq);
    return scoring_.explain(describe_terms(), doc, Explanation::match(freq, title),
                            TermScoring::norm_of(field->norms(), doc));
  }

  void visit(TermVisitor& visitor) const override {
    for (const ShardTerm& term : terms_) visitor.term(field_, term.text(), boost_);
  }

 private:
  std::string describe_terms() const {
    const auto append = [&](std::string* out, const ShardTerm& term) { *out += field_ + ":" + term.text(); };
    const std::string list = absl::StrJoin(terms_, " ", append);
    return terms_.size() == 1 ? list : "Synonym(" + list + ")";
  }

  std::string field_;
  float boost_;
  WorkCounters& work_;
  bool of_roots_;
  std::vector<ShardTerm> terms_;
  TermScoring scoring_;
  std::uint32_t most_freq_ = UINT32_MAX;
};

}  // namespace

WeightPtr term_weight(ShardContext& shard, const FieldType& field, std::string term, Scoring scoring,
                      const TermStatistics* statistics) {
  return std::make_shared<TermWeight>(shard, field, std::span(&term, 1), scoring, statistics);
}

WeightPtr synonym_weight(ShardContext& shard, const FieldType& field, std::vector<std::string> terms, Scoring scoring) {
  std::ranges::sort(terms);
  return std::make_shared<TermWeight>(shard, field, terms, scoring, nullptr);
}

}  // namespace troupe
