// The `script` and `script_score` queries.

#include "search/query/limits.hpp"
#include "search/query/query_body.hpp"
#include "search/scoring/filter_scorers.hpp"
#include "search/script/document_script.hpp"
#include "search/script/functions/score_function.hpp"
#include "search/script/queries.hpp"

namespace troupe {
namespace {

class ScriptScorer final : public ConstantScorer {
 public:
  ScriptScorer(const Script& script, ShardContext& shard, const SegmentView& segment, float score)
      : ConstantScorer(score), script_(script, shard) {
    script_.begin_segment(segment);
  }

  void match(DocWindow& docs) override { script_.keep(docs); }
  /// So that the script sees only what the other clauses of a conjunction let through.
  void approximate(DocWindow& /*docs*/) override {}
  bool approximates() const override { return true; }

 private:
  DocumentScript script_;
};

void check_script_score(double value, DocId doc) {
  const auto score = static_cast<float>(value);
  if (score >= 0) return;
  throw illegal_argument(
      "script_score script returned an invalid score [{}] for doc [{}]. Must be a non-negative score!",
      java_text(score), doc);
}

ScoreFunction boosted_script(const Script& script, ShardContext& shard, float boost) {
  const ScoreFunction plain = script_function(script, shard, check_script_score);
  const auto explain = [=, &shard](const SegmentView& segment, DocId doc, float value, const Explanation& query) {
    Explanation own = plain.explain(segment, doc, plain.value_of(segment, doc, query.score()), query);
    DocumentScript runner(script, shard);
    runner.begin_segment(segment);
    if (const auto description = runner.description(doc, query.score())) {
      own.description = *description;
      if (script.needs_scores()) own.details = {query};
    }
    return boost == 1
               ? own
               : Explanation::match(value, "Boosted score, product of:", {Explanation::match(boost, "boost"), own});
  };
  return {script_function(script, shard, check_script_score, boost).open, explain};
}

}  // namespace

QueryPtr parse_script_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "script");
  const Json* json = fields.take("script");
  if (json == nullptr) throw parsing_error("script must be provided with a [script] filter");
  return finish_query(
      fields, [script = Script::parse(*json, context, ScriptUse::filter)](ShardContext& shard, Scoring scoring) {
        require_expensive_queries(shard, "[script] queries");
        return std::make_shared<FilterWeight>(
            fmt::format("ScriptQuery({})", script.describe()), scoring.boost, [=, &shard](const SegmentView& segment) {
              return std::make_unique<ScriptScorer>(script, shard, segment, scoring.boost);
            });
      });
}

QueryPtr parse_script_score_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "script_score");
  const QueryPtr query = parse_query(fields.require("query"), context);
  const Script script = Script::parse(fields.require("script"), context, ScriptUse::score);
  const auto min_score = fields.take_float("min_score");
  return finish_query(fields, [=](ShardContext& shard, Scoring scoring) {
    require_expensive_queries(shard, "[script score] queries");
    if (!scoring.needed && !min_score) return query->weigh(shard, scoring);
    return function_weight(query->weigh(shard, {1, script.needs_scores()}),
                           boosted_script(script, shard, scoring.boost), min_score, "script_score");
  });
}

}  // namespace troupe
