#include <cmath>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/number_text.hpp"
#include "search/script/document_script.hpp"
#include "search/script/functions/score_function.hpp"

namespace troupe {

namespace {

using CheckValue = void (*)(double, DocId);

class SegmentScript final : public SegmentFunction {
 public:
  SegmentScript(const Script& script, ShardContext& shard, const SegmentView& segment, CheckValue check,
                std::optional<float> boost)
      : script_(script, shard), check_(check), boost_(boost) {
    script_.begin_segment(segment);
  }

  void compute(std::span<const DocId> docs, const float* scores, double* out) override {
    script_.numbers(docs, scores, out);
    for (std::size_t i = 0; i < docs.size(); ++i) {
      if (!(out[i] >= 0)) check_(out[i], docs[i]);
      out[i] = boosted(out[i]);
    }
  }

  void enter(const DocWindow& docs) override { script_.enter(docs); }
  double greatest(float score) override {
    const double most = boosted(script_.greatest_number(score));
    return std::isnan(most) ? HUGE_VAL : most;
  }

 private:
  double boosted(double value) const { return boost_ ? static_cast<float>(value) * *boost_ : value; }

  DocumentScript script_;
  CheckValue check_;
  std::optional<float> boost_;
};

}  // namespace

ScoreFunction script_function(const Script& script, ShardContext& shard, CheckValue check, std::optional<float> boost) {
  const auto open = [script, &shard, check, boost](const SegmentView& segment) {
    return std::make_unique<SegmentScript>(script, shard, segment, check, boost);
  };
  const auto explain = [script](const SegmentView&, DocId, float value, const Explanation& query) {
    Explanation explained =
        Explanation::match(value, fmt::format("script score function, computed with script:\"{}\"", script.describe()));
    if (script.needs_scores()) explained.details.push_back(Explanation::match(query.score(), "_score: ", {query}));
    return explained;
  };
  return {open, explain};
}

ParsedFunction parse_script_function(const Json& body, ParseContext& context) {
  JsonFields fields(body, "script_score");
  const Script script = Script::parse(fields.require("script"), context, ScriptUse::score);
  fields.finish();
  return [script](ShardContext& shard) {
    return script_function(script, shard, [](double value, DocId /*doc*/) {
      if (value < 0) {
        throw illegal_argument("script score function must not produce negative scores, but got: [{}]",
                               java_text(value));
      }
    });
  };
}

}  // namespace troupe
