#include "search/query/positions/intervals.hpp"

#include <algorithm>
#include <map>

#include "search/query/limits.hpp"
#include "search/query/positions/stretch_weight.hpp"

namespace troupe {
namespace {

using Needs = StretchRule::Needs;
using StretchRules = std::vector<StretchRule>;

/// Appends to minimal stretches one that starts no earlier than they do.
void add_minimal(Stretches& minimal, Stretch stretch) {
  if (!minimal.empty() && minimal.back().start == stretch.start && minimal.back().end <= stretch.end) return;
  while (!minimal.empty() && minimal.back().end >= stretch.end) minimal.pop_back();
  minimal.push_back(stretch);
}

/// The length of the rule's tightest match.
std::int64_t least_extent(const StretchRule& rule) {
  if (rule.parts.empty()) return 1;
  std::int64_t extent = least_extent(rule.parts[0]);
  for (std::size_t i = 1; i < rule.parts.size() && rule.needs != Needs::first; ++i) {
    const std::int64_t part = least_extent(rule.parts[i]);
    extent = rule.needs == Needs::all ? extent + part : std::min(extent, part);
  }
  return extent + rule.padding;
}

/// Counts the clauses of a rule that is about to be used once more.
const StretchRule& copied(ShardContext& shard, const StretchRule& rule) {
  count_clauses(shard, rule.terms.size() + (rule.terms.empty() && rule.parts.empty() ? 1 : 0));
  for (const StretchRule& part : rule.parts) copied(shard, part);
  return rule;
}

StretchRules alternatives_of(ShardContext& shard, const StretchRule& rule);

/// The rule once for each choice among the alternatives of its parts from `first` up to `last`.
StretchRules multiply_out(ShardContext& shard, const StretchRule& rule, std::size_t first, std::size_t last) {
  StretchRules products{rule};
  for (std::size_t place = first; place < last; ++place) {
    const StretchRules choices = alternatives_of(shard, rule.parts[place]);
    if (choices.size() == 1) continue;
    StretchRules more;
    for (StretchRule& product : products) {
      for (const StretchRule& choice : choices) {
        product.parts[place] = choice;
        more.push_back(copied(shard, product));
      }
    }
    products = std::move(more);
  }
  return products;
}

/// Rules that together match what `rule` does, and within which all alternatives are single words. An alternative that
/// contains another is not minimal and is lost, though it may be the one that fits: so rules that mind gaps are applied
/// to each alternative apart.
StretchRules alternatives_of(ShardContext& shard, const StretchRule& rule) {
  if (rule.parts.empty() || rule.repeats) return {rule};
  if (rule.needs != Needs::any) return multiply_out(shard, rule, 0, rule.needs == Needs::all ? rule.parts.size() : 1);
  StretchRules words;
  StretchRules alternatives;
  for (const StretchRule& part : rule.parts) {
    for (StretchRule& one : alternatives_of(shard, part))
      (least_extent(one) == 1 ? words : alternatives).push_back(std::move(one));
  }
  if (!words.empty()) alternatives.push_back(interval_any_of(std::move(words)));
  return alternatives;
}

StretchRule for_each_alternative(ShardContext& shard, const StretchRule& rule) {
  return interval_any_of(alternatives_of(shard, rule));
}

StretchRule interval_phrase(StretchRules parts) {
  return StretchRule::of_parts("BLOCK", Needs::all, std::move(parts),
                               [](std::span<const Stretches> found, Stretches& out) {
                                 chain_stretches(found, {}, {}, [&](Stretch stretch) {
                                   if (stretch.gaps == 0) out.push_back(stretch);
                                 });
                               });
}

/// `count` of the rule's stretches in a row. As in Lucene, its tightest match is taken to be that of one.
StretchRule interval_repeated(StretchRule rule, std::size_t count) {
  if (count == 1) return rule;
  const auto combine = [count](std::span<const Stretches> found, Stretches& out) {
    std::int64_t covered = 0;
    for (std::size_t last = 0; last < found[0].size(); ++last) {
      covered += found[0][last].length();
      if (last + 1 < count) continue;
      const Stretch& first = found[0][last + 1 - count];
      const std::int64_t gaps = found[0][last].end - first.start - covered;
      out.push_back(
          {first.start, found[0][last].end, static_cast<std::int32_t>(std::max<std::int64_t>(gaps, INT32_MIN))});
      covered -= first.length();
    }
  };
  StretchRule repeated =
      StretchRule::of_parts(fmt::format("REPEATED/{}", count), Needs::all, {std::move(rule)}, combine);
  repeated.repeats = true;
  return repeated;
}

/// A part that is given several times has to match that often; if `ordered`, only copies in a row are taken together.
StretchRule interval_conjunction(StretchRules parts, bool ordered) {
  StretchRules distinct;
  std::vector<std::string> descriptions;
  std::vector<std::size_t> counts;
  for (StretchRule& part : parts) {
    std::string description = part.describe();
    const auto from = ordered && !descriptions.empty() ? descriptions.end() - 1 : descriptions.begin();
    if (const auto twin = std::find(from, descriptions.end(), description); twin != descriptions.end()) {
      ++counts[twin - descriptions.begin()];
      continue;
    }
    descriptions.push_back(std::move(description));
    counts.push_back(1);
    distinct.push_back(std::move(part));
  }
  LooseParts loose;
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    distinct[i] = interval_repeated(std::move(distinct[i]), counts[i]);
    loose.push_back(distinct[i].repeats);
  }
  if (distinct.size() == 1) return std::move(distinct[0]);
  const auto combine = [ordered, loose](std::span<const Stretches> found, Stretches& out) {
    const auto keep = [&](Stretch stretch) { add_minimal(out, stretch); };
    ordered ? chain_stretches(found, {}, loose, keep) : sweep_stretches(found, loose, keep);
  };
  return StretchRule::of_parts(ordered ? "ORDERED" : "UNORDERED", Needs::all, std::move(distinct), combine);
}

StretchRule interval_max_gaps(ShardContext& shard, StretchRule rule, std::int32_t max_gaps) {
  if (max_gaps < 0) return rule;
  return for_each_alternative(shard,
                              interval_filter(fmt::format("MAXGAPS/{}", max_gaps), std::move(rule),
                                              [max_gaps](const Stretch& stretch) { return stretch.gaps <= max_gaps; }));
}

class IntervalScoring final : public StretchScoring {
 public:
  /// `tightest` is the length of a stretch that counts as one.
  IntervalScoring(std::int64_t tightest, float boost) : tightest_(tightest), boost_(boost) {}

