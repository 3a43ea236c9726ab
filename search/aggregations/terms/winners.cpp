#include "search/aggregations/terms/winners.hpp"

#include <algorithm>

#include "search/aggregations/terms/paged_merge.hpp"
#include "search/aggregations/terms/term_sources.hpp"
#include "search/aggregations/terms/threshold_merge.hpp"

namespace troupe::aggs {
namespace {

void add_order_values(const BucketOrder& order, MergedTerms& merged) {
  std::vector<RowMoves> pages;
  // A round has one table from each.
  std::map<std::uint32_t, RowMoves> by_shard;
  Pacer pacer;
  for (std::uint32_t term = 0; term < merged.terms.size(); ++term) {
    for (const Part& part : merged.parts[term]) {
      RowMoves& page = by_shard.try_emplace(part.shard, RowMoves{part.table}).first->second;
      page.moves.push_back({part.index, term});
      pacer.tick();
    }
  }
  pages.reserve(by_shard.size());
  for (auto& [shard, page] : by_shard) pages.push_back(std::move(page));
  for (const std::vector<double>& values : order.values(order.combine(pages, merged.terms.size()))) {
    paced_for(values.size(), [&](std::size_t term) { merged.terms[term].values.push_back(values[term]); });
  }
}

}  // namespace

void Winners::offer(Term term) {
  const auto before = [&](const Term& a, const Term& b) { return plan_->order.before(a, b); };
  reduction_->pacer.tick(2);
  if (!full()) {
    reduction_->count_buckets(1);
  } else if (before(term, terms_.front())) {
    std::ranges::pop_heap(terms_, before);
    terms_.pop_back();
  } else {
    return;
  }
  terms_.push_back(std::move(term));
  std::ranges::push_heap(terms_, before);
}

void Winners::pick(TermRow& row) {
  const TermRow::Positions best = row.best(plan_->size);
  reduction_->count_buckets(best.size());
  terms_.reserve(best.size());
  for (const std::uint32_t at : paced(best, 4)) terms_.push_back({row.key(at), row.count(at)});
  eligible_docs = row.eligible_docs();
  picked_ = true;
}

std::vector<Term> Winners::take() {
  if (!picked_) sort_paced(terms_, [&](const Term& a, const Term& b) { return plan_->order.before(a, b); });
  return std::move(terms_);
}

std::vector<Winners> find_winners(Reduction& reduction, const Aggregation& aggregation, const TermPlan& plan,
                                  const Rows& first) {
  std::vector<Winners> winners(first.size(), Winners(plan, reduction));
  const TermSources sources(reduction, aggregation, plan, first,
                            [&](std::uint32_t row, TermRow& whole) { winners[row].pick(whole); });
  std::vector<std::uint32_t> unsettled = sources.open();
  if (unsettled.empty()) return winners;
  for (const std::uint32_t row : unsettled) {
    for (const Part& part : sources.rows()[row]) {
      if (!plan.filters_counts()) winners[row].eligible_docs += part.table->summaries[part.index].doc_count;
    }
  }
  if (plan.weighing() != Weighing::none)
    unsettled = merge_by_threshold(reduction, aggregation, plan, sources.rows(), winners);
  merge_pages(reduction, aggregation, plan, sources.rows(), unsettled, [&](MergedTerms& merged) {
    if (plan.order.has_values()) add_order_values(plan.order, merged);
    for (std::size_t i = 0; i < merged.terms.size(); ++i) {
      Winners& row = winners[merged.rows[i]];
      if (plan.filters_counts()) row.eligible_docs += merged.terms[i].doc_count;
      row.offer(std::move(merged.terms[i]));
    }
  });
  return winners;
}

void TermResults::fill(Reduction& reduction, const Aggregation& aggregation, const Rows& first,
                       std::vector<Winners> winners) {
  Round round(reduction, aggregation, AggregationQuestion::Kind::winning_terms);
  std::vector<std::vector<Round::Ticket>> tickets(first.size());
  for (std::uint32_t row = 0; row < first.size(); ++row) {
    rows.emplace_back();
    other_docs_.push_back(winners[row].eligible_docs);
    AggregationQuestion::Item item;
    for (Term& term : winners[row].take()) {
      if (!aggregation.children.aggregations.empty()) item.keys.push_back(term.key);
      add_bucket(term.doc_count);
      other_docs_.back() -= term.doc_count;
      terms_.push_back(std::move(term));
    }
    ends_.push_back(terms_.size());
    if (item.keys.empty()) continue;
    for (const Part& part : first[row]) tickets[row].push_back(round.add(part, item));
  }
  round.run();

  Rows buckets;
  for (std::uint32_t row = 0; row < first.size(); ++row) {
    for (std::uint32_t rank = 0; rank < rows[row].size(); ++rank) {
      for (const Round::Ticket ticket : tickets[row]) {
        const Part answer = round.answer(ticket);
        buckets.add(answer.at(answer.begin() + rank));
      }
      buckets.close_row();
      reduction.pacer.tick();
    }
  }
  reduction.reduce_children(aggregation, buckets, *this);
}

}  // namespace troupe::aggs
