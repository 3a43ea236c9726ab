#include "search/suggest/completion_search.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

/// In the order of completions: the score negated, the text, the document.
using Ranked = std::tuple<float, std::string, DocId>;

struct Input {
  std::string text;
  int weight;
  std::string kind;
  DocId doc;
};

std::unique_ptr<KeyMatcher> matcher_of(int form, const std::string& typed) {
  if (form == 0) return prefix_key_matcher(typed);
  return form == 1 ? fuzzy_key_matcher(typed, {.unicode_aware = typed.size() == 3})
                   : pattern_key_matcher("[ab]*" + typed, 0, 1000);
}

std::vector<Ranked> rank_everything(const std::vector<Input>& inputs, KeyMatcher& matcher, std::size_t count,
                                    bool distinct) {
  std::set<Ranked> all;
  for (const Input& input : inputs) {
    if (input.kind == "z" || !input.text.starts_with(matcher.prefix())) continue;
    const KeyMatcher::Verdict verdict = matcher.test(input.text);
    const float boost = verdict.boost + (input.kind == "x" ? 3 : 1);
    if (verdict.matches) all.emplace(-boost * std::max(input.weight, 1), input.text, input.doc);
  }
  std::vector<Ranked> best;
  for (const Ranked& next : all) {
    const auto repeats = [&](const Ranked& taken) {
      return std::get<2>(taken) == std::get<2>(next) || (distinct && std::get<1>(taken) == std::get<1>(next));
    };
    if (best.size() < count && std::ranges::none_of(best, repeats)) best.push_back(next);
  }
  return best;
}

TEST(CompletionSearch, FindsWhatRankingEveryInputFinds) {
  test::Random random(1);
  test::TestIndex index(
      R"({"properties": {"s": {"type": "completion", "contexts": [{"name": "kind", "type": "category"}]}}})");
  std::vector<Input> inputs;
  for (DocId doc = 0; doc < 900; ++doc) {
    Json source;
    for (auto count = random.between(1, 2); count > 0; --count) {
      const Input& input = inputs.emplace_back(
          Input{random.word(1, 11, "aabbccde"), static_cast<int>(random.skewed(40)), random.word(1, 1, "xyz"), doc});
      source["s"].push_back(Json::object(
          {{"input", input.text}, {"weight", input.weight}, {"contexts", Json::object({{"kind", input.kind}})}}));
    }
    index.add(source.dump());
    if (doc == 700 || doc == 705 || doc == 899) index.end_segment();
  }
  for (DocId doc = 0; doc < 900; doc += 7) index.remove(std::to_string(doc));
  std::erase_if(inputs, [](const Input& input) { return input.doc % 7 == 0; });
  ShardContext& shard = index.context();
  const FieldType& field = *shard.mapping().field("s");
  const ContextFilter contexts(Json::parse(R"({"kind": [{"context": "x", "boost": 3}, "y"]})"), "s",
                               *field.completion());

  for (int round = 0; round < 90; ++round) {
    const std::string typed = random.word(1, 4, "abc");
    const auto count = random.pick<std::size_t>({1, 5, 60});
    const bool distinct = random.chance(0.5);
    std::vector<std::unique_ptr<KeyMatcher>> matchers;
    matchers.push_back(matcher_of(round % 3, typed));
    std::vector<Ranked> found;
    for (const Completion& one :
         CompletionSearch(shard.snapshot(), field, contexts, std::move(matchers)).best(count, distinct))
      found.emplace_back(-one.score, one.text, one.doc);
    ASSERT_EQ(found, rank_everything(inputs, *matcher_of(round % 3, typed), count, distinct)) << round << typed;
  }
}

}  // namespace
}  // namespace troupe