  float freq(const Stretches& stretches) const override {
    float sum = 0;
    for (const Stretch& stretch : stretches) {
      const std::int64_t looseness = std::max<std::int64_t>(stretch.length() - tightest_ + 1, 1);
      sum = static_cast<float>(sum + 1 / static_cast<double>(looseness));
    }
    return sum;
  }

  float score(const SegmentView& /*view*/, DocId /*doc*/, float freq) const override {
    return boost_ * (1 - 1 / (1 + freq));
  }

  Explanation explain(const SegmentView& view, DocId doc, float freq, const std::string& rule) const override {
    return Explanation::match(
        score(view, doc, freq), "Saturation function on interval frequency, computed as w * S / (S + k) from:",
        {Explanation::match(boost_, "w, weight of this function"),
         Explanation::match(1, "k, pivot feature value that would give a score contribution equal to w/2"),
         Explanation::match(freq, "S, the sloppy frequency of the interval query " + rule)});
  }

 private:
  std::int64_t tightest_;
  float boost_;
};

}  // namespace

StretchRule interval_any_of(StretchRules parts) {
  if (parts.size() > 1) {
    // In one order, so that rules with the same alternatives are seen to repeat each other.
    std::map<std::string, StretchRule> distinct;
    for (StretchRule& part : parts) distinct.try_emplace(part.describe(), std::move(part));
    parts.clear();
    for (auto& [description, part] : distinct) parts.push_back(std::move(part));
  }
  if (parts.size() == 1) return std::move(parts[0]);
  return StretchRule::of_parts("or", Needs::any, std::move(parts),
                               [](std::span<const Stretches> found, Stretches& out) {
                                 Stretches all;
                                 merge_stretches(found, all);
                                 for (const Stretch& stretch : all) add_minimal(out, stretch);
                               });
}

StretchRule interval_all_of(ShardContext& shard, StretchRules parts, IntervalOrder order, std::int32_t max_gaps) {
  if (parts.size() <= 1) return interval_any_of(std::move(parts));
  if (order == IntervalOrder::ordered && max_gaps == 0)
    return for_each_alternative(shard, interval_phrase(std::move(parts)));
  if (order != IntervalOrder::unordered_no_overlap)
    return interval_max_gaps(shard, interval_conjunction(std::move(parts), order == IntervalOrder::ordered), max_gaps);
  StretchRule whole = std::move(parts[0]);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    StretchRule either = interval_any_of({interval_conjunction({whole, parts[i]}, true),
                                          interval_conjunction({copied(shard, parts[i]), copied(shard, whole)}, true)});
    whole = interval_max_gaps(shard, std::move(either), max_gaps);
  }
  return whole;
}

StretchRule interval_padded(StretchRule rule, std::int32_t before, std::int32_t after) {
  if (before == 0 && after == 0) return rule;
  StretchRule padded =
      StretchRule::of_parts(fmt::format("EXTEND/{}/{}", before, after), Needs::first, {std::move(rule)},
                            [=](std::span<const Stretches> found, Stretches& out) {
                              for (const Stretch& stretch : found[0])
                                out.push_back({std::max(0, stretch.start - before),
                                               stretch.end + std::min(after, INT32_MAX - stretch.end), stretch.gaps});
                            });
  padded.padding = before + after;
  return padded;
}

StretchRule interval_filter(ShardContext& shard, StretchRule rule, StretchRelation relation, bool negated,
                            StretchRule other) {
  static constexpr const char* names[] = {"CONTAINING", "CONTAINED_BY", "OVERLAPPING", "BEFORE", "AFTER"};
  StretchRule filtered =
      StretchRule::of_parts(fmt::format("{}{}", negated ? "NOT_" : "", names[static_cast<int>(relation)]), Needs::first,
                            {std::move(rule), std::move(other)}, related_stretches(relation, negated));
  if (relation == StretchRelation::containing) return for_each_alternative(shard, filtered);
  return relation == StretchRelation::contained_by ? interval_any_of(multiply_out(shard, filtered, 1, 2)) : filtered;
}

StretchRule interval_filter(std::string name, StretchRule rule, std::function<bool(const Stretch&)> keeps) {
  return StretchRule::of_parts(std::move(name), Needs::first, {std::move(rule)},
                               [keeps = std::move(keeps)](std::span<const Stretches> found, Stretches& out) {
                                 std::copy_if(found[0].begin(), found[0].end(), std::back_inserter(out),
                                              std::cref(keeps));
                               });
}

WeightPtr interval_weight(ShardContext& shard, StretchRule rule, float boost) {
  auto scoring = std::make_unique<IntervalScoring>(least_extent(rule), boost);
  return stretch_weight(shard, std::move(rule), std::move(scoring), {Marked::everywhere, boost});
}

}  // namespace troupe
