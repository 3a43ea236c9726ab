#include "search/aggregations/framework/reduction.hpp"

#include <algorithm>

#include "search/aggregations/pipelines/pipeline.hpp"

#include "search/aggregations/terms/term_pools.hpp"

namespace troupe::aggs {

std::uint64_t max_buckets(const Settings& cluster_settings) {
  return cluster_settings.integer("search.max_buckets", 65535);
}

Error too_many_buckets(std::uint64_t limit, std::uint64_t wanted) {
  return Error(400, "too_many_buckets_exception",
               fmt::format("Trying to create too many buckets. Must be less than or equal to: [{}] but was [{}]. This "
                           "limit can be set by changing the [search.max_buckets] cluster level setting.",
                           limit, wanted))
      .with("max_buckets", limit);
}

Rows Rows::below(std::size_t child) const {
  Rows rows = *this;
  for (Part& part : rows.parts_) part.table = &part.table->children[child];
  return rows;
}

std::uint64_t add_slot(std::span<const Part> row, std::uint32_t slot, std::uint32_t slots, Rows& buckets) {
  std::uint64_t count = 0;
  for (const Part& part : row) {
    const Part bucket = part.at(part.index * slots + slot);
    count += bucket.table->counts[bucket.index];
    buckets.add(bucket);
  }
  return count;
}

Reduction::Reduction(const Settings& cluster_settings, std::int64_t now_millis)
    : now_millis(now_millis), max_buckets_(max_buckets(cluster_settings)) {}

void Reduction::reduce_aggregations(const Siblings& siblings, const Rows& buckets, Level& level) {
  level.row_count = buckets.size();
  for (std::size_t i = 0; i < siblings.aggregations.size(); ++i) {
    const Aggregation& aggregation = *siblings.aggregations[i];
    level.entries.push_back({&aggregation, aggregation.reduce(*this, buckets.below(i)),
                             std::ranges::count(shards.begin()->second.with_meta, aggregation.id) != 0});
    checkpoint();
  }
}

void Reduction::run_pipelines(const Siblings& siblings, Level& level, BucketResults* parent) {
  for (const PipelinePtr& pipeline : siblings.pipelines) {
    if (ResultsPtr results = pipeline->apply(*this, level, parent)) {
      level.entries.push_back({pipeline.get(), std::move(results)});
    }
    checkpoint();
  }
}

void Reduction::reduce_slots(const Aggregation& aggregation, const Rows& rows, std::uint32_t slots,
                             BucketResults& results) {
  if (results.layout != BucketResults::Layout::single) count_buckets(std::uint64_t{rows.size()} * slots);
  Rows buckets;
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    results.rows.emplace_back();
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
      results.add_bucket(add_slot(rows[row], slot, slots, buckets));
      buckets.close_row();
      pacer.tick();
    }
  }
  reduce_children(aggregation, buckets, results);
}

void Reduction::check_buckets(std::uint64_t count) const {
  if (bucket_count_ + count > max_buckets_) throw too_many_buckets(max_buckets_, bucket_count_ + count);
}

void Reduction::count_buckets(std::uint64_t count) {
  check_buckets(count);
  bucket_count_ += count;
}

ValueStyle Reduction::style(const Aggregation& aggregation, std::size_t source) const {
  using Kind = ValueStyle::Kind;
  const ValueStyle* best = nullptr;
  for (const auto& [shard, part] : shards) {
    const ValueStyle& style = part.styles[aggregation.id][source];
    if (best != nullptr && best->kind != Kind::unmapped && style.kind != Kind::unmapped &&
        (best->kind == Kind::term || style.kind == Kind::term) &&
        (best->kind != style.kind || best->format.kind != style.format.kind)) {
      throw aggregation_error(
          "Merging/Reducing the aggregations failed when computing the agg [{}] because the field you gave in the "
          "aggregation query existed as two different types in two different indices",
          aggregation.name);
    }
    // The format of a boolean would show all numbers but 0 alike.
    const auto generality = [](const ValueStyle& of) {
      return std::pair(of.kind, of.format.kind != ValueFormatSpec::Kind::boolean);
    };
    if (best == nullptr || generality(style) > generality(*best)) best = &style;
  }
  return *best;
}

Reduction::Exchange& Reduction::exchange(const Aggregation& aggregation) {
  Exchange& exchange = exchanges[aggregation.id];
  exchange.name = aggregation.name;
  return exchange;
}

Round::Round(Reduction& reduction, const Aggregation& aggregation, AggregationQuestion::Kind kind)
    : reduction_(reduction), aggregation_(aggregation), kind_(kind) {}

Round::Ticket Round::add(const Part& about, AggregationQuestion::Item item) {
  item.owner = about.table->owners[about.index];
  if (kind_ != AggregationQuestion::Kind::winning_terms) {
    Asked& asked = asked_[about.shard];
    asked.question.handle = about.table->handle;
    asked.held_here = about.table->held_here;
  }
  return add(about.shard, std::move(item));
}

Round::Ticket Round::add(std::uint32_t shard, AggregationQuestion::Item item) {
  std::vector<AggregationQuestion::Item>& items = asked_[shard].question.items;
  items.push_back(std::move(item));
  reduction_.pacer.tick(4);
  return {shard, static_cast<std::uint32_t>(items.size() - 1)};
}

void Round::run() {
  std::vector<std::pair<std::uint32_t, AggregationQuestion>> questions;
  std::vector<std::uint32_t> shards;
  for (auto& [shard, asked] : asked_) {
    asked.question.aggregation = aggregation_.id;
    asked.question.kind = kind_;
    if (asked.held_here) {
      answers_[shard] = reduction_.pools->answer(asked.question);
    } else {
      questions.emplace_back(shard, std::move(asked.question));
      shards.push_back(shard);
    }
  }
  if (questions.empty()) return;
  std::vector<AggregationPart> answers = (*reduction_.ask)(std::move(questions));
  Reduction::Exchange& exchange = reduction_.exchange(aggregation_);
  ++exchange.rounds;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    reduction_.pools->keep(answers[i]);
    exchange.terms += answers[i].tables.front().keys.size();
    answers_[shards[i]] = std::move(answers[i].tables.front());
  }
}

}  // namespace troupe::aggs
