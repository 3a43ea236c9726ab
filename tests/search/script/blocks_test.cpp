#include <gtest/gtest.h>

#include <numeric>

#include "base/number_text.hpp"
#include "search/script/document_script.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

using Evaluation = DocumentScript::Evaluation;

/// Random scripts, most of which a plan can run, and some of which fail on some documents.
class ScriptWriter {
 public:
  explicit ScriptWriter(test::Random& random) : random_(random) {}

  std::string script(bool boolean, bool textual) {
    locals_ = false;
    std::string source = fmt::format(
        "def x = {}; int y = 3; def q = doc['k'].value; String s = {}; def d = doc['at'].value; ", number(1), text(1));
    locals_ = true;
    const auto result = [&] { return textual ? text(2) : boolean ? condition(2) : number(2); };
    for (int count = random_.below(3); count > 0; --count) {
      source += fill(
          random_.pick<std::string>({"if (B) { x = N; } ", "if (B) { y += N; } else { x *= N; } ", "y++; ",
                                     "if (B) { return R; } ", "if (B) { q = 'b'; } ", "if (B) { s = T; } ", "s += q; ",
                                     "if (B) { y++; } else if (B) { return R; } else if (B) { x = N; } ",
                                     "if (B) { for (def v : doc['many']) y += v; } "}),
          1, result);
    }
    return source +
           fill(random_.pick<std::string>({"R", "if (B) return R; else return R;", "if (B) return R;"}), 1, result);
  }

 private:
  /// Replaces each N with a number, each B with a condition, each T with a text and each R with a result.
  std::string fill(const std::string& pattern, int depth, const std::function<std::string()>& result = {}) {
    std::string text;
    for (const char c : pattern)
      text += c == 'T'   ? this->text(depth)
              : c == 'N' ? number(depth)
              : c == 'B' ? condition(depth)
              : c == 'R' ? result()
                         : std::string(1, c);
    return text;
  }

  std::string text(int depth) {
    if (depth > 0 && random_.chance(0.7))
      return fill(random_.pick<std::string>({"(T + N)", "(T + T)", "(B ? T : T)", "(T).substring(1)", "('' + B)"}),
                  depth - 1);
    if (locals_ && random_.chance(0.4)) return random_.pick<std::string>({"s", "q", "('' + d.getMonth())"});
    return random_.pick<std::string>({"'big'", "params.word", "doc['k'].value", "doc[params.field].value",
                                      "(doc['tags'].empty ? 'none' : doc['tags'].value)", "doc['tags'].toString()",
                                      "params.weights.getOrDefault(doc['k'].value, 'no').toString()"});
  }

  std::string number(int depth) {
    if (depth > 0 && random_.chance(0.7)) {
      return fill(
          random_.pick<std::string>({"(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "(B ? N : N)", "-(N)",
                                     "(int) (N)", "(long) (N)", "(float) (N)", "(double) (N)", "Math.max(N, N)",
                                     "Math.round(N)", "Math.log(N)", "((int) (N) ^ (long) (N))", "((int) (N) << 3)"}),
          depth - 1);
    }
    if (locals_ && random_.chance(0.3))
      return random_.pick<std::string>({"x", "y", "q.length()", "s.length()", "params.weights.getOrDefault(q, 1)"});
    return random_.pick<std::string>({"2",
                                      "7L",
                                      "0.5",
                                      "1.1f",
                                      "2147483647",
                                      "params.half",
                                      "params.three",
                                      "doc['n'].value",
                                      "doc['big'].value",
                                      "doc['f'].value",
                                      "doc['many'].size()",
                                      "doc['at'].value.getHour()",
                                      "doc['at'].value.get(ChronoField.MINUTE_OF_DAY)",
                                      "doc['at'].value.toInstant().getEpochSecond()",
                                      "doc['at'].value.toInstant().toEpochMilli()",
                                      "_score",
                                      "doc['place'].arcDistance(params.three, 2.5)",
                                      "doc['place'].planeDistance(-7, params.half)",
                                      "_value",
                                      "(doc['many'].empty ? 0 : doc['many'].value)",
                                      "doc['k'].value.length()",
                                      "doc['tags'].size()"});
  }

