#include <algorithm>

#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "search/scoring/description.hpp"
#include "search/scoring/score_table.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/similarity.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

/// Adds up scores term by term, in an array over a batch of documents.
class SummedTermsWeight final : public Weight {
 public:
  SummedTermsWeight(ShardContext& shard, const FieldType& field, TermSelectorPtr selector, float boost,
                    std::string description, std::uint32_t batch_windows)
      : field_(field.name()),
        selector_(std::move(selector)),
        boost_(boost),
        description_(std::move(description)),
        batch_windows_(batch_windows),
        similarity_(shard.similarity(field)),
        segments_(shard.snapshot().segments().size()) {
    count_terms(shard);
  }

  ScorerPtr scorer(const SegmentView& view) const override {
    SegmentTerms& own = segments_[view.index];
    if (own.numbers.empty()) return nullptr;
    if (own.table == nullptr) {
      own.table = std::make_unique<ScoreTable>(view.segment->doc_count(), own.cost,
                                               [this, &own, &segment = *view.segment](DocId from, auto& out) {
                                                 return find_batch(segment, own, from, out);
                                               });
    }
    return own.table->scorer();
  }

  std::string describe() const override { return with_boost(description_, boost_); }

  void visit(TermVisitor& visitor) const override {
    visitor.pattern(
        field_, [this](std::string_view term) { return selector_->accepts(term); }, boost_);
  }

 private:
  struct SegmentTerms {
    /// For each chosen term, its place in `statistics_`.
    std::vector<std::uint32_t> numbers;
    std::uint64_t cost = 0;
    std::unique_ptr<ScoreTable> table;
  };

  void count_terms(ShardContext& shard) {
    HashMap<std::string, std::uint32_t> numbers;
    Pacer pacer;
    for (const SegmentView& view : shard.snapshot().segments()) {
      const SegmentField* const field = view.segment->field(field_);
      if (field == nullptr) continue;
      SegmentTerms& own = segments_[view.index];
      selector_->select_in(*field, [&](TermDictionary::Cursor& term) {
        pacer.tick(4);
        const auto [entry, is_new] = numbers.try_emplace(std::string(term.term()), statistics_.size());
        if (is_new) statistics_.emplace_back();
        own.numbers.push_back(entry->second);
        own.cost += term.info().doc_freq;
        statistics_[entry->second].doc_freq += term.info().doc_freq;
        statistics_[entry->second].total_freq += term.info().total_freq;
      });
    }
    for (const auto& [term, number] : numbers) {
      pacer.tick();
      statistics_[number] = shard.term_statistics(field_, term, statistics_[number]);
    }
  }

  DocId find_batch(const Segment& segment, const SegmentTerms& own, DocId from,
                   std::vector<ScoreTable::Match>& out) const {
    // Each batch reads the dictionary again, so there are few.
    const DocId size = std::max(batch_windows_ * DocWindow::size, DocWindow::base_of(segment.doc_count() / 4));
    const DocId count = std::min(size, segment.doc_count() - from);
    std::vector<float> sums(count, no_match);
    const SegmentField& field = *segment.field(field_);
    Pacer pacer;
    auto number = own.numbers.begin();
    selector_->select_in(field, [&](TermDictionary::Cursor& term) {
      add_scores(field, term.info(), statistics_[*number++], from, sums, pacer);
    });
    // Without a branch, which would be mispredicted for every other document.
    std::array<ScoreTable::Match, 256> matches;
    for (DocId i = 0; i < count; pacer.tick(16)) {
      std::size_t found = 0;
      for (const DocId end = std::min<DocId>(count, i + matches.size()); i < end; ++i) {
        matches[found] = {from + i, sums[i]};
        found += sums[i] >= 0 ? 1 : 0;
      }
      out.insert(out.end(), matches.begin(), matches.begin() + found);
    }
    return from + size;
  }

  /// `sums` starts at the document `from`.
  void add_scores(const SegmentField& field, const TermInfo& term, const TermStatistics& statistics, DocId from,
                  std::span<float> sums, Pacer& pacer) const {
    Postings postings = field.postings(term);
    const auto covers = [&](std::uint32_t block) {
      return block < postings.block_count() && postings.floor_doc(block) < from + sums.size();
    };
    std::uint32_t block = postings.block_for(from);
    if (!covers(block) || (term.single() && term.postings >= from + sums.size())) return;
    const TermScoring scoring(similarity_, boost_, {statistics});
    std::array<float, postings_block + 64> scores;
    for (; covers(block); ++block) {
      const std::span<const DocId> docs = postings.docs(block);
      scoring.score(docs, postings.freqs(block).data(), field.norms(), scores.data());
      for (std::size_t i = 0; i < docs.size(); ++i) {
        if (const DocId at = docs[i] - from; at < sums.size()) sums[at] = std::max(sums[at], 0.0F) + scores[i];
      }
      pacer.tick(4 + docs.size() / 8);
    }
  }

  std::string field_;
  TermSelectorPtr selector_;
  float boost_;
  std::string description_;
  std::uint32_t batch_windows_;
  const Similarity& similarity_;
  std::vector<TermStatistics> statistics_;
  mutable std::vector<SegmentTerms> segments_;
};

}  // namespace

WeightPtr summed_terms_weight(ShardContext& shard, const FieldType& field, TermSelectorPtr selector, float boost,
                              std::string description, std::uint32_t batch_windows) {
  return std::make_shared<SummedTermsWeight>(shard, field, std::move(selector), boost, std::move(description),
                                             batch_windows);
}

}  // namespace troupe
