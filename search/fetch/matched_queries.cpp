#include <algorithm>
#include <set>

#include "base/json_writer.hpp"
#include "base/pacing.hpp"
#include "search/fetch/doc_scorer.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/sub_phase.hpp"

namespace troupe {
namespace {

struct NamedScorer {
  std::string name;
  std::string level;
  DocScorer scorer;
};

using NamedScores = std::vector<std::pair<std::string_view, float>>;

void write_matched_queries(const NamedScores& matched, bool with_scores, JsonWriter& out) {
  out.key("matched_queries");
  with_scores ? out.begin_object() : out.begin_array();
  for (const auto& [name, score] : matched) with_scores ? out.field(name, score) : out.value(name);
  with_scores ? out.end_object() : out.end_array();
}

}  // namespace

SubPhase matched_queries_phase(const FetchContext& context) {
  if (context.query == nullptr || context.shard.named_queries.empty()) return {};
  std::vector<NamedScorer> queries;
  // Of two queries with one name, the later counts.
  std::set<std::pair<std::string_view, std::string_view>> later;
  const auto& named = context.shard.named_queries;
  for (auto query = named.rbegin(); query != named.rend(); ++query) {
    checkpoint();
    if (later.emplace(query->name, query->nested_path).second)
      queries.push_back({query->name, query->nested_path, DocScorer(query->weight)});
  }
  std::ranges::reverse(queries);
  return [queries = std::move(queries), with_scores = context.spec.named_query_scores](FetchedDoc& doc,
                                                                                       JsonWriter& out) mutable {
    NamedScores matched;
    for (auto& [name, level, scorer] : paced(queries, 16)) {
      const float score = level == doc.level() ? scorer.score(doc.view(), doc.doc()) : no_match;
      if (score != no_match) matched.emplace_back(name, score);
    }
    if (!matched.empty()) write_matched_queries(matched, with_scores, out);
  };
}

}  // namespace troupe
