#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/search/query/searchable.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

// Each letter is a word, and `s` is a stop word.

std::string as_words(std::string_view letters) {
  std::string text;
  for (const char letter : letters) text += {letter, ' '};
  return text;
}

/// The text with each of `synonyms` in place of any other, where the longest that fits is replaced first.
std::set<std::string> wordings(const std::string& text, const std::set<std::string>& synonyms) {
  if (text.empty()) return {""};
  std::size_t length = 0;
  for (const std::string& synonym : synonyms) length = std::max(length, text.starts_with(synonym) ? synonym.size() : 0);
  std::set<std::string> all;
  for (const std::string& rest : wordings(text.substr(std::max<std::size_t>(length, 1)), synonyms)) {
    for (const std::string& start : length == 0 ? std::set{text.substr(0, 1)} : synonyms) all.insert(start + rest);
  }
  return all;
}

/// A stop word stands for any word, or for none at the ends.
bool has_phrase(const std::string& text, std::string phrase) {
  phrase.erase(phrase.find_last_not_of('s') + 1).erase(0, phrase.find_first_not_of('s'));
  return !phrase.empty() &&
         std::search(text.begin(), text.end(), phrase.begin(), phrase.end(),
                     [](char held, char sought) { return sought == 's' || held == sought; }) != text.end();
}

TEST(TokenGraphs, APhraseMatchesWhereOneOfItsWordingsStands) {
  test::Random random(1);
  for (int round = 0; round < 25; ++round) {
    std::set<std::string> synonyms;
    while (synonyms.size() < 3)
      synonyms.insert(random.word(0, 1, "abs") + random.word(1, 1, "abc") + random.word(0, 2, "abcs"));
    std::string rule;
    for (const std::string& synonym : synonyms) rule += as_words(synonym) + ",";
    Searchable index(R"({"properties": {"t": {"type": "text", "analyzer": "plain", "search_analyzer": "graph"}}})",
                     R"({"analysis": {"analyzer": {"plain": {"tokenizer": "whitespace", "filter": ["s"]},
                                                   "graph": {"tokenizer": "whitespace", "filter": ["rule", "s"]}},
                                      "filter": {"s": {"type": "stop", "stopwords": ["s"]},
                                                 "rule": {"type": "synonym_graph", "synonyms": [")" +
                         rule + R"("]}}}})");
    std::vector<std::string> texts;
    for (int doc = 0; doc < 60; ++doc)
      index.add(Json::object({{"t", as_words(texts.emplace_back(random.word(1, 14, "abcs")))}}).dump());
    for (const std::string& synonym : synonyms) {
      const std::string typed = random.word(0, 2, "abcs") + synonym + random.word(0, 2, "abcs");
      const auto scores = index.scores(Json::object({{"match_phrase", Json::object({{"t", as_words(typed)}})}}));
      const std::set<std::string> phrases = wordings(typed, synonyms);
      for (std::size_t doc = 0; doc < texts.size(); ++doc) {
        const bool expected =
            std::ranges::any_of(phrases, [&](const auto& phrase) { return has_phrase(texts[doc], phrase); });
        ASSERT_EQ(scores.contains(std::to_string(doc)), expected) << typed << " in " << texts[doc] << " with " << rule;
      }
    }
  }
}

}  // namespace
}  // namespace troupe
