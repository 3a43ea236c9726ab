#include <gtest/gtest.h>

#include "search/scoring/phrase_scorer.hpp"
#include "search/scoring/weights.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

int occurrences(const std::vector<std::string>& words, const std::vector<PhraseSlot>& slots) {
  int count = 0;
  for (std::size_t first = 0; first < words.size(); ++first) {
    count += std::ranges::all_of(slots, [&](const PhraseSlot& slot) {
      const std::size_t at = first + slot.position - slots[0].position;
      return at < words.size() && words[at] == slot.terms[0];
    });
  }
  return count;
}

TEST(Phrases, OccurAsOftenAsAScanFindsInShortAndLongTexts) {
  test::Random random{1};
  const auto word = [&] { return "w" + std::to_string(random.below(7)); };
  test::TestIndex index{R"({"properties": {"text": {"type": "text"}}})"};
  std::vector<std::vector<std::string>> docs(300);
  for (auto& words : docs) {
    std::string text;
    for (auto count = random.between(1, 140); count > 0; --count) text += words.emplace_back(word()) + " ";
    index.add(Json::object({{"text", text}}).dump());
  }
  ShardContext& shard = index.context();
  const SegmentField& field = *shard.snapshot().segments()[0].segment->field("text");
  const TermScoring scoring;

  for (int round = 0; round < 100; ++round) {
    // Stop words leave gaps, also before the first term.
    std::vector<PhraseSlot> slots;
    std::vector<PhraseScorer::Terms> terms(random.between(2, 3));
    std::uint32_t position = random.pick<std::uint32_t>({0, 0, 1, 5});
    for (PhraseScorer::Terms& slot : terms) {
      slots.push_back({position, {word()}});
      position += random.pick<std::uint32_t>({1, 1, 1, 2, 30, 64});
      slot.push_back(
          std::make_unique<TermScorer>(field, *field.terms().find(slots.back().terms[0]), scoring, shard.work));
    }
    PhraseScorer scorer(slots, std::move(terms), 0, false, scoring, field.norms(), shard.work);
    for (DocId doc = 0; doc < docs.size(); ++doc)
      ASSERT_EQ(scorer.freq(doc, false), occurrences(docs[doc], slots)) << round << ' ' << doc;
  }
}

TEST(Phrases, TheBestAreNotSkippedWhereTheFirstWordIsStackedOnItself) {
  test::Random random{2};
  test::TestIndex index{R"({"properties": {"text": {"type": "text", "analyzer": "twice"}}})",
                        R"({"analysis": {"analyzer": {"twice": {"tokenizer": "whitespace",
                                                                "filter": ["keyword_repeat", "porter_stem"]}}}})"};
  for (int doc = 0; doc < 300; ++doc) {
    std::string text;
    for (auto count = random.between(2, 9); count > 0; --count) text += random.pick<std::string>({"a ", "a ", "runs "});
    index.add(Json::object({{"text", text}}).dump());
  }
  ShardContext& shard = index.context();
  const SegmentView& view = shard.snapshot().segments()[0];
  const WeightPtr weight = phrase_weight(shard, *shard.mapping().field("text"), {{0, {"a"}}, {1, {"run"}}}, 0, {});
  const auto all = std::make_unique<ScoredDocs>();
  const auto best = std::make_unique<ScoredDocs>();
  weight->scorer(view)->top(view.live_window(0), 0, *all);
  const float bottom = all->scores[0];
  all->keep_at_least(bottom);
  weight->scorer(view)->top(view.live_window(0), bottom, *best);
  EXPECT_TRUE(std::ranges::equal(best->doc_span(), all->doc_span()));
}

}  // namespace
}  // namespace troupe
