#include "search/aggregations/buckets/intervals.hpp"
#include "base/hash_tables.hpp"
#include "search/aggregations/buckets/starts.hpp"

#include <algorithm>
#include <numeric>

#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {
namespace {

constexpr std::size_t numbers_per_interval = 4;

}  // namespace

IntervalCollector::IntervalCollector(const Aggregation& aggregation, const BoundValues& values, CollectorPtr summary,
                                     bool with_values)
    : with_values_(with_values),
      source_(values),
      summary_(std::move(summary)),
      buckets_(values.scope, aggregation.children.aggregations) {}

void IntervalCollector::collect(const Block& block) {
  summary_->collect(block);
  recording_.add(block);
}

AggregationTable IntervalCollector::build(Owners owners) {
  AggregationTable table = summary_->build(owners);
  table.owners.assign(owners.begin(), owners.end());
  return table;
}

BucketId IntervalCollector::Intervals::bucket_of(double value) const {
  return first + last_start_up_to(starts.size(), value, [this](std::uint32_t at) { return starts[at]; });
}

bool IntervalCollector::split(const Block& block, const Intervals& intervals) {
  constexpr std::uint32_t docs_per_pass = 48;
  constexpr std::uint32_t most_passes = 16;
  const Column* column = with_values_ ? nullptr : source_.plain_column(block);
  if (column == nullptr || column->multi_valued()) return false;
  const ValueBounds bounds = block.bounds(*column);
  if (bounds.empty()) return true;
  const double least = decode_number(source_.encoding(), bounds.min);
  const double most = decode_number(source_.encoding(), bounds.max);
  const BucketId first = intervals.bucket_of(least);
  const BucketId last = intervals.bucket_of(most);
  if (std::max(-least, most) >= 0x1p53 || last - first > std::min(most_passes, block.size() / docs_per_pass))
    return false;
  DocWindow rest = block.window();
  column->presence().keep(rest);
  for (BucketId bucket = first; bucket <= last; ++bucket) {
    DocWindow docs = rest;
    if (bucket != last)
      column->keep_range(source_.column_range(least, intervals.starts[bucket - intervals.first + 1]), docs);
    rest.subtract(docs);
    if (!docs.none()) buckets_.add(Block(block.origin(), docs, bucket));
  }
  return true;
}

AggregationTable IntervalCollector::answer(const AggregationQuestion& question) {
  AggregationTable table;
  HashMap<BucketId, Intervals> by_owner;
  BucketId count = 0;
  for (const AggregationQuestion::Item& item : question.items) {
    by_owner[item.owner] = {item.boundaries, count};
    table.ends.push_back(count += item.boundaries.size());
  }
  std::vector<Statistics> statistics(count);
  ValueBuffer<Code> found;
  ValueBuffer<BucketId> buckets;
  recording_.replay([&](const Block& block) {
    auto asked = by_owner.find(block.owner_at(0));
    if (block.owners() == nullptr && (asked == by_owner.end() || split(block, asked->second))) return;
    const Values<double> values = source_.reals(block);
    found.take(values.size());
    grow(found.places, values.size());
    std::size_t size = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (block.owners() != nullptr) asked = by_owner.find(block.owners()[values.place(i)]);
      if (asked == by_owner.end()) continue;
      found.values[size] = asked->second.bucket_of(values.values[i]);
      if (with_values_) statistics[found.values[size]].add(values.values[i]);
      found.places[size++] = values.place(i);
    }
    const bool one_each = values.places == nullptr && size == block.size();
    const Values<Code> distinct =
        distinct_codes({{found.values.data(), size}, one_each ? nullptr : found.places.data()}, buckets.places);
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
