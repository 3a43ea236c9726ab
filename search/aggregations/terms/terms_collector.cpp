#include "search/aggregations/terms/terms_collector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace troupe::aggs {

TermsCollector::TermsCollector(ShardScope& scope, const Aggregation& aggregation, const TermPlan& plan,
                               KeySourcePtr keys)
    : scope_(scope), keys_(std::move(keys)), aggregation_(aggregation), plan_(plan), weighing_(plan.weighing()) {
  std::vector<AggregationPtr> deferred;
  for (const AggregationPtr& child : aggregation.children.aggregations) {
    const auto decides = [&](const BucketOrder::Criterion& criterion) { return criterion.child == child.get(); };
    (std::ranges::any_of(plan.order.criteria, decides) ? eager_ : deferred).push_back(child);
  }
  counter_ = make_term_counter(scope, *keys_, eager_, aggregation.top_level);
  if (!deferred.empty()) deferred_.emplace(scope, deferred);
}

void TermsCollector::set_filter(const TermFilter& filter, const BoundValues& values) {
  if (filter.given()) filter_.emplace(filter, values, *keys_, aggregation_.name);
}

void TermsCollector::collect(const Block& block) {
  if (deferred_) recording_.add(block);
  counter_->add(block);
}

const std::vector<Code>& TermsCollector::all_codes() {
  if (all_codes_) return *all_codes_;
  std::vector<Code>& all = all_codes_.emplace();
  if (keys_->has_dictionary() && !scope_.shard.restricted()) {
    grow(all, keys_->code_count());
    std::iota(all.begin(), all.end(), 0);
  } else {
    BucketIndex seen;
    for_each_live_block(scope_, nested_path_, [&](const Block& block) { seen.add(block, keys_->read(block)); });
    all.reserve(seen.size());
    for (const BucketId bucket : seen.sorted(0)) all.push_back(seen.code(bucket));
  }
  return all;
}

TermRow& TermsCollector::row_of(BucketId owner) {
  const auto [entry, added] = rows_.try_emplace(owner);
  TermRow& row = entry->second;
  if (!added) return row;
  row = counter_->take(owner);
  const auto accepts = [&](Code code) { return filter_->accepts(code); };
  if (filter_) row.keep(accepts);
  const bool by_top_counts = weighing_ != Weighing::none && plan_.weighs_counts();
  if (plan_.min_doc_count == 0 && !(by_top_counts && row.heaviest(plan_.size, *keys_).size() == plan_.size)) {
    row.include(all_codes());
    if (filter_) row.keep(accepts);
  }
  if (weighing_ != Weighing::none && !plan_.weighs_counts()) {
    const BucketOrder::Criterion& weight = plan_.order.criteria.front();
    grow(row.weights, row.buckets.size());
    scope_.collectors[weight.target->id]->weigh(row.buckets, weight.property, row.weights.data());
  }
  pacer_.tick(16);
  return row;
}

void TermsCollector::append(Reply& reply, const TermRow& row, std::span<const std::uint32_t> positions,
                            TermsSummary summary, bool with_weights) {
  AggregationTable& table = reply.table;
  for (const std::uint32_t at : positions) {
    table.keys.push_back(keys_->key(row.code(at)));
    table.counts.push_back(row.count(at));
    if (with_weights && !plan_.weighs_counts()) table.numbers.push_back(row.weight(at));
    if (!with_weights && !eager_.empty()) reply.buckets.push_back(row.bucket(at));
    pacer_.tick(8);
  }
  summary.doc_count = row.doc_count;
  table.summaries.push_back(summary);
  table.ends.push_back(table.keys.size());
}

void TermsCollector::append_leaders(Reply& reply, const TermRow& row) {
  // A part bounds a sum only if no other part can take from it.
  const double least = weighing_ == Weighing::sum ? 0 : -INFINITY;
  const double most = weighing_ == Weighing::sum ? std::numeric_limits<double>::max() : INFINITY;
  bool bounded = true;
  paced_for(row.weights.size(),
            [&](std::size_t at) { bounded &= row.weights[at] >= least && row.weights[at] <= most; });
  if (!bounded) return append(reply, row, {}, {.more = true, .cutoff = INFINITY}, true);

  const std::uint32_t count = plan_.leader_count(scope_.shard_count);
  std::vector<std::uint32_t> leaders = row.heaviest(count + 1, *keys_);
  TermsSummary summary;
  if (leaders.size() > count) {
    summary = {.more = true, .cutoff = row.weight(leaders.back())};
    leaders.pop_back();
  }
  append(reply, row, leaders, summary, true);
}

