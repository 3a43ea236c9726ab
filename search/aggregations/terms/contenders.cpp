#include "search/aggregations/terms/contenders.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "base/pacing.hpp"

namespace troupe::aggs {
namespace {

/// There must be so many entries for each that contends.
constexpr std::size_t entries_per_contender = 8;

double floor_of(const TermPlan& plan, std::span<const double> weights) {
  std::priority_queue<double, std::vector<double>, std::greater<>> heaviest;
  double floor = -INFINITY;
  bool bounded = true;
  paced_for(weights.size(), [&, range = plan.bounding_weights()](std::size_t i) {
    bounded &= range.contains(weights[i]);
    if (!(weights[i] > floor)) return;
    heaviest.push(weights[i]);
    if (heaviest.size() > plan.size) heaviest.pop();
    if (heaviest.size() == plan.size) floor = heaviest.top();
  });
  return bounded ? floor : NAN;
}

}  // namespace

void weigh_entries(TermTable& table) {
  const TermPlan& plan = *table.plan;
  if (plan.weighing() == Weighing::none || plan.weighs_counts()) return;
  if (table.codes.size() < entries_per_contender * plan.size * table.ends.size()) return;
  table.weights = std::move(plan.order.values(table.order).front());
  if (!plan.order.criteria.front().descending)
    std::ranges::transform(table.weights, table.weights.begin(), std::negate());
  Pacer pacer;
  for (BucketId owner = 0; owner < table.ends.size(); ++owner, pacer.tick(8)) {
    const std::uint32_t first = table.begin(owner);
    table.floors.push_back(floor_of(plan, std::span(table.weights).subspan(first, table.end(owner) - first)));
  }
}

// The last winner reaches the greatest floor. So it has that weight on some shard, or for a sum, its share of it.
std::optional<std::vector<TermRow::Positions>> contending_entries(const TermPlan& plan,
                                                                  std::span<const TermRow::Share> shares) {
  double threshold = -INFINITY;
  std::size_t entries = 0;
  for (const auto& [table, owner] : shares) {
    if (owner >= table->floors.size() || std::isnan(table->floors[owner])) return std::nullopt;
    threshold = std::max(threshold, table->floors[owner]);
    entries += table->end(owner) - table->begin(owner);
  }
  constexpr double for_rounding = 1 - 1e-12;
  if (plan.weighing() == Weighing::sum) threshold *= for_rounding / static_cast<double>(shares.size());

  const auto each_entry = [](const TermRow::Share& share, auto visit) {
    const std::uint32_t first = share.table->begin(share.owner);
    paced_for(share.table->end(share.owner) - first, [=](std::uint32_t i) { visit(first + i); });
  };
  std::vector<Code> heavy;
  for (const TermRow::Share& share : shares) {
    each_entry(share, [&heavy, threshold, weights = share.table->weights.data(), &share](std::uint32_t entry) {
      if (weights[entry] >= threshold) heavy.push_back(share.table->codes[entry]);
    });
    if (heavy.size() * entries_per_contender > entries) return std::nullopt;
  }
  BucketIndex contenders;
  for_each_piece(std::span<const Code>(heavy), [&](std::span<const Code> codes) { contenders.add(0, codes); });
  const CodeFilter may_contend(heavy);
  std::vector<TermRow::Positions> found;
  for (const TermRow::Share& share : shares) {
    each_entry(share, [&, &own = found.emplace_back(), codes = share.table->codes.data()](std::uint32_t entry) {
      if (may_contend.passes(codes[entry]) && contenders.find(0, codes[entry]) != no_bucket) own.push_back(entry);
    });
  }
  return found;
}

}  // namespace troupe::aggs
