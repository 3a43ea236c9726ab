#include "search/phases/rescore.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/json_fields.hpp"
#include "base/one_or_many.hpp"

namespace troupe {
namespace {

/// By `Rescore::Mode`: its name in requests, and in explanations.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> rescore_modes = {
    {{"total", "sum"}, {"multiply", "product"}, {"avg", "avg"}, {"max", "max"}, {"min", "min"}}};

Rescore parse_rescore(const Json& json, ParseContext& context) {
  JsonFields outer(json, "rescore");
  const std::int32_t window = outer.take_int("window_size").value_or(10);
  if (window < 0) throw illegal_argument("[window_size] must not be negative, found [{}]", window);
  JsonFields fields(outer.require("query"), "query");
  Rescore rescore{.window = static_cast<std::uint32_t>(window),
                  .query = parse_query(fields.require("rescore_query"), context),
                  .query_weight = fields.take_float("query_weight").value_or(1),
                  .rescore_weight = fields.take_float("rescore_query_weight").value_or(1)};
  const std::string mode = fields.take_string("score_mode").value_or("total");
  const auto* const found =
      std::ranges::find_if(rescore_modes, [&](auto names) { return mode == names.first || mode == names.second; });
  if (found == rescore_modes.end()) throw illegal_argument("illegal score_mode [{}]", mode);
  rescore.mode = static_cast<Rescore::Mode>(found - rescore_modes.begin());
  fields.finish();
  outer.finish();
  return rescore;
}

}  // namespace

std::vector<Rescore> parse_rescores(const Json& json, ParseContext& context) {
  std::vector<Rescore> rescores;
  for (const Json& item : one_or_many(json)) {
    rescores.push_back(parse_rescore(item, context));
  }
  constexpr std::size_t most = 100;
  if (rescores.size() > most) throw illegal_argument("[rescore] has more than [{}] steps", most);
  return rescores;
}

Rescorer::Rescorer(const Rescore& spec, WeightPtr first, ShardContext& shard)
    : spec_(spec), snapshot_(shard.snapshot()), first_(std::move(first)), second_(spec.query->weigh(shard, {})) {}

float Rescorer::combine(float first, float second) const {
  const float a = first * spec_.query_weight;
  const float b = second * spec_.rescore_weight;
  const std::array by_mode = {a + b, a * b, (a + b) / 2, std::max(a, b), std::min(a, b)};
  return second == no_match ? a : by_mode[static_cast<std::size_t>(spec_.mode)];
}

void Rescorer::rescore(std::vector<Hit>& hits) {
  const std::size_t window = std::min<std::size_t>(spec_.window, hits.size());
  std::ranges::sort(std::span(hits).first(window), {}, &Hit::doc);
  for (const Hit& hit : std::span(hits).first(window)) rescored_.push_back(hit.doc);
  std::vector<float> second(hits.size(), no_match);
  const SegmentView* segment = nullptr;
  ScorerPtr scorer;
  std::vector<DocId> docs;
  for (std::size_t from = 0; from < window; from += docs.size(), checkpoint()) {
    if (const SegmentView& holder = snapshot_.segment_of(hits[from].doc); &holder != segment) {
      segment = &holder;
      scorer = second_->scorer(holder);
    }
    const DocId end = segment->segment->doc_count();
    docs.clear();
    for (std::size_t i = from; i < std::min(window, from + DocWindow::size) && hits[i].doc - segment->doc_base < end;
         ++i)
      docs.push_back(hits[i].doc - segment->doc_base);
    if (scorer != nullptr) scorer->score_anywhere(docs, &second[from]);
  }
  for (std::size_t i = 0; i < hits.size(); ++i) hits[i].sort[0] = hits[i].score = combine(hits[i].score, second[i]);
  std::sort(hits.begin(), hits.end(),
            [order = Sort::by_relevance()](const Hit& a, const Hit& b) { return order.before(a, b); });
}

Explanation Rescorer::explain(const SegmentView& segment, DocId doc) const {
  const auto weighed = [](Explanation inner, float weight, const char* name) {
    const float score = inner.score() * weight;
    return Explanation::match(score, "product of:", {std::move(inner), Explanation::match(weight, name)});
  };
  const Explanation first = first_->explain(segment, doc);
  Explanation primary = weighed(first, spec_.query_weight, "primaryWeight");
  if (!std::ranges::binary_search(rescored_, segment.doc_base + doc)) return primary;
  const Explanation second = second_->explain(segment, doc);
  if (!second.matched) return primary;
  return Explanation::match(combine(first.score(), second.score()),
                            fmt::format("{} of:", rescore_modes[static_cast<std::size_t>(spec_.mode)].second),
                            {primary, weighed(second, spec_.rescore_weight, "secondaryWeight")});
}

}  // namespace troupe
