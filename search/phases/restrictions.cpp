#include "search/phases/restrictions.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "search/scoring/conjunction_scorer.hpp"
#include "search/scoring/filter_scorers.hpp"
#include "search/scoring/score_sums.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

class MinScoreScorer final : public Scorer {
 public:
  MinScoreScorer(ScorerPtr inner, float min_score) : inner_(std::move(inner)), min_score_(std::max(min_score, 0.0F)) {}

  void match(DocWindow& docs) override {
    top(docs, 0, lazily(scored_));
    docs.clear();
    for (const DocId doc : scored_->doc_span()) docs.set(doc);
  }
  void score(std::span<const DocId> docs, float* scores) override {
    inner_->score(docs, scores);
    std::replace_if(
        scores, scores + docs.size(), [&](float score) { return score < min_score_; }, no_match);
  }
  DocId next_candidate(DocId from) override { return inner_->next_candidate(from); }
  void approximate(DocWindow& docs) override { inner_->approximate(docs); }
  bool approximates() const override { return true; }
  float max_score(DocId base) override { return inner_->max_score(base); }
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    inner_->top(candidates, std::max(min_score, min_score_), out);
  }

 private:
  ScorerPtr inner_;
  float min_score_;
  std::unique_ptr<ScoredDocs> scored_;
};

/// Unlike a conjunction, which asks its cheapest clause first, it never shows `query` what `filter` rejects.
class ScreenedScorer final : public Scorer {
 public:
  ScreenedScorer(ScorerPtr query, ScorerPtr filter) : query_(std::move(query)), filter_(std::move(filter)) {}

  void match(DocWindow& docs) override {
    if (screen(docs)) query_->match(docs);
  }
  void score(std::span<const DocId> docs, float* scores) override {
    top(DocWindow::of(docs), 0, lazily(scored_));
    scored_->scores_of(docs, scores);
  }
  std::uint64_t cost() const override { return std::min(query_->cost(), filter_->cost()); }
  DocId next_candidate(DocId from) override {
    return next_common_candidate(std::array{filter_.get(), query_.get()}, from, pacer_);
  }
  void approximate(DocWindow& docs) override {
    if (screen(docs)) query_->approximate(docs);
  }
  bool approximates() const override { return query_->approximates(); }
  float max_score(DocId base) override { return query_->max_score(base); }
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    out.size = 0;
    if (DocWindow docs = candidates; screen(docs)) query_->top(docs, min_score, out);
  }

 private:
  bool screen(DocWindow& docs) {
    filter_->match(docs);
    return !docs.none();
  }

  ScorerPtr query_;
  ScorerPtr filter_;
  std::unique_ptr<ScoredDocs> scored_;
  Pacer pacer_;
};

class ScreenedWeight final : public Weight {
 public:
  ScreenedWeight(WeightPtr query, WeightPtr filter)
      : query_(std::move(query)),
        filter_(std::move(filter)),
        shown_(bool_weight({.must = {query_}, .filter = {filter_}})) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    ScorerPtr filter = filter_->scorer(segment);
    ScorerPtr query = filter == nullptr ? nullptr : query_->scorer(segment);
    if (query == nullptr || filter->count() == segment.segment->doc_count()) return query;
    return std::make_unique<ScreenedScorer>(std::move(query), std::move(filter));
  }
  std::string describe() const override { return shown_->describe(); }
  Explanation explain(const SegmentView& segment, DocId doc) const override { return shown_->explain(segment, doc); }
  void visit(TermVisitor& visitor) const override { shown_->visit(visitor); }

 private:
  WeightPtr query_;
  WeightPtr filter_;
  WeightPtr shown_;
};

/// Deals documents out by the hash of their first value, which stays the same from one snapshot to the next.
class SliceScorer final : public ConstantScorer {
 public:
  SliceScorer(const SegmentField* field, std::uint32_t id, std::uint32_t count)
      : ConstantScorer(0), field_(field), id_(id), count_(count) {
    if (field != nullptr && field->kind() == FieldEncoder::Kind::keyword) term_hashes_ = field->term_hashes();
  }

  void match(DocWindow& docs) override {
    docs.keep_if([&](DocId doc) { return hash_of(doc) % count_ == id_; });
  }

 private:
  std::uint64_t hash_of(DocId doc) const {
    if (field_ == nullptr || !field_->presence().test(doc)) return 0;
    const std::int64_t value = field_->column().value(field_->column().slice(doc).begin);
    return term_hashes_.empty() ? hash_bytes({reinterpret_cast<const char*>(&value), sizeof value})
                                : term_hashes_[value];
  }

  const SegmentField* field_;
  std::span<const std::uint64_t> term_hashes_;
  std::uint32_t id_;
  std::uint32_t count_;
};

}  // namespace

WeightPtr screened_weight(WeightPtr query, WeightPtr filter) {
  return std::make_shared<ScreenedWeight>(std::move(query), std::move(filter));
}

WeightPtr min_score_weight(WeightPtr query, float min_score) {
  std::string description = query->describe();
  return std::make_shared<FilterWeight>(
      std::move(description), 1, [query = std::move(query), min_score](const SegmentView& view) {
        ScorerPtr inner = query->scorer(view);
        return inner == nullptr ? nullptr : std::make_unique<MinScoreScorer>(std::move(inner), min_score);
      });
}

WeightPtr slice_weight(const Slice& slice, ShardContext& shard) {
  const FieldType* const field = shard.mapping().field(slice.field);
  if (field == nullptr) throw illegal_argument("field {} not found", slice.field);
  if (slice.field != meta_field::id && field->kind() != FieldEncoder::Kind::number) {
    throw illegal_argument("cannot load numeric doc values on {}", slice.field);
  }
  const std::uint32_t shards = shard.index().shard_count;
  const std::uint32_t number = shard.reader().shard;
  if (slice.count < shards) return number % slice.count == slice.id ? all_weight(0) : none_weight("another slice");
  if (slice.id % shards != number) return none_weight("another slice");
  const std::uint32_t here = slice.count / shards + (slice.count % shards > number ? 1 : 0);
  if (here == 1) return all_weight(0);
  return std::make_shared<FilterWeight>("slice", 1, [field, id = slice.id / shards, here](const SegmentView& view) {
    return std::make_unique<SliceScorer>(view.segment->field(field->name()), id, here);
  });
}

}  // namespace troupe