void TermsCollector::append_heavy(Reply& reply, const AggregationQuestion::Item& item) {
  const TermRow& row = row_of(item.owner);
  std::optional<double> next_weight;
  if (const auto heavy = row.at_least(item.threshold, item.limit, next_weight)) {
    append(reply, row, *heavy, {.more = next_weight.has_value(), .cutoff = next_weight.value_or(0)}, true);
  } else {
    append(reply, row, {}, {.more = true, .cutoff = INFINITY}, true);
  }
}

void TermsCollector::append_named(Reply& reply, const AggregationQuestion::Item& item) {
  const TermRow& row = row_of(item.owner);
  std::vector<std::uint32_t> positions;
  for (const std::string& key : item.keys) {
    const KeySource::Place place = keys_->place(key);
    if (const auto at = place.exact ? row.find(place.code) : std::nullopt) positions.push_back(*at);
    pacer_.tick(32);
  }
  append(reply, row, positions, {}, true);
}

void TermsCollector::append_page(Reply& reply, TermRow& row, const std::string* after, std::uint32_t count) {
  std::vector<std::uint32_t> page = row.page(after, count + 1, plan_.pages_descend(), *keys_);
  const bool more = page.size() > count;
  if (more) page.pop_back();
  append(reply, row, page, {.more = more}, false);
}

// Single buckets have the numbers of their owners, so the collector at the end of a path takes those of the terms.
void TermsCollector::add_order_tables(Reply& reply) {
  for (const BucketOrder::Criterion& criterion : plan_.order.criteria) {
    if (criterion.target == nullptr) continue;
    reply.table.children.push_back(scope_.collectors[criterion.target->id]->build_for_order(reply.buckets));
  }
}

AggregationTable TermsCollector::build(Owners owners) {
  Reply reply;
  reply.table.owners.assign(owners.begin(), owners.end());
  for (const BucketId owner : owners) {
    if (weighing_ == Weighing::none) {
      append_page(reply, row_of(owner), nullptr, plan_.page_size(owners.size()));
    } else {
      append_leaders(reply, row_of(owner));
    }
  }
  if (weighing_ == Weighing::none) add_order_tables(reply);
  return std::move(reply.table);
}

AggregationTable TermsCollector::answer(const AggregationQuestion& question) {
  using Kind = AggregationQuestion::Kind;
  if (question.kind == Kind::winning_terms) return collect_winners(question);
  Reply reply;
  for (const AggregationQuestion::Item& item : question.items) {
    if (question.kind == Kind::heavy_terms) {
      append_heavy(reply, item);
    } else if (question.kind == Kind::named_terms) {
      append_named(reply, item);
    } else {
      append_page(reply, row_of(item.owner), item.keys.empty() ? nullptr : &item.keys.front(), item.limit);
    }
  }
  if (question.kind == Kind::page_of_terms) add_order_tables(reply);
  return std::move(reply.table);
}

AggregationTable TermsCollector::collect_winners(const AggregationQuestion& question) {
  AggregationTable table;
  BucketIndex winners;
  std::vector<BucketId> eager_buckets;
  std::vector<BucketId> deferred_buckets;
  for (const AggregationQuestion::Item& item : question.items) {
    const TermRow& row = row_of(item.owner);
    for (const std::string& key : item.keys) {
      const KeySource::Place place = keys_->place(key);
      const auto at = place.exact ? row.find(place.code) : std::nullopt;
      const bool has_docs = at && row.count(*at) != 0;
      eager_buckets.push_back(has_docs ? row.bucket(*at) : no_bucket);
      deferred_buckets.push_back(has_docs ? winners.add(item.owner, place.code) : no_bucket);
      pacer_.tick(32);
    }
    table.ends.push_back(eager_buckets.size());
  }

  AggregationTable deferred;
  if (deferred_) {
    recording_.replay([&](const Block& block) {
      if (winners.size() != 0) deferred_->add(block, winners.find(block, keys_->read(block)), winners.size());
    });
    deferred_->finish();
    deferred_->build(deferred_buckets, deferred);
  }
  auto next_deferred = deferred.children.begin();
  for (const AggregationPtr& child : aggregation_.children.aggregations) {
    const bool eager = std::ranges::find(eager_, child) != eager_.end();
    table.children.push_back(eager ? scope_.collectors[child->id]->build(eager_buckets) : std::move(*next_deferred++));
  }
  return table;
}

}  // namespace troupe::aggs
