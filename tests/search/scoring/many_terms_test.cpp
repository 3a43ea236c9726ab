// Phrases and sums of very many terms, beside the same with a cursor on each term.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "search/scoring/open_phrase.hpp"
#include "search/scoring/weights.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"
#include "tests/support/within_budget.hpp"

namespace troupe {
namespace {

class ManyTerms : public testing::Test {
 protected:
  ManyTerms() {
    for (int doc = 0; doc < 9500; ++doc) {
      std::string text;
      for (auto count = random_.between(1, doc % 100 == 0 ? 150 : 5); count > 0; --count)
        text += *words_.insert(word()).first + " ";
      index_.add(Json::object({{"t", text}}).dump());
      if (doc == 9000) index_.end_segment();
    }
    shard_ = &index_.context();
  }

  /// A few are common, and many occur once.
  std::string word() { return random_.chance(0.02) ? "s" + random_.word(4, 4) : random_.word(1, 3, "sst"); }
  const FieldType& field() const { return *shard_->mapping().field("t"); }

  std::vector<std::string> completions(const std::string& prefix) const {
    std::vector<std::string> terms;
    std::ranges::copy_if(words_, std::back_inserter(terms), [&](const auto& term) { return term.starts_with(prefix); });
    return terms;
  }

  /// Asks for the windows in any order, and in each way.
  void expect_same(Scorer& scorer, const Weight& twin, const SegmentView& view) {
    const ScorerPtr naive = twin.scorer(view);
    ASSERT_NE(naive, nullptr);
    std::vector<DocId> bases;
    for (DocId base = 0; base < view.segment->doc_count(); base += DocWindow::size) bases.push_back(base);
    std::ranges::shuffle(bases, random_.engine);
    const auto got = std::make_unique<ScoredDocs>();
    const auto wanted = std::make_unique<ScoredDocs>();
    for (const DocId base : bases) {
      DocWindow docs = view.live_window(base);
      scorer.top(docs, 0, *got);
      naive->top(docs, 0, *wanted);
      ASSERT_TRUE(std::ranges::equal(got->doc_span(), wanted->doc_span()));
      for (std::uint32_t i = 0; i < got->size; ++i) {
        ASSERT_NEAR(got->scores[i], wanted->scores[i], wanted->scores[i] * 1e-5);
        ASSERT_LE(got->scores[i], scorer.max_score(base));
      }
      scorer.match(docs);
      EXPECT_EQ(docs.count(), got->size);
      EXPECT_TRUE(got->size == 0 || scorer.next_candidate(base) <= got->docs[0]);
    }
  }

  test::Random random_{1};
  test::TestIndex index_{R"({"properties": {"t": {"type": "text"}}})"};
  std::set<std::string> words_;
  ShardContext* shard_;
};

TEST_F(ManyTerms, APhraseEndsInAnyOfThemAsIfEachHadACursor) {
  for (int round = 0; round < 6; ++round) {
    std::vector<PhraseSlot> slots{{0, {random_.word(1, 2, "st")}}};
    if (round % 3 == 1) slots.push_back({2, {"t", "ss"}});
    slots.push_back({slots.back().position + 1, completions("s")});
    const std::uint32_t slop = round % 2 * 2;
    const WeightPtr twin = phrase_weight(*shard_, field(), slots, slop, {});
    slots.back().selector = terms_with_prefixes({"s", "st"});
    const WeightPtr weight = phrase_weight(*shard_, field(), slots, slop, {});
    for (const SegmentView& view : shard_->snapshot().segments()) {
      expect_same(*weight->scorer(view), *twin, view);
      for (DocId doc = 0; doc < 300; doc += 50) {
        const Explanation why = weight->explain(view, doc);
        EXPECT_EQ(why.matched ? why.score() : no_match, weight->score_of(view, doc));
      }
    }
  }
}

TEST_F(ManyTerms, APhraseIsFoundTheSameInBatchesOfOneWindow) {
  const std::vector<PhraseSlot> slots{{0, {"t"}}, {1, completions("s"), terms_with_prefixes({"s"})}};
  const SegmentView& view = shard_->snapshot().segments()[0];
  const SegmentField& stored = *view.segment->field("t");
  const TermScoring unscored;
  std::vector<PhraseScorer::Terms> terms(2);
  terms[0].push_back(std::make_unique<TermScorer>(stored, *stored.terms().find("t"), unscored, shard_->work));
  OpenPhrase phrase(
      std::make_unique<PhraseScorer>(slots, std::move(terms), 0, false, unscored, stored.norms(), shard_->work),
      *slots[1].selector, stored, unscored);
  ScoreTable table(view.segment->doc_count(), 1,
                   [&](DocId from, auto& out) { return phrase.find_batch(from, out, 1); });
  expect_same(*table.scorer(), *phrase_weight(*shard_, field(), {slots[0], {1, slots[1].terms}}, 0, Scoring::none()),
              view);
}

TEST_F(ManyTerms, TheirSumIsThatOfADisjunction) {
  BoolClauses any;
  for (const std::string& term : completions("s")) any.should.push_back(term_weight(*shard_, field(), term, {2}));
  const WeightPtr twin = bool_weight(std::move(any));
  for (const std::uint32_t batch_windows : {1, 64}) {
    const WeightPtr weight = summed_terms_weight(*shard_, field(), terms_with_prefixes({"s"}), 2, {}, batch_windows);
    for (const SegmentView& view : shard_->snapshot().segments()) expect_same(*weight->scorer(view), *twin, view);
  }
}

TEST_F(ManyTerms, TheirMemoryIsChargedAndGivenBack) {
  const SegmentView& view = shard_->snapshot().segments()[0];
  const auto search = [&] {
    const std::vector<PhraseSlot> slots{{0, {"t"}}, {1, {"s"}, terms_with_prefixes({"s"})}};
    return phrase_weight(*shard_, field(), slots, 0, {})->score_of(view, 0);
  };
  search();
  EXPECT_EQ(test::within_budget(std::size_t{1} << 30, search), "no error");
  EXPECT_EQ(test::within_budget(1000, search), "429 circuit_breaking_exception");
}

}  // namespace
}  // namespace troupe