  std::string condition(int depth) {
    if (depth > 0 && random_.chance(0.4))
      return fill(
          random_.pick<std::string>({"(B && B)", "(B || B)", "(B || B || B && B || B)", "!(B)", "(B == B)", "(B ^ B)"}),
          depth - 1);
    if (random_.chance(0.5))
      return fill(random_.pick<std::string>({"(T == T)", "(N < N)", "(N >= N)", "(N == N)", "(N != N)"}),
                  std::max(0, depth - 1));
    if (locals_ && random_.chance(0.3))
      return random_.pick<std::string>({"(q == 'b')", "q.contains('a')", "(q != null)", "params.word.equals(q)"});
    return random_.pick<std::string>(
        {"(doc['k'].value == params.word)", "('none' != doc['k'].value)", "doc['flag'].value",
         "doc['tags'].contains('b')", "doc['tags'].empty", "(doc['tags'].size() > 0 && doc['tags'].value == 'a')",
         "doc['k'].value.startsWith('a')", "(doc['flag'].value && doc['n'].value > 9 && doc['tags'].value == 'a')",
         "(params.three == 3)", "params.words.contains(doc['k'].value)"});
  }

  test::Random& random_;
  bool locals_ = false;
};

class Blocks : public testing::Test {
 protected:
  Blocks() {
    test::Random random(7);
    for (int n = 0; n < 340; ++n) {
      Json doc = Json::object({{"n", random.between(-3, 10)},
                               {"big", static_cast<std::int64_t>(random.engine())},
                               {"f", random.between(-9, 9) / 7.0},
                               {"k", random.word(1, 2, "abc")},
                               {"place", Json::array({random.between(-180, 180), random.between(-90, 90)})},
                               {"flag", random.chance(0.5)},
                               {"at", n % 50 < 30 ? (n - 60) * 600'000LL : random.between(0, 1LL << 41)}});
      for (int count = random.below(3); count > 0; --count) doc["many"].push_back(random.between(0, 5));
      for (int count = n < 40 ? 0 : random.below(3); count > 0; --count)
        doc["tags"].push_back(random.word(1, 1, "abc"));
      index_.add(doc.dump());
      if (n == 39) index_.end_segment();
    }
  }

  static Script script_of(const std::string& source, ScriptUse use = ScriptUse::aggregation) {
    const Json params = Json::parse(
        R"({"half": 0.5, "three": 3, "word": "ab", "words": ["b", "cc", 1], "field": "k",
            "weights": {"a": 0.25, "b": 4}})");
    return Script::parse(Json::object({{"source", source}, {"params", params}}), nullptr, use);
  }

  enum class Use { doubles, longs, filter, collected, texts };

  /// Everything that the script gives on every segment, or where and why it fails there.
  std::vector<std::string> outcomes(const Script& script, Use use, Evaluation evaluation) {
    DocumentScript runner(script, shard(), evaluation);
    std::vector<std::string> out;
    for (const SegmentView& segment : shard().snapshot().segments()) {
      runner.begin_segment(segment);
      try {
        run(runner, segment, use, out);
      } catch (const Error& error) {
        out.push_back(error.details.dump() + error.reason + (error.cause.empty() ? "" : error.cause[0].reason));
      }
    }
    interpreted_ = runner.interpreted();
    return out;
  }

  static void run(DocumentScript& runner, const SegmentView& segment, Use use, std::vector<std::string>& out) {
    std::vector<DocId> docs(segment.live_count);
    std::iota(docs.begin(), docs.end(), 0);
    const std::vector<float> scores(docs.begin(), docs.end());
    ScriptResults<double> doubles{{docs.rbegin(), docs.rend()}};
    std::vector<std::int64_t> longs(docs.rbegin(), docs.rend());
    DocWindow window = DocWindow::of(docs);
    if (use == Use::doubles) runner.map(docs, scores.data(), doubles.values.data());
    if (use == Use::longs) runner.map(docs, scores.data(), longs.data());
    if (use == Use::filter) runner.keep(window);
    if (use == Use::collected) runner.evaluate(docs, scores.data(), doubles);
    ScriptResults<std::string> texts;
    if (use == Use::texts) runner.evaluate(docs, scores.data(), texts);
    for (std::size_t i = 0; i < texts.values.size(); ++i)
      out.push_back(std::to_string(texts.places[i]) + texts.texts[texts.values[i]]);
    for (const double value : doubles.values) out.push_back(java_text(value));
    for (const auto place : doubles.places) out.push_back(std::to_string(place));
    for (const DocId doc : docs) out.push_back(std::to_string(window.test(doc) ? longs[doc] : -1));
  }

  void expect_planned(const Script& script, Use use) {
    const auto expected = outcomes(script, use, Evaluation::interpreter);
    EXPECT_EQ(outcomes(script, use, Evaluation::blocks), expected) << script.describe();
    EXPECT_EQ(interpreted_, 0) << script.describe();
  }

  ShardContext& shard() { return shard_ != nullptr ? *shard_ : *(shard_ = &index_.context()); }

  test::TestIndex index_{
      R"({"properties": {"k": {"type": "keyword"}, "tags": {"type": "keyword"}, "at": {"type": "date"},
                         "place": {"type": "geo_point"}, "f": {"type": "float"}}})"};
  ShardContext* shard_ = nullptr;
  std::uint64_t interpreted_ = 0;
};

