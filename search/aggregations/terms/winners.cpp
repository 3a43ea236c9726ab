#include "search/aggregations/terms/winners.hpp"

#include <algorithm>

#include "search/aggregations/terms/paged_merge.hpp"
#include "search/aggregations/terms/threshold_merge.hpp"

namespace troupe::aggs {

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

std::vector<Term> Winners::take() {
  sort_paced(terms_, [&](const Term& a, const Term& b) { return plan_->order.before(a, b); });
  return std::move(terms_);
}

std::vector<Winners> find_winners(Reduction& reduction, const Aggregation& aggregation, const TermPlan& plan,
                                  const Rows& first) {
  std::vector<Winners> winners(first.size(), Winners(plan, reduction));
  std::vector<std::uint32_t> unsettled;
  Reduction::Exchange& exchange = reduction.exchange(aggregation);
  for (std::uint32_t row = 0; row < first.size(); ++row) {
    for (const Part& part : first[row]) {
      exchange.terms += part.end() - part.begin();
      if (!plan.filters_counts()) winners[row].eligible_docs += part.table->summaries[part.index].doc_count;
    }
    unsettled.push_back(row);
  }
  if (plan.weighing() != Weighing::none) unsettled = merge_by_threshold(reduction, aggregation, plan, first, winners);

  merge_pages(reduction, aggregation, plan, first, unsettled, [&](MergedTerms& merged) {
    std::size_t table = 0;
    for (const BucketOrder::Criterion& criterion : plan.order.criteria) {
      if (criterion.target == nullptr) continue;
      const std::vector<double> values =
          criterion.target->order_values(reduction, merged.parts.below(table++), criterion.property);
      for (std::size_t i = 0; i < values.size(); ++i) merged.terms[i].values.push_back(values[i]);
    }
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
