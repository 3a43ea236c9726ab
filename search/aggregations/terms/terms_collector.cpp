#include "search/aggregations/terms/terms_collector.hpp"

#include <algorithm>

#include "base/pacing.hpp"
#include "index/segment/shared_ordinals.hpp"
#include "search/aggregations/terms/term_answers.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// Finds the buckets of those of a block's documents that have a winning term.
class WinnerFinder {
 public:
  WinnerFinder(KeySource& keys, BucketIndex& winners) : keys_(keys), winners_(winners) {}

  // Where a segment has many terms and few win, the others are dropped before they are mapped.
  Values<BucketId> find(const Block& block) {
    if (&block.segment() != segment_) enter(block.segment());
    if (filter_ == nullptr || !gather_one_each(*ordinals_.column, block, own_.take(block.size()).data()))
      return winners_.find(block, keys_.read(block));
    grow(codes_.places, block.size());
    const std::uint32_t* const own = own_.values.data();
    std::uint32_t* const places = codes_.places.data();
    std::size_t size = 0;
    const CodeFilter& filter = *filter_;
    for (std::uint32_t place = 0, end = block.size(); place < end; ++place) {
      places[size] = place;
      size += filter.passes(own[place]) ? 1 : 0;
    }
    const std::span<Code> codes = codes_.take(size);
    for (std::size_t i = 0; i < size; ++i) codes[i] = (*ordinals_.shared)[own[places[i]]];
    return winners_.find(block, {codes, places});
  }

 private:
  void enter(const SegmentView& segment) {
    constexpr std::uint32_t most_winners = 256;
    segment_ = &segment;
    ordinals_ = keys_.ordinals_in(segment);
    filter_ = nullptr;
    if (!ordinals_.shared || ordinals_.shared->size() < many_terms || winners_.size() > most_winners) return;
    std::vector<Code> wanted;
    for (BucketId winner = 0; winner < winners_.size(); ++winner) {
      if (const auto own = own_ordinal(*ordinals_.shared, keys_, winners_.code(winner))) wanted.push_back(*own);
    }
    filter_ = std::make_unique<CodeFilter>(wanted);
  }

  KeySource& keys_;
  BucketIndex& winners_;
  const SegmentView* segment_ = nullptr;
  KeySource::Ordinals ordinals_;
  std::unique_ptr<CodeFilter> filter_;
  ValueBuffer<std::uint32_t> own_;
  ValueBuffer<Code> codes_;
};

}  // namespace

TermsCollector::TermsCollector(ShardScope& scope, const Aggregation& aggregation, const TermPlan& plan,
                               KeySourcePtr keys, bool filtered)
    : scope_(scope), keys_(std::move(keys)), aggregation_(aggregation), plan_(plan) {
  std::vector<AggregationPtr> deferred;
  for (const AggregationPtr& child : aggregation.children.aggregations) {
    const auto decides = [&](const BucketOrder::Criterion& criterion) { return criterion.child == child.get(); };
    (std::ranges::any_of(plan.order.criteria, decides) ? eager_ : deferred).push_back(child);
  }
  const bool by_top_counts = plan.weighing() != Weighing::none && plan.weighs_counts() && plan.min_doc_count != 0;
  counter_ = make_term_counter(scope, *keys_, eager_, by_top_counts && !filtered ? plan.size : 0);
  if (!deferred.empty()) deferred_.emplace(scope, deferred);
}

void TermsCollector::set_filter(const TermFilter& filter, const BoundValues& values) {
  if (filter.given()) counter_->expect(filter_.emplace(filter, values, *keys_, aggregation_.name));
}

void TermsCollector::collect(const Block& block) {
  if (deferred_) recording_.add(block);
  counter_->add(block);
}

const std::vector<Code>& TermsCollector::all_codes() {
  if (all_codes_) return *all_codes_;
  std::vector<Code>& all = all_codes_.emplace();
  if (keys_->has_dictionary() && !scope_.shard.restricted()) {
    keys_->select(nullptr).for_each([&](Code code) {
      all.push_back(code);
      pacer_.tick();
    });
  } else {
    BucketIndex seen;
    for_each_live_block(scope_, nested_path_, [&](const Block& block) { seen.add(block, keys_->read(block)); });
    all = std::move(seen).take_codes();
  }
  if (!filter_) return all;
  std::erase_if(all, [&](Code code) {
    pacer_.tick();
    return !filter_->accepts(code);
  });
  return all;
}

TermRow& TermsCollector::row_of(BucketId owner) {
  const TermRow::Share share{table_.get(), owner};
  const auto [entry, added] = rows_.try_emplace(owner, plan_, *keys_, std::span(&share, 1));
  TermRow& row = entry->second;
  if (!added || plan_.min_doc_count != 0) return row;
  const bool by_top_counts = plan_.weighing() != Weighing::none && plan_.weighs_counts();
  if (!by_top_counts || !row.has_at_least(plan_.size)) row.include(all_codes());
  return row;
}

AggregationTable TermsCollector::answer_from_rows(const AggregationQuestion& question) {
  AggregationTable table;
  answer_about_terms(
      question, *keys_, [&](const AggregationQuestion::Item& item) -> TermRow& { return row_of(item.owner); }, table);
  return table;
}

// Single buckets have the numbers of their owners, so the collector at the end of a path takes those of the terms.
void TermsCollector::add_order(TermTable& table, Owners buckets) {
  for (const BucketOrder::Criterion& criterion : plan_.order.criteria) {
    if (criterion.target != nullptr)
      table.order.children.push_back(scope_.collectors[criterion.target->id]->build_for_order(buckets));
  }
}