TEST_F(Blocks, GiveWhatTheInterpreterGives) {
  test::Random random(1);
  int planned = 0;
  for (int round = 0; round < 750; ++round) {
    const auto use = static_cast<Use>(round % 5);
    const std::string source = ScriptWriter(random).script(use == Use::filter, use == Use::texts && round % 3 != 0);
    const Script script = script_of(source);
    const auto expected = outcomes(script, use, Evaluation::interpreter);
    ASSERT_EQ(outcomes(script, use, Evaluation::blocks), expected) << source;
    planned += interpreted_ == 0 ? 1 : 0;
  }
  EXPECT_GT(planned, 100);
}

TEST_F(Blocks, RunTheUsualScriptsWithoutTheInterpreter) {
  for (const char* source : {
           "if (doc['k'].value == params.word) return params.half; else return 1",
           "_value * params.weights.getOrDefault(doc['k'].value, 1)",
           "def q = doc['k'].value; return q.length() > 1 && !q.contains('c') ? _value / 4 : Math.max(_value, 2)",
           "doc['many'].size() == 0 ? 0 : doc['many'].value / 7 + doc['n'].value % 3",
           "doc['at'].empty ? -1 : doc['at'].value.getHour() + doc['at'].value.monthValue",
           "_score * Math.log(5 + doc['n'].value)",
           "int t = 0; for (def tag : doc['tags']) t += tag.hashCode(); t",
       }) {
    expect_planned(script_of(source), Use::doubles);
  }
}

TEST_F(Blocks, ComputeTheFunctionsOfScores) {
  for (const char* source : {
           "decayNumericExp(3, 2, 0, 0.5, doc['f'].value) + saturation(doc['n'].value + 4, 2)",
           "decayGeoGauss('10,20', '3000km', '1km', 0.5, doc['place'].value)",
           "decayDateLinear('1970-01-01', '2d', '0', 0.25, doc['at'].value)",
       }) {
    expect_planned(script_of(source, ScriptUse::score), Use::collected);
  }
}

TEST_F(Blocks, ShareStringsAmongDocumentsWithTheSameInputs) {
  for (const char* source : {
           "doc['k'].value + '/' + (doc['big'].value / 4000000000000000000L)",
           "doc['f'].value > 1 ? 'large' : doc['f'].value > 0 ? 'small' : 'none'",
           "String s = 'a'; if (doc['flag'].value) s = 'b'; return s + doc['at'].value.getHour()",
           "def s = ''; for (def tag : doc['tags']) s += tag; s + doc['k'].value",
       }) {
    expect_planned(script_of(source), Use::texts);
  }
}

}  // namespace
}  // namespace troupe
