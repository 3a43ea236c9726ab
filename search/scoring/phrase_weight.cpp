#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/error.hpp"
#include "search/scoring/description.hpp"
#include "search/scoring/open_phrase.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

class PhraseWeight final : public Weight {
 public:
  PhraseWeight(ShardContext& shard, const FieldType& field, std::vector<PhraseSlot> slots, std::uint32_t slop,
               Scoring scoring)
      : field_(field.name()),
        slots_(std::move(slots)),
        slop_(slop),
        boost_(scoring.boost),
        stacked_(field.index_analyzer()->stacking() != Stacking::none),
        work_(shard.work) {
    std::vector<TermStatistics> statistics;
    Pacer pacer;
    for (const PhraseSlot& slot : slots_) {
      std::vector<ShardTerm>& terms = terms_.emplace_back();
      for (const std::string& text : slot.terms) {
        pacer.tick(8 * shard.snapshot().segments().size());
        ShardTerm term(shard.snapshot(), field_, text);
        if (scoring.needed) statistics.push_back(shard.term_statistics(field_, text, term.statistics()));
        if (slot.selector == nullptr) terms.push_back(std::move(term));
      }
    }
    if (is_open()) tables_.resize(shard.snapshot().segments().size());
    std::erase_if(statistics, [](const TermStatistics& term) { return term.doc_freq == 0; });
    // As in Lucene, a shard that has none of the terms adds nothing to the statistics of all shards.
    if (!statistics.empty()) scoring_ = {shard.similarity(field), boost_, std::move(statistics)};
  }

  ScorerPtr scorer(const SegmentView& segment) const override {
    std::unique_ptr<PhraseScorer> phrase = phrase_scorer(segment);
    if (phrase == nullptr || !is_open()) return phrase;
    std::unique_ptr<ScoreTable>& table = tables_[segment.index];
    if (table == nullptr) {
      const std::uint64_t cost = phrase->cost();
      auto find_batch = [open = open_phrase(std::move(phrase), segment)](DocId from, auto& out) {
        return open->find_batch(from, out);
      };
      table = std::make_unique<ScoreTable>(segment.segment->doc_count(), cost, std::move(find_batch));
    }
    return table->scorer();
  }

  std::string describe() const override { return with_boost(describe_phrase(field_, slots_, slop_), boost_); }
  void visit(TermVisitor& visitor) const override { visitor.phrase(field_, slots_, slop_, boost_); }

  Explanation explain(const SegmentView& segment, DocId doc) const override {
    std::unique_ptr<PhraseScorer> phrase = phrase_scorer(segment);
    float freq = 0;
    if (phrase != nullptr)
      freq = is_open() ? open_phrase(std::move(phrase), segment)->freq(doc) : phrase->freq(doc, false);
    if (freq == 0) return Explanation::mismatch("no matching terms");
    return scoring_.explain(describe_phrase(field_, slots_, slop_), doc,
                            Explanation::match(freq, "phraseFreq=" + java_text(freq)),
                            TermScoring::norm_of(segment.segment->field(field_)->norms(), doc));
  }

 private:
  bool is_open() const { return slots_.back().selector != nullptr; }

  std::shared_ptr<OpenPhrase> open_phrase(std::unique_ptr<PhraseScorer> phrase, const SegmentView& segment) const {
    return std::make_shared<OpenPhrase>(std::move(phrase), *slots_.back().selector, *segment.segment->field(field_),
                                        scoring_);
  }

  std::unique_ptr<PhraseScorer> phrase_scorer(const SegmentView& segment) const {
    const SegmentField* const field = segment.segment->field(field_);
    if (field == nullptr) return nullptr;
    if (field->detail() != PostingsDetail::positions) {
      throw illegal_argument("field:[{}] was indexed without position data; cannot run PhraseQuery", field_);
    }
    std::vector<PhraseScorer::Terms> scorers;
    for (const std::vector<ShardTerm>& terms : terms_) {
      PhraseScorer::Terms& slot = scorers.emplace_back();
      for (const ShardTerm& term : terms) {
        if (term.in(segment)) slot.push_back(std::make_unique<TermScorer>(*field, *term.in(segment), scoring_, work_));
      }
      if (slot.empty() && !terms.empty()) return nullptr;
    }
    return std::make_unique<PhraseScorer>(slots_, std::move(scorers), slop_, stacked_, scoring_, field->norms(), work_);
  }

  std::string field_;
  std::vector<PhraseSlot> slots_;
  std::uint32_t slop_;
  float boost_;
  bool stacked_;
  WorkCounters& work_;
  /// Empty for a slot with a selector.
  std::vector<std::vector<ShardTerm>> terms_;
  TermScoring scoring_;
  /// By segment, if the last slot has a selector.
  mutable std::vector<std::unique_ptr<ScoreTable>> tables_;
};

}  // namespace

std::string describe_phrase(std::string_view field, std::span<const PhraseSlot> slots, std::uint32_t slop) {
  std::vector<std::string> words;
  for (const PhraseSlot& slot : slots) {
    constexpr std::size_t longest_gap_shown = 100;
    words.resize(std::clamp<std::size_t>(slot.position, words.size(), words.size() + longest_gap_shown), "?");
    const std::string list = absl::StrJoin(slot.terms, " ") + (slot.selector != nullptr ? " ..." : "");
    words.push_back(slot.terms.size() == 1 ? list : "(" + list + ")");
  }
  return fmt::format("{}:\"{}\"{}", field, absl::StrJoin(words, " "), slop == 0 ? "" : "~" + std::to_string(slop));
}

WeightPtr phrase_weight(ShardContext& shard, const FieldType& field, std::vector<PhraseSlot> slots, std::uint32_t slop,
                        Scoring scoring) {
  return std::make_shared<PhraseWeight>(shard, field, std::move(slots), slop, scoring);
}

}  // namespace troupe
