#include "search/aggregations/buckets/intervals.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {
namespace {

constexpr std::size_t numbers_per_interval = 4;

}  // namespace

IntervalCollector::IntervalCollector(const Aggregation& aggregation, const BoundValues& values, CollectorPtr summary)
    : source_(values), summary_(std::move(summary)), buckets_(values.scope, aggregation.children.aggregations) {}

void IntervalCollector::collect(const Block& block) {
  summary_->collect(block);
  recording_.add(block);
}

AggregationTable IntervalCollector::build(Owners owners) {
  AggregationTable table = summary_->build(owners);
  table.owners.assign(owners.begin(), owners.end());
  return table;
}

AggregationTable IntervalCollector::answer(const AggregationQuestion& question) {
  struct Asked {
    std::span<const double> boundaries;
    BucketId first = 0;
  };
  AggregationTable table;
  std::map<BucketId, Asked> by_owner;
  BucketId count = 0;
  for (const AggregationQuestion::Item& item : question.items) {
    by_owner[item.owner] = {item.boundaries, count};
    table.ends.push_back(count += item.boundaries.size());
  }

  std::vector<Statistics> statistics(count);
  ValueBuffer<Code> found;
  ValueBuffer<BucketId> buckets;
  recording_.replay([&](const Block& block) {
    const Values<double> values = source_.reals(block);
    found.take(values.size());
    grow(found.places, values.size());
    std::size_t size = 0;
    auto asked = by_owner.end();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const BucketId owner = block.owner_at(values.place(i));
      if (asked == by_owner.end() || asked->first != owner) asked = by_owner.find(owner);
      if (asked == by_owner.end()) continue;
      const auto& [boundaries, first] = asked->second;
      const auto after = std::upper_bound(boundaries.begin() + 1, boundaries.end(), values.values[i]);
      found.values[size] = first + (after - boundaries.begin() - 1);
      statistics[found.values[size]].add(values.values[i]);
      found.places[size++] = values.place(i);
    }
    const Values<Code> distinct = distinct_codes({{found.values.data(), size}, found.places.data()}, buckets.places);
    const std::span<BucketId> ids = buckets.take(distinct.size());
    std::ranges::copy(distinct.values, ids.begin());
    buckets_.add(block, {ids, distinct.places}, count);
  });
  buckets_.finish();

  std::vector<BucketId> all(count);
  std::iota(all.begin(), all.end(), 0);
  buckets_.build(all, table);
  for (const Statistics& own : statistics)
    table.numbers.insert(table.numbers.end(), {own.count, own.sum.value(), own.min, own.max});
  return table;
}

void reduce_intervals(Reduction& reduction, const Aggregation& aggregation, const Rows& first,
                      const std::vector<std::vector<double>>& boundaries, BucketResults& results,
                      const std::function<bool(const Interval&)>& add) {
  Round round(reduction, aggregation, AggregationQuestion::Kind::intervals);
  std::vector<std::vector<Round::Ticket>> tickets(first.size());
  for (std::uint32_t row = 0; row < first.size(); ++row) {
    if (boundaries[row].empty()) continue;
    for (const Part& part : first[row]) tickets[row].push_back(round.add(part, {.boundaries = boundaries[row]}));
  }
  round.run();

  Rows buckets;
  for (std::uint32_t row = 0; row < first.size(); ++row) {
    results.rows.emplace_back();
    for (std::uint32_t i = 0; i < boundaries[row].size(); ++i, reduction.pacer.tick(2)) {
      Interval interval{boundaries[row][i]};
      for (const Round::Ticket ticket : tickets[row]) {
        const Part answer = round.answer(ticket);
        const Part bucket = answer.at(answer.begin() + i);
        const double* numbers = &bucket.table->numbers[bucket.index * numbers_per_interval];
        interval.doc_count += bucket.table->counts[bucket.index];
        interval.values.count += numbers[0];
        interval.values.sum.add(numbers[1]);
        interval.values.min = std::min(interval.values.min, numbers[2]);
        interval.values.max = std::max(interval.values.max, numbers[3]);
        buckets.add(bucket);
      }
      add(interval) ? buckets.close_row() : buckets.drop_row();
    }
  }
  reduction.reduce_children(aggregation, buckets, results);
}

}  // namespace troupe::aggs
