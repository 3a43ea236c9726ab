#pragma once

#include "tests/search/query/searchable.hpp"
#include "tests/support/random.hpp"

namespace troupe {

/// Products with nested parts, in several windows and two segments. Their values drift, so that the windows differ.
class Catalogue : public Searchable {
 public:
  Catalogue()
      : Searchable(R"({"properties": {"k": {"type": "keyword"}, "at": {"type": "date"}, "place": {"type": "geo_point"},
                       "f": {"type": "float"}, "parts": {"type": "nested"}}})") {
    test::Random random(3);
    for (int n = 0; n < 3000; ++n) {
      Json doc = Json::object({{"text", random.word(1, 12, "ab  ") + " a"},
                               {"k", random.word(1, 2, "abc")},
                               {"sold", random.skewed(3 + n % 1100)},
                               {"f", random.between(n < 2000 ? 1 : -8, 40) / 8.0},
                               {"at", n * 1000 + random.below(5000)}});
      if (n < 1500 || random.chance(0.9)) doc["rare"] = random.below(50);
      for (auto count = random.between(n < 2000 ? 1 : 0, 2); count > 0; --count)
        doc["place"].push_back(Json::array({random.between(-1800, 1800) / 10.0, random.between(-900, 900) / 10.0}));
      for (auto count = random.below(8); count > 0; --count)
        doc["parts"].push_back(Json::object({{"n", random.below(n / 10 + 5)}, {"text", random.word(1, 8, "ab ")}}));
      add(doc.dump());
      docs.push_back(std::move(doc));
      if (n == 2700) end_segment();
    }
  }

  std::vector<Json> docs;
};

}  // namespace troupe
