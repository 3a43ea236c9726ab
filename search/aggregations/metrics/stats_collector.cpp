#include "search/aggregations/metrics/stats_collector.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {
namespace {

using DoublePair = double __attribute__((vector_size(16)));

/// Folds `values` in eight independent lanes, so that no step waits for the one before. `step(state, other, pair)`
/// updates two vectors; `neutral` pads the end. `finish` gets each lane's two numbers.
template <class Step, class Finish>
void fold_lanes(std::span<const double> values, double neutral, Step step, Finish finish) {
  constexpr std::size_t pairs = 4;
  DoublePair state[pairs];
  DoublePair other[pairs] = {};
  for (DoublePair& pair : state) pair = DoublePair{neutral, neutral};
  const auto take = [&](const double* eight) {
#pragma GCC unroll 4
    for (std::size_t p = 0; p < pairs; ++p) step(state[p], other[p], DoublePair{eight[2 * p], eight[2 * p + 1]});
  };
  std::size_t i = 0;
  for (; i + 2 * pairs <= values.size(); i += 2 * pairs) take(&values[i]);
  std::array<double, 2 * pairs> rest;
  rest.fill(neutral);
  std::copy(values.begin() + i, values.end(), rest.begin());
  take(rest.data());
  for (std::size_t lane = 0; lane < 2 * pairs; ++lane) finish(state[lane / 2][lane % 2], other[lane / 2][lane % 2]);
}

class StatsCollector final : public Collector {
 public:
  StatsCollector(BoundValues values, KeptStatistics kept) : source_(std::move(values)), kept_(kept) {}

  void collect(const Block& block) override {
    if (kept_.count) grow(counts_, block.owner_limit());
    if (kept_.sum) grow(sums_, block.owner_limit());
    if (kept_.min) grow(mins_, block.owner_limit(), double{INFINITY});
    if (kept_.max) grow(maxes_, block.owner_limit(), double{-INFINITY});
    if (kept_.squares) grow(squares_, block.owner_limit());
    if (block.owners() == nullptr && cannot_change_extreme(block)) return;
    const Values<double> values = source_.reals(block);
    block.owners() == nullptr ? fold(block.owner(), values.values) : spread(block, values);
    if ((kept_.min || kept_.max) && source_.may_give_nan()) order_the_unordered(block, values);
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    std::vector<double>& out = table.numbers;
    out.reserve(owners.size() * kept_.width());
    paced_for(owners.size(), [&](std::size_t i) { kept_.append(of(owners[i]), out); });
    return table;
  }

  void weigh(Owners owners, std::string_view property, double* weights) override {
    const bool by_sum = kept_.sum && property != "min" && property != "max";
    const bool by_max = !by_sum && kept_.max && property != "min";
    paced_for(owners.size(), [&](std::size_t i) {
      const BucketId owner = owners[i];
      if (by_sum) {
        weights[i] = owner < sums_.size() ? sums_[owner].value() : 0;
      } else {
        weights[i] = by_max ? of(owner).max : -of(owner).min;
      }
    });
  }

 private:
  Statistics of(BucketId owner) const {
    Statistics own;
    if (owner < counts_.size()) own.count = static_cast<double>(counts_[owner]);
    if (owner < sums_.size()) own.sum = sums_[owner];
    if (owner < mins_.size()) own.min = mins_[owner];
    if (owner < maxes_.size()) own.max = maxes_[owner];
    if (owner < squares_.size()) own.squares = squares_[owner];
    return own;
  }

  /// Whether only extremes are kept, and the bounds of the column's blocks lie within them.
  bool cannot_change_extreme(const Block& block) {
    const Column* column = kept_.sum ? nullptr : source_.plain_column(block);
    if (column == nullptr) return false;
    const ValueBounds bounds = block.bounds(*column);
    if (bounds.empty()) return true;
    return (!kept_.min || decode_number(source_.encoding(), bounds.min) > mins_[block.owner()]) &&
           (!kept_.max || decode_number(source_.encoding(), bounds.max) < maxes_[block.owner()]);
  }

