#include "search/aggregations/metrics/stats_collector.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "search/aggregations/framework/recording.hpp"
#include "search/aggregations/metrics/narrow_sums.hpp"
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

bool gives_integers(const BoundValues& values) {
  return values.script == nullptr && values.kind != ValueStyle::Kind::real;
}

class StatsCollector final : public Collector {
 public:
  StatsCollector(BoundValues values, KeptStatistics kept)
      : source_(std::move(values)), kept_(kept), narrow_sums_(gives_integers(source_.bound) ? 1 : 0x1p-8) {}

  void collect(const Block& block) override {
    if (kept_.count) grow(counts_, block.owner_limit());
    if (kept_.min) grow(mins_, block.owner_limit(), double{INFINITY});
    if (kept_.max) grow(maxes_, block.owner_limit(), double{-INFINITY});
    if (kept_.squares) grow(squares_, block.owner_limit());
    if (block.owners() == nullptr && (cannot_change_extreme(block) || postpone(block))) return;
    read(block);
  }

  void finish() override {
    postponed_.replay([&](const Block& block) {
      if (!cannot_change_extreme(block)) read(block);
    });
  }

  AggregationTable build(Owners owners) override {
    const std::size_t width = kept_.width();
    AggregationTable table{.numbers = std::vector<double>(owners.size() * width)};
    double* column = table.numbers.data();
    const auto copy = [&]<class State>(const std::vector<State>& states, State none) {
      paced_for(owners.size(), [&, out = column](std::size_t i) {
        const State state = owners[i] < states.size() ? states[owners[i]] : none;
        if constexpr (std::is_arithmetic_v<State>) {
          out[i * width] = static_cast<double>(state);
        } else {
          out[i * width] = state.sum;
          out[i * width + 1] = state.error;
        }
      });
      column += std::is_arithmetic_v<State> ? 1 : 2;
    };
    if (owners.empty()) return table;
    if (kept_.count) copy(counts_, {});
    if (kept_.sum) {
      double* const out = column;
      copy(sums_, {});
      paced_for(narrow_sums_.empty() ? 0 : owners.size(), [&](std::size_t i) {
        if (narrow_sums_.has(owners[i]))
          CompensatedSum::add<double>(out[i * width], out[i * width + 1], narrow_sums_[owners[i]]);
      });
    }
    if (kept_.min) copy(mins_, double{INFINITY});
    if (kept_.max) copy(maxes_, double{-INFINITY});
    if (kept_.squares) copy(squares_, {});
    return table;
  }

  void drop_below(double floor, std::string_view property, std::vector<BucketId>& owners) const override {
    if (!kept_.sum || (kept_.count && property != "sum") || !sums_.empty()) return;
    std::erase_if(owners, [&](BucketId owner) { return narrow_sums_.has(owner) && narrow_sums_[owner] < floor; });
  }

 private:
  /// Whether only extremes are kept, and the bounds of the column's blocks lie within them.
  bool cannot_change_extreme(const Block& block) {
    const Column* column = kept_.sum ? nullptr : source_.plain_column(block);
    if (column == nullptr) return false;
    const ValueBounds bounds = block.bounds(*column);
    if (bounds.empty()) return true;
    return (!kept_.min || decode_number(source_.encoding(), bounds.min) > mins_[block.owner()]) &&
           (!kept_.max || decode_number(source_.encoding(), bounds.max) < maxes_[block.owner()]);
  }

  /// Where only extremes are kept, a block's bounds tell what they will at least be. So a large block waits for the
  /// others, which may outdo it, as they do where values ascend.
  bool postpone(const Block& block) {
    constexpr std::uint32_t fewest_docs = 64;
    const Column* column = kept_.sum || block.size() < fewest_docs ? nullptr : source_.plain_column(block);
    if (column == nullptr || !column->presence().all()) return false;
    const ValueBounds bounds = block.bounds(*column);
    const BucketId owner = block.owner();
    postponed_.add(block);
    if (kept_.min) mins_[owner] = least_of(mins_[owner], decode_number(source_.encoding(), bounds.max));
    if (kept_.max) maxes_[owner] = greatest_of(maxes_[owner], decode_number(source_.encoding(), bounds.min));
    return true;
  }

  void read(const Block& block) {
    const Values<double> values = source_.reals(block);
    block.owners() == nullptr ? fold(block.owner(), values.values) : spread(block, values);
    if ((kept_.min || kept_.max) && source_.may_give_nan()) order_the_unordered(block, values);
  }

  void fold(BucketId owner, std::span<const double> values) {
    using Pair = DoublePair;
    if (kept_.count) counts_[owner] += values.size();
    if (kept_.sum) {
      grow(sums_, owner + 1);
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
    const auto spill = [&](BucketId owner, double amount) {
      grow(sums_, owner + 1);
      sums_[owner].add(amount);
    };
    if (kept_.sum && !narrow_sums_.add(owners, values.values, block.owner_limit(), spill)) {
      grow(sums_, block.owner_limit());
      each(sums_, [](CompensatedSum& sum, double value) { sum.add(value); });
    }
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
  Recording postponed_;
  ValueBuffer<BucketId> owners_;
  std::vector<std::uint64_t> counts_;
  /// A sum is that of both, which may be shorter than the other arrays.
  std::vector<CompensatedSum> sums_;
  NarrowSums narrow_sums_;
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

AggregationTable KeptStatistics::combine(const Combination& rows) const {
  const std::size_t step = width();
  AggregationTable combined{.numbers = std::vector<double>(rows.size * step)};
  double* const first = combined.numbers.data();
  std::vector<double> none;
  append({}, none);
  if (min || max) paced_for(rows.size, [&](std::size_t row) { std::ranges::copy(none, first + row * step); });
  rows.for_each([kept = *this, step, first](const AggregationTable& table, std::size_t from, std::size_t to) {
    const double* in = &table.numbers[from * step];
    double* out = first + to * step;
    const auto add_sum = [&] {
      CompensatedSum::add(out[0], out[1], in[0]);
      out[1] += in[1];
      in += 2;
      out += 2;
    };
    if (kept.count) *out++ += *in++;
    if (kept.sum) add_sum();
    const auto keep_extreme = [&](auto extreme_of) {
      *out = extreme_of(*out, *in++);
      ++out;
    };
    if (kept.min) keep_extreme([](double a, double b) { return least_of(a, b); });
    if (kept.max) keep_extreme([](double a, double b) { return greatest_of(a, b); });
    if (kept.squares) add_sum();
  });
  return combined;
}

std::vector<double> KeptStatistics::values(const AggregationTable& table, std::string_view property,
                                           std::optional<double> sigma) const {
  const std::size_t step = width();
  std::vector<double> found(table.numbers.size() / step);
  const auto each = [&](auto value_of) {
    paced_for(found.size(), [&](std::size_t row) { found[row] = value_of(&table.numbers[row * step]); });
  };
  if (property == "sum") {
    each([at = count ? 1 : 0](const double* row) { return CompensatedSum{row[at], row[at + 1]}.value(); });
  } else if (property == "avg") {
    each([](const double* row) { return CompensatedSum{row[1], row[2]}.value() / row[0]; });
  } else if (step == 1) {
    found = table.numbers;
  } else {
    each([&](const double* row) {
      Statistics statistics;
      add(row, statistics);
      return *statistics.property(property, sigma.has_value(), sigma.value_or(0));
    });
  }
  return found;
}

CollectorPtr make_stats_collector(BoundValues values, KeptStatistics kept) {
  return std::make_unique<StatsCollector>(std::move(values), kept);
}

}  // namespace troupe::aggs