void TermsCollector::make_table() {
  std::vector<BucketId> buckets;
  table_ = std::make_shared<TermTable>(counter_->take(filter_ ? &*filter_ : nullptr, buckets));
  add_order(*table_, buckets);
}

AggregationTable TermsCollector::answer_from_buckets(const AggregationQuestion& question, Owners buckets) {
  TermTable excerpt = counter_->excerpt(buckets);
  add_order(excerpt, buckets);
  const TermRow::Share share{&excerpt, 0};
  TermRow row(plan_, *keys_, {&share, 1});
  AggregationTable table;
  answer_about_terms(
      question, *keys_, [&](const AggregationQuestion::Item&) -> TermRow& { return row; }, table);
  return table;
}

std::optional<AggregationTable> TermsCollector::outstanding_leaders(BucketId owner) {
  if (plan_.weighing() == Weighing::none || plan_.weighs_counts() || filter_ || plan_.min_doc_count == 0) return {};
  const AggregationQuestion question = first_question(plan_, {&owner, 1}, scope_.shard_count);
  const std::size_t wanted = question.items.front().limit + std::size_t{1};
  constexpr std::size_t terms_per_leader = 128;
  if (keys_->code_count() != 0 && keys_->code_count() < std::max<std::size_t>(many_terms, wanted * terms_per_leader))
    return {};

  // They hold the heaviest, with all that tie with the last of those.
  std::vector<std::pair<double, BucketId>> heavy;
  double floor = -INFINITY;
  bool usable = true;
  const auto cut = [&] {
    std::ranges::nth_element(heavy, heavy.begin() + static_cast<std::ptrdiff_t>(wanted - 1), std::greater());
    floor = heavy[wanted - 1].first;
    std::erase_if(heavy, [&](const auto& term) { return term.first < floor; });
  };
  const BucketOrder::Criterion& first = plan_.order.criteria.front();
  const double sign = first.descending ? 1 : -1;
  std::vector<BucketId> buckets;
  std::size_t term_count = 0;
  std::size_t room = 2 * wanted;
  const std::uint64_t docs = counter_->for_each_bucket(owner, [&, range = plan_.bounding_weights()](Owners all) {
    term_count += all.size();
    buckets.assign(all.begin(), all.end());
    if (sign > 0) scope_.collectors[first.target->id]->drop_below(floor, first.property, buckets);
    TermTable some;
    add_order(some, buckets);
    const std::vector<double> values = std::move(plan_.order.values(some.order).front());
    for (std::size_t i = 0; i < buckets.size(); ++i) {
      usable &= range.contains(sign * values[i]);
      if (sign * values[i] >= floor) heavy.emplace_back(sign * values[i], buckets[i]);
    }
    if (heavy.size() < room) return;
    cut();
    room = std::max(room, 2 * heavy.size());
  });
  if (!usable || term_count < wanted * terms_per_leader) return {};
  cut();
  if (heavy.size() > 4 * wanted) return {};
  sort_paced(heavy, std::greater());
  constexpr double clear_lead = 1.4;
  if (plan_.weighing() == Weighing::sum && scope_.shard_count > 1 && heavy[plan_.size - 1].first <= clear_lead * floor)
    return {};
  buckets.resize(heavy.size());
  std::ranges::transform(heavy, buckets.begin(), [](const auto& term) { return term.second; });
  AggregationTable table = answer_from_buckets(question, buckets);
  table.summaries.front().doc_count = docs;
  return table;
}

AggregationTable TermsCollector::build(Owners owners) {
  if (auto leaders = owners.size() == 1 ? outstanding_leaders(owners.front()) : std::nullopt)
    return std::move(*leaders);
  make_table();
  // Only the shard knows the terms that match nothing.
  table_->space = plan_.min_doc_count == 0 ? nullptr : keys_->shared_space();
  if (table_->space == nullptr) return answer_from_rows(first_question(plan_, owners, scope_.shard_count));
  table_->plan = &plan_;
  return {.owners = {owners.begin(), owners.end()}, .counted = std::move(table_)};
}

AggregationTable TermsCollector::answer(const AggregationQuestion& question) {
  using Kind = AggregationQuestion::Kind;
  if (question.kind == Kind::winning_terms) return collect_winners(question);
  if (table_ == nullptr && question.kind == Kind::named_terms) {
    const AggregationQuestion::Item& item = question.items.front();
    std::vector<BucketId> buckets;
    for (const std::string& key : paced(item.keys, 32)) {
      if (const KeySpace::Place place = keys_->place(key); place.exact)
        buckets.push_back(counter_->bucket(item.owner, place.code));
    }
    std::erase(buckets, no_bucket);
    return answer_from_buckets(question, buckets);
  }
  if (table_ == nullptr) make_table();
  return answer_from_rows(question);
}

AggregationTable TermsCollector::collect_winners(const AggregationQuestion& question) {
  AggregationTable table;
  BucketIndex winners(keys_->code_count());
  std::vector<BucketId> eager_buckets;
  std::vector<BucketId> deferred_buckets;
  for (const AggregationQuestion::Item& item : question.items) {
    for (const std::string& key : item.keys) {
      const KeySource::Place place = keys_->place(key);
      const bool known = place.exact && item.owner != no_bucket;
      eager_buckets.push_back(known ? counter_->bucket(item.owner, place.code) : no_bucket);
      deferred_buckets.push_back(known && deferred_ ? winners.add(item.owner, place.code) : no_bucket);
      pacer_.tick(32);
    }
    table.ends.push_back(eager_buckets.size());
  }

  AggregationTable deferred;
  if (deferred_) {
    WinnerFinder finder(*keys_, winners);
    recording_.replay([&](const Block& block) {
      if (winners.size() != 0) deferred_->add(block, finder.find(block), winners.size());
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