  void fold(BucketId owner, std::span<const double> values) {
    using Pair = DoublePair;
    if (kept_.count) counts_[owner] += values.size();
    if (kept_.sum) {
      fold_lanes(
          values, 0, [](Pair& sum, Pair& error, Pair value) { CompensatedSum::add(sum, error, value); },
          [&](double sum, double error) {
            sums_[owner].add({sum, error});
          });
    }
    if (kept_.min) {
      fold_lanes(
          values, INFINITY, [](Pair& least, Pair&, Pair value) { least = value < least ? value : least; },
          [&](double least, double) { mins_[owner] = least_of(mins_[owner], least); });
    }
    if (kept_.max) {
      fold_lanes(
          values, -INFINITY, [](Pair& most, Pair&, Pair value) { most = value > most ? value : most; },
          [&](double most, double) { maxes_[owner] = greatest_of(maxes_[owner], most); });
    }
    if (kept_.squares) {
      fold_lanes(
          values, 0, [](Pair& sum, Pair& error, Pair value) { CompensatedSum::add(sum, error, value * value); },
          [&](double sum, double error) {
            squares_[owner].add({sum, error});
          });
    }
  }

  void spread(const Block& block, const Values<double>& values) {
    const BucketId* owners = block.owners();
    if (values.places != nullptr) {
      const std::span<BucketId> by_value = owners_.take(values.size());
      for (std::size_t i = 0; i < values.size(); ++i) by_value[i] = owners[values.places[i]];
      owners = by_value.data();
    }
    const auto each = [owners, numbers = values.values](auto& states, auto update) {
      scatter(
          states, numbers.size(), [owners](std::size_t i) { return owners[i]; },
          [numbers, update](auto& state, std::size_t i) { update(state, numbers[i]); });
    };
    if (kept_.count) each(counts_, [](std::uint64_t& count, double) { ++count; });
    if (kept_.sum) each(sums_, [](CompensatedSum& sum, double value) { sum.add(value); });
    if (kept_.min) each(mins_, [](double& least, double value) { least = std::min(least, value); });
    if (kept_.max) each(maxes_, [](double& most, double value) { most = std::max(most, value); });
    if (kept_.squares) each(squares_, [](CompensatedSum& sum, double value) { sum.add(value * value); });
  }

  /// The comparisons of `fold` and `spread` pass over NaN, and take both zeros as equal.
  void order_the_unordered(const Block& block, const Values<double>& values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double value = values.values[i];
      if (std::abs(value) > 0) continue;
      const BucketId owner = block.owner_at(values.place(i));
      if (kept_.min) mins_[owner] = least_of(mins_[owner], value);
      if (kept_.max) maxes_[owner] = greatest_of(maxes_[owner], value);
    }
  }

  NumberSource source_;
  KeptStatistics kept_;
  ValueBuffer<BucketId> owners_;
  std::vector<std::uint64_t> counts_;
  std::vector<CompensatedSum> sums_;
  std::vector<double> mins_;
  std::vector<double> maxes_;
  std::vector<CompensatedSum> squares_;
};

}  // namespace

void KeptStatistics::append(const Statistics& statistics, std::vector<double>& numbers) const {
  if (count) numbers.push_back(statistics.count);
  if (sum) numbers.insert(numbers.end(), {statistics.sum.sum, statistics.sum.error});
  if (min) numbers.push_back(statistics.min);
  if (max) numbers.push_back(statistics.max);
  if (squares) numbers.insert(numbers.end(), {statistics.squares.sum, statistics.squares.error});
}

void KeptStatistics::add(const double* numbers, Statistics& merged) const {
  const auto next_sum = [&] { return CompensatedSum{*numbers++, *numbers++}; };
  if (count) merged.count += *numbers++;
  if (sum) merged.sum.add(next_sum());
  if (min) merged.min = least_of(merged.min, *numbers++);
  if (max) merged.max = greatest_of(merged.max, *numbers++);
  if (squares) merged.squares.add(next_sum());
}

Statistics KeptStatistics::merge(std::span<const Part> row) const {
  Statistics merged;
  for (const Part& part : row) add(&part.table->numbers[part.index * width()], merged);
  return merged;
}

CollectorPtr make_stats_collector(BoundValues values, KeptStatistics kept) {
  return std::make_unique<StatsCollector>(std::move(values), kept);
}

}  // namespace troupe::aggs
