#include "search/query/positions/spans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/fiber.hpp"
#include "base/number_text.hpp"
#include "search/query/positions/stretch_weight.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/similarity.hpp"

namespace troupe {
namespace {

/// Where the stretches of `part` end that start `space` after one of `ends`.
std::vector<std::int32_t> ends_after(const std::vector<std::int32_t>& ends, std::int32_t space, const Stretches& part) {
  std::vector<std::int32_t> further;
  for (const std::int32_t end : ends) {
    const std::int64_t start = std::int64_t{end} + space;
    auto next = std::ranges::lower_bound(part, start, {}, &Stretch::start);
    for (; next != part.end() && next->start == start; ++next) {
      if (std::ranges::find(further, next->end) == further.end()) further.push_back(next->end);
    }
  }
  return further;
}

class SpanScoring final : public StretchScoring {
 public:
  SpanScoring(const ShardContext& shard, const FieldType& field, TermScoring scoring) : scoring_(std::move(scoring)) {
    for (const SegmentView& view : shard.snapshot().segments()) {
      const SegmentField* stored = view.segment->field(field.name());
      norms_.push_back(stored == nullptr ? nullptr : stored->norms());
    }
  }

  float freq(const Stretches& stretches) const override {
    float sum = 0;
    for (const Stretch& stretch : stretches) sum = static_cast<float>(sum + 1 / (1.0 + stretch.gaps));
    return sum;
  }

  float score(const SegmentView& view, DocId doc, float freq) const override {
    return scoring_.score(freq, TermScoring::norm_of(norms_[view.index], doc));
  }

  Explanation explain(const SegmentView& view, DocId doc, float freq, const std::string& rule) const override {
    return scoring_.explain(rule, doc, Explanation::match(freq, "phraseFreq=" + java_text(freq)),
                            TermScoring::norm_of(norms_[view.index], doc));
  }

 private:
  TermScoring scoring_;
  /// By segment.
  std::vector<const std::uint8_t*> norms_;
};

}  // namespace

StretchRule span_or(std::vector<StretchRule> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  return StretchRule::of_parts("spanOr", StretchRule::Needs::any, std::move(parts), merge_stretches);
}

StretchRule span_near(std::vector<StretchRule> parts, std::int32_t slop, bool in_order,
                      std::vector<std::int32_t> spaces) {
  if (parts.size() == 1) return std::move(parts[0]);
  auto combine = [=, spaces = std::move(spaces)](std::span<const Stretches> found, Stretches& out) {
    const auto keep_if_near = [&](Stretch stretch) {
      // Out of order, Lucene takes a match to be as loose as it is long.
      if (stretch.gaps <= slop) out.push_back({stretch.start, stretch.end, in_order ? stretch.gaps : stretch.length()});
    };
    in_order ? chain_stretches(found, spaces, {}, keep_if_near) : sweep_stretches(found, {}, keep_if_near);
  };
  return StretchRule::of_parts(fmt::format("spanNear[{}, {}]", slop, in_order), StretchRule::Needs::all,
                               std::move(parts), std::move(combine));
}

StretchRule span_sequence(std::vector<StretchRule> parts, std::vector<std::int32_t> spaces, std::int32_t last_space) {
  if (parts.size() == 1 && spaces[0] == 0 && last_space == 0) return std::move(parts[0]);
  auto combine = [=, spaces = std::move(spaces)](std::span<const Stretches> found, Stretches& out) {
    Pacer pacer;
    std::vector<std::int32_t> ends;
    for (const Stretch& first : found[0]) {
      ends.assign(1, first.end);
      for (std::size_t i = 1; i < found.size() && !ends.empty(); ++i, pacer.tick(ends.size() + 1))
        ends = ends_after(ends, spaces[i], found[i]);
      if (ends.empty()) continue;
      const std::int32_t end = std::ranges::min(ends);
      out.push_back({first.start - spaces[0], end + std::min(last_space, INT32_MAX - end)});
    }
  };
  return StretchRule::of_parts("spanNear[0, true]", StretchRule::Needs::all, std::move(parts), std::move(combine));
}

WeightPtr span_weight(ShardContext& shard, const FieldType& field, StretchRule rule, Scoring scoring) {
  TermScoring term_scoring;
  if (scoring.needed) {
    std::set<std::pair<std::string, std::string>> terms;
    rule.for_each_term([&](const FieldType& in, const std::string& term) { terms.emplace(in.name(), term); });
    std::vector<TermStatistics> statistics;
    for (const auto& [in, term] : terms) {
      const TermStatistics own = shard.term_statistics(in, term);
      if (own.doc_freq > 0) statistics.push_back(own);
    }
    if (!statistics.empty()) term_scoring = {shard.similarity(field), scoring.boost, std::move(statistics)};
  }
  return stretch_weight(shard, std::move(rule), std::make_unique<SpanScoring>(shard, field, std::move(term_scoring)),
                        {Marked::within_stretches, scoring.boost});
}

}  // namespace troupe
